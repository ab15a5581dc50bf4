#include <math.h>
#include <string.h>

#include "cli/command.h"
#include "detector/injection.h"
#include "detector/whitening.h"
#include "io/result/result.h"
#include "io/run/analysis_load.h"
#include "judging/summary.h"

enum { MOST_SAMPLES = 200 };
static const double BEFORE_S = 1, AFTER_S = 0.25;

/* The data, the injection, and then a trace for each sample. */
enum { DATA, INJECTED, FIRST_SAMPLE };

typedef struct {
    const Job *job;
    Network signal; /* the job's, with strains of its own */
    double top_hz;
    int first, length; /* of the stretch that is kept */
    int count;
    double *traces; /* by detector, time and trace */
} Traces;

static void traces_clear(Traces *traces) {
    for (int i = 0; i < traces->signal.count; i++) {
        g_free(traces->signal.detectors[i].strain);
    }
    g_free(traces->traces);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Traces, traces_clear)

static Traces traces_create(const Job *job, double merger_time) {
    const Network *network = &job->analysis.network;
    const double merger_s = merger_time - network->start_time;
    const double start_s = CLAMP(merger_s - BEFORE_S, 0, network->duration_s);
    const double end_s = CLAMP(merger_s + AFTER_S, 0, network->duration_s);
    Traces traces = {.job = job,
                     .signal = *network,
                     .first = (int)(start_s * job->sampling_frequency_hz),
                     .length = (int)((end_s - start_s) * job->sampling_frequency_hz),
                     .count = FIRST_SAMPLE};
    for (int i = 0; i < network->count; i++) {
        traces.signal.detectors[i].strain = g_new(double complex, network->end_bin);
    }
    traces.traces =
        g_new0(double, (size_t)network->count *traces.length *(FIRST_SAMPLE + MOST_SAMPLES));
    return traces;
}

static double *values_at(const Traces *traces, int detector, int time) {
    return &traces->traces[((size_t)detector * traces->length + time) *
                           (FIRST_SAMPLE + MOST_SAMPLES)];
}

static void keep_trace(Traces *traces, int trace, const Network *network) {
    for (int i = 0; i < network->count; i++) {
        Series series =
            whitened_strain(network, i, traces->job->sampling_frequency_hz, traces->top_hz);
        for (int time = 0; time < traces->length; time++) {
            values_at(traces, i, time)[trace] = series.samples[traces->first + time];
        }
        series_clear(&series);
    }
}

/* The first signal sets the band. */
static bool keep_signal(Traces *traces, int trace, Model *model, const Parameters *parameters,
                        ChorusError *error) {
    Network *network = &traces->signal;
    const int bin_count =
        end_bin_after(traces->job->sampling_frequency_hz / 2, network->duration_s);
    Polarisations signal = polarisations_create(&model->settings, bin_count);
    const bool made = model_polarisations(model, parameters, &signal);
    if (made) {
        for (int i = 0; i < network->count; i++) {
            memset(network->detectors[i].strain, 0, network->end_bin * sizeof(double complex));
        }
        inject_into_network(network, &signal, parameters);
        traces->top_hz = traces->top_hz > 0 ? traces->top_hz : loud_band_end_hz(network);
        keep_trace(traces, trace, network);
    }
    polarisations_free(&signal);
    return made || failure(error, "%s cannot make one of the signals", model->settings.name);
}

/* Among rows spread evenly through the samples, those of one model. */
static bool keep_samples(Traces *traces, int index, const Table *table, const Parameters *samples,
                         ChorusError *error) {
    const Analysis *analysis = &traces->job->analysis;
    const int rows = table_row_count(table);
    Model *model = model_create(&analysis->models[index], error);
    bool done = model;
    for (int row = 0; done && row < rows; row += (rows + MOST_SAMPLES - 1) / MOST_SAMPLES) {
        if (analysis->model_count == 1 ||
            g_strcmp0(table_text(table, "waveform_approximant", row), model->settings.name) == 0) {
            done = keep_signal(traces, traces->count++, model, &samples[row], error);
        }
    }
    model_free(model);
    return done;
}

static bool keep_injection(Traces *traces, ChorusError *error) {
    Model *model = model_create(&traces->job->injection_model, error);
    const bool done =
        model && keep_signal(traces, INJECTED, model, &traces->job->analysis.injection, error);
    model_free(model);
    return done;
}

static void print_traces(const Traces *traces) {
    const Job *job = traces->job;
    const double start_s = traces->signal.start_time - job->trigger_time;
    printf("detector\ttime\tdata\tlower\tmedian\tupper%s\n",
           job->analysis.has_injection ? "\tinjected" : "");
    for (int i = 0; i < traces->signal.count; i++) {
        for (int time = 0; time < traces->length; time++) {
            const double *values = values_at(traces, i, time);
            const Interval band = interval_of(values + FIRST_SAMPLE, traces->count - FIRST_SAMPLE);
            printf("%s\t%.6f\t%.6g\t%.6g\t%.6g\t%.6g", traces->signal.detectors[i].name,
                   start_s + (traces->first + time) / job->sampling_frequency_hz, values[DATA],
                   band.lower, band.median, band.upper);
            printf(job->analysis.has_injection ? "\t%.6g\n" : "\n", values[INJECTED]);
        }
    }
}

static bool check_same_data(const Job *job, const Result *result, ChorusError *error) {
    const double now = noise_log_likelihood(&job->analysis.network);
    const double then = result_number(result, "log_noise_evidence");
    return !json_at(result->fields, "meta_data/chorus/settings") ||
           fabs(now - then) <= 1e-6 * fabs(then) ||
           bad_input(error, "%s was sampled on other data or another noise curve",
                     table_source(result->posterior));
}

static bool whiten(const Arguments *arguments, ChorusError *error) {
    g_auto(Result) result = {0};
    g_autoptr(Job) job = analysis_load(arguments->operands[0], arguments->keys, LOAD_DATA, error);
    if (!job || !result_read(arguments->operands[1], &result, error) ||
        !check_same_data(job, &result, error)) {
        return false;
    }
    const Analysis *analysis = &job->analysis;
    g_autofree Parameters *samples = table_parameters(
        result.posterior, PART_PLACE, analysis->reference_frequency_hz, NULL, error);
    if (!samples) {
        return false;
    }
    g_auto(Traces) traces = traces_create(job, samples[0].geocent_time);
    for (int model = 0; model < analysis->model_count; model++) {
        if (!keep_samples(&traces, model, result.posterior, samples, error)) {
            return false;
        }
    }
    if (traces.count == FIRST_SAMPLE) {
        return bad_input(error, "%s: no waveform_approximant is among the configuration's",
                         table_source(result.posterior));
    }
    if (analysis->has_injection && !keep_injection(&traces, error)) {
        return false;
    }
    keep_trace(&traces, DATA, &analysis->network);
    print_traces(&traces);
    return true;
}

const Command WHITEN_COMMAND = {
    .name = "whiten",
    .operands = "CONFIG SAMPLES",
    .summary =
        "Print the whitened data around the merger, and the 90% band of the samples' signals",
    .least_operands = 2,
    .most_operands = 2,
    .takes_keys = true,
    .run = whiten,
};
