#include <math.h>
#include <string.h>
#include <unistd.h>

#include "accuracy/training.h"
#include "base/names.h"
#include "cli/command.h"
#include "io/accuracy/fit_file.h"
#include "io/accuracy/measurements.h"
#include "io/table/table.h"

typedef struct {
    Fit shape;
    bool fixed_orders;
    const char *output;
} Request;

static bool read_orders(const char *text, int orders[3], ChorusError *error) {
    g_auto(GStrv) words = g_strsplit(text, ",", -1);
    bool ok = g_strv_length(words) == 3;
    for (int i = 0; ok && i < 3; i++) {
        gint64 order = 0;
        ok = g_ascii_string_to_signed(g_strstrip(words[i]), 10, 0, MAX_FIT_ORDER, &order, NULL);
        orders[i] = (int)order;
    }
    return ok || bad_input(error, "--orders takes three whole numbers up to %d, such as 4,3,2",
                           MAX_FIT_ORDER);
}

/* A slip of the hand must not cost hours of mismatches. */
static bool check_output(const char *path, ChorusError *error) {
    if (!path) {
        return bad_input(error, "name the file to write with --output");
    }
    g_autofree char *folder = g_path_get_dirname(path);
    if (access(folder, W_OK) != 0) {
        return bad_input(error, "--output: cannot write in the folder %s", folder);
    }
    g_autofree char *old = NULL;
    if (g_file_test(path, G_FILE_TEST_EXISTS) &&
        !(g_file_test(path, G_FILE_TEST_IS_REGULAR) &&
          g_file_get_contents(path, &old, NULL, NULL) && (!*old || strstr(old, FIT_FILE_FORMAT)))) {
        return bad_input(error, "--output: %s exists, and is not a fit to replace", path);
    }
    return true;
}

static bool read_request(Options options, Request *request, ChorusError *error) {
    const char *const forms[] = {fit_form_name(FIT_PADE), fit_form_name(FIT_POLYNOMIAL), NULL};
    int form = FIT_PADE;
    int parallel = 0;
    if (!option_choice(options, "form", forms, &form, error) ||
        !option_choice(options, "parallel", PARALLEL_SPINS, &parallel, error)) {
        return false;
    }
    /* The polynomial's are those of equation 7 of arXiv:2409.19404. */
    const char *orders = option_text(options, "orders", form == FIT_PADE ? "search" : "6,8,8");
    request->shape = (Fit){.form = form, .parallel = FIT_CHI_PAR + parallel};
    request->fixed_orders = !same_name(orders, "search");
    request->output = option_text(options, "output", NULL);
    return (!request->fixed_orders || read_orders(orders, request->shape.orders, error)) &&
           check_output(request->output, error);
}

static bool read_tables(const Arguments *arguments, Survey *survey, ChorusError *error) {
    const char *model = option_text(arguments->options, "model", NULL);
    for (int i = 0; i < arguments->count; i++) {
        g_autofree char *file = g_path_get_basename(arguments->operands[i]);
        file[strcspn(file, ".")] = '\0';
        if (!survey_read(survey, arguments->operands[i], model ? model : file, false, error)) {
            return false;
        }
    }
    for (int i = 0; i < arguments->options.count; i++) {
        const Option *option = &arguments->options.items[i];
        if (same_name(option->name, "verification") &&
            !survey_read(survey, option->value, survey->count == 1 ? survey->models[0] : "", true,
                         error)) {
            return false;
        }
    }
    if (survey->unmeasured_rows) {
        fprintf(stderr, "Leaving out %d rows with no mismatch.\n", survey->unmeasured_rows);
    }
    return true;
}

static Measurements as_measurements(const GArray *list) {
    return (Measurements){(int)list->len, (const Measurement *)list->data};
}

static bool train_all(const Request *request, const Survey *survey, FitSet *set, Quality *qualities,
                      ChorusError *error) {
    for (int m = 0; m < survey->count; m++) {
        fprintf(stderr, "Fitting %s to %u points.\n", survey->models[m], survey->training[m]->len);
        Fit *fit = &set->fits[set->count++];
        *fit = request->shape;
        g_strlcpy(fit->model, survey->models[m], sizeof fit->model);
        const Measurements training = as_measurements(survey->training[m]);
        if (!fit_train(fit, request->fixed_orders, training, &qualities[m], error) ||
            !narrow_domain(&set->domain, fit, training, error)) {
            return error_within(error, "%s", fit->model);
        }
    }
    for (int m = 0; m < survey->count; m++) {
        if (survey->verification[m]->len > 0) {
            qualities[m] = fit_quality(&set->fits[m], as_measurements(survey->verification[m]));
        }
    }
    return true;
}

static bool print_qualities(const FitSet *set, const Survey *survey, const Quality *qualities,
                            ChorusError *error) {
    static const char *const NAMES[] = {"order_i",
                                        "order_j",
                                        "order_k",
                                        "parameters",
                                        "training_points",
                                        "test_points",
                                        "delta_rel_1",
                                        "delta_rel_2",
                                        "one_minus_r_squared",
                                        "chi_squared_per_dof",
                                        "median_relative_error",
                                        "rms_error",
                                        "max_error"};
    double numbers[G_N_ELEMENTS(NAMES)][MAX_FITS];
    const char *tests[MAX_FITS];
    for (int m = 0; m < set->count; m++) {
        const Fit *fit = &set->fits[m];
        const Quality *q = &qualities[m];
        const double row[G_N_ELEMENTS(NAMES)] = {
            fit->orders[0],           fit->orders[1],           fit->orders[2],
            fit_parameter_count(fit), survey->training[m]->len, q->count,
            q->relative_distance,     q->relative_difference,   q->unexplained,
            q->chi_squared,           q->median_relative_error, q->rms_error,
            q->greatest_error};
        for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
            numbers[i][m] = row[i];
        }
        tests[m] = survey->verification[m]->len > 0 ? "verification" : "cross-validation";
    }
    g_autoptr(Table) table = table_create("the fits", set->count);
    table_set_texts(table, "model", (const char *const *)survey->models);
    table_set_texts(table, "test", tests);
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        table_set_numbers(table, NAMES[i], numbers[i]);
    }
    return table_write(table, stdout, error);
}

static bool run(const Arguments *arguments, ChorusError *error) {
    Request request = {0};
    g_auto(Survey) survey = {0};
    if (!read_request(arguments->options, &request, error) ||
        !read_tables(arguments, &survey, error)) {
        return false;
    }
    FitSet *set = g_new0(FitSet, 1);
    set->origin = g_utf8_make_valid(
        option_text(arguments->options, "origin", "Trained with chorus " CHORUS_VERSION), -1);
    set->reference = g_strdup(survey.reference ? survey.reference : "unknown");
    set->noise_curve = g_strdup(survey.noise_curve ? survey.noise_curve : "unknown");
    set->domain = domain_unbounded();
    Quality qualities[MAX_FITS];
    const bool ok = train_all(&request, &survey, set, qualities, error) &&
                    fit_file_write(set, request.output, error) &&
                    print_qualities(set, &survey, qualities, error);
    fit_set_free(set);
    return ok;
}

static const OptionHelp OPTIONS[] = {
    {"output", "FILE", "Where to write the fits, for `model-prior = FILE`"},
    {"form", "pade|polynomial", "For precessing spins, the default, or for aligned ones"},
    {"parallel", "chi_par|chi_eff", "The Pade form's spin along the orbit; chi_par by default"},
    {"orders", "I,J,K|search", "By default a search, or 6,8,8 for the polynomial"},
    {"verification", "TABLE",
     "Points to judge the fits on, in place of cross-validation; repeatable"},
    {"model", "NAME", "The model of tables that name none; by default the table's file name"},
    {"origin", "TEXT", "A note for the file, on who made the fits and what for"},
    {0},
};

const Command FIT_COMMAND = {
    .name = "fit",
    .operands = "TABLE...",
    .summary = "Fit tables of mismatches, to make a prior on models",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .options = OPTIONS,
    .run = run,
};
