/* The commands `snr` and `place`. */
#include <math.h>
#include <omp.h>

#include "analysis/place.h"
#include "cli/points.h"

static const Snr CAMPAIGN_TARGET = {.network = 40, .precession = 10}; /* arXiv:2506.19990 */

typedef struct {
    Points points;
    int meter_count;
    SnrMeter *meters; /* one for each thread */
    double *network_snr, *precession_snr;
} Survey;

static void survey_clear(Survey *survey) {
    for (int i = 0; i < survey->meter_count; i++) {
        snr_meter_clear(&survey->meters[i]);
    }
    g_free(survey->meters);
    g_free(survey->network_snr);
    g_free(survey->precession_snr);
    points_clear(&survey->points);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Survey, survey_clear)

static bool survey_load(const Arguments *arguments, Part last_needed, Survey *survey,
                        ChorusError *error) {
    Points *points = &survey->points;
    if (!points_load(arguments, LOAD_NOISE, last_needed, points, error)) {
        return false;
    }
    if (points->job->simulation) {
        return bad_input(error, "the precession SNR needs a model whose spins can be turned, and a "
                                "simulation's cannot: name another waveform-approximant");
    }
    survey->network_snr = g_new(double, points->count);
    survey->precession_snr = g_new(double, points->count);
    survey->meters = g_new(SnrMeter, points->threads);
    for (int i = 0; i < points->threads; i++) {
        survey->meter_count++;
        if (!snr_meter_init(&survey->meters[i], &points->job->analysis.network, points->models[i],
                            error)) {
            return false;
        }
    }
    return true;
}

/* Adds the SNRs to the table, prints it and frees it. */
static bool print_with_snrs(const Survey *survey, Table *output, ChorusError *error) {
    table_set_numbers(output, "network_snr", survey->network_snr);
    table_set_numbers(output, "precession_snr", survey->precession_snr);
    const bool done = table_write(output, stdout, error);
    table_free(output);
    return done;
}

static bool snr(const Arguments *arguments, ChorusError *error) {
    g_auto(Survey) survey = {0};
    if (!survey_load(arguments, PART_PLACE, &survey, error)) {
        return false;
    }
    const Points *points = &survey.points;
    int failures = 0;
#pragma omp parallel for num_threads(points->threads) schedule(dynamic) reduction(+ : failures)
    for (int row = 0; row < points->count; row++) {
        SnrMeter *meter = &survey.meters[omp_get_thread_num()];
        const Parameters *parameters = &points->parameters[row];
        Loudness loudness;
        const bool done = measure_polarisations(meter, parameters, &loudness) &&
                          measure_precession(meter, parameters, &loudness);
        const Snr found =
            done ? loudness_snr(meter->network, &loudness, parameters) : (Snr){NAN, NAN};
        survey.network_snr[row] = found.network;
        survey.precession_snr[row] = found.precession;
        failures += !done;
    }
    points_report_failures(points, failures, "nan");
    return print_with_snrs(&survey, table_create("the output", points->count), error);
}

const Command SNR_COMMAND = {
    .name = "snr",
    .operands = "CONFIG POINTS",
    .summary = "Print each point's optimal network SNR and its precession SNR",
    .least_operands = 2,
    .most_operands = 2,
    .takes_keys = true,
    .run = snr,
};

static bool read_target(Options options, Snr *target, ChorusError *error) {
    *target = CAMPAIGN_TARGET;
    if (!option_number(options, "snr", &target->network, error) ||
        !option_number(options, "precession-snr", &target->precession, error)) {
        return false;
    }
    return (target->network > 0 && isfinite(target->network) && target->precession >= 0) ||
           bad_input(error, "--snr must be above 0, and --precession-snr 0 or more");
}

/* The user's columns, less those that the new place makes stale, and bilby's 15 parameters. */
static Table *placed_table(const Points *points) {
    Table *output = table_create("the output", points->count);
    g_autofree const char **texts = g_new(const char *, points->count);
    for (int column = 0; column < table_column_count(points->table); column++) {
        const char *name = table_column_name(points->table, column);
        const Quantity quantity = quantity_named(name);
        if (quantity == QUANTITY_COUNT || quantity_info(quantity)->part <= PART_SPINS) {
            for (int row = 0; row < points->count; row++) {
                texts[row] = table_text(points->table, name, row);
            }
            table_set_texts(output, name, texts);
        }
    }
    g_autofree double *values = g_new(double, points->count);
    for (Quantity quantity = 0; (int)quantity < PARAMETER_COUNT; quantity++) {
        for (int row = 0; row < points->count; row++) {
            values[row] = quantity_value(quantity, &points->parameters[row]);
        }
        table_set_numbers(output, quantity_name(quantity), values);
    }
    return output;
}

static bool place(const Arguments *arguments, ChorusError *error) {
    Snr target;
    g_auto(Survey) survey = {0};
    if (!read_target(arguments->options, &target, error) ||
        !survey_load(arguments, PART_SPINS, &survey, error)) {
        return false;
    }
    const Points *points = &survey.points;
    int first_failure = points->count;
#pragma omp parallel for num_threads(points->threads) schedule(dynamic)
    for (int row = 0; row < points->count; row++) {
        Parameters *parameters = &points->parameters[row];
        if (isnan(parameters->geocent_time)) {
            parameters->geocent_time = points->job->trigger_time;
        }
        Snr reached = {0};
        ChorusError cause;
        if (!place_binary(&survey.meters[omp_get_thread_num()], target,
                          random_branch((Random){0}, row), parameters, &reached, &cause)) {
#pragma omp critical
            if (row < first_failure) {
                first_failure = row;
                *error = cause;
            }
        }
        survey.network_snr[row] = reached.network;
        survey.precession_snr[row] = reached.precession;
    }
    return first_failure < points->count ? table_error_at(points->table, first_failure, error)
                                         : print_with_snrs(&survey, placed_table(points), error);
}

const Command PLACE_COMMAND = {
    .name = "place",
    .operands = "CONFIG POINTS",
    .summary = "Print the points with an inclination, sky position and distance that give two SNRs",
    .least_operands = 2,
    .most_operands = 2,
    .options = (const OptionHelp[]){{"snr", "40", "The network SNR"},
                                    {"precession-snr", "10", "The precession SNR"},
                                    {0}},
    .takes_keys = true,
    .run = place,
};
