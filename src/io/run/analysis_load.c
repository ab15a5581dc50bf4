#include "io/run/analysis_load.h"

#include <omp.h>
#include <string.h>

#include "io/config/calibration.h"
#include "io/config/data.h"
#include "io/config/injected.h"
#include "io/config/models.h"
#include "io/config/priors.h"
#include "io/run/checkpoint.h"
#include "model/simulation/simulation.h"
#include "model/simulation/waveform.h"

enum { MAX_THREADS = 1024, MAX_EFFECTIVE_SAMPLES = 1000000, MAX_DRAWN_SEED = 1000000000 };

/* bilby rounds an injection's duration to a tenth of a second before it compares. */
static const double INJECTION_SLACK_S = 0.05;

/* Roughly, how far the frequency of a simulation rises during its taper. */
static const double TAPER_END_FACTOR = 1.1;

static bool wants(LoadParts parts, LoadParts part) {
    return ((unsigned)parts & (unsigned)part) == (unsigned)part;
}

/* An unset seed is that of an interrupted run, which can then carry on, or else a random one. */
static uint64_t settle_seed(Config *config, const char *key, uint64_t interrupted) {
    const bool usable = interrupted > 0 && interrupted < MAX_DRAWN_SEED;
    g_autofree char *seed =
        g_strdup_printf("%d", usable ? (int)interrupted : g_random_int_range(1, MAX_DRAWN_SEED));
    config_settle(config, key, seed);
    return (uint64_t)config_number(config, key);
}

static bool read_count(const Config *config, const char *key, int most, int *count,
                       ChorusError *error) {
    const double number = config_number(config, key);
    if (!(number >= 1 && number <= most)) {
        return config_refuse(config, key, error, "expected a number from 1 to %d", most);
    }
    *count = (int)number;
    return true;
}

static bool read_threads(const Config *config, int *threads, ChorusError *error) {
    if (config_has(config, "threads")) {
        return read_count(config, "threads", MAX_THREADS, threads, error);
    }
    int requested = INT_MAX;
    if (config_has(config, "request-cpus") &&
        !read_count(config, "request-cpus", INT_MAX, &requested, error)) {
        return false;
    }
    *threads = MIN(requested, omp_get_num_procs());
    return true;
}

static bool read_run_settings(Job *job, ChorusError *error) {
    Config *config = job->config;

    job->label = config_text(config, "label");
    job->outdir = config_text(config, "outdir");
    const Seeds interrupted = checkpoint_seeds(job->outdir, job->label);
    job->analysis.seed = settle_seed(config, "sampling-seed", interrupted.sampling);
    if (config_flag(config, "gaussian-noise")) {
        job->generation_seed = settle_seed(config, "generation-seed", interrupted.generation);
    }
    job->result_format = config_is(config, "result-format", "json") ? "json" : "hdf5";
    job->overwrite_outdir = config_flag(config, "overwrite-outdir");
    job->sampling_frequency_hz = config_number(config, "sampling-frequency");
    if (strchr(job->label, '/')) {
        return config_refuse(config, "label", error, "it begins a file's name, so it has no `/`");
    }
    return read_threads(config, &job->analysis.threads, error) &&
           read_count(config, "effective-samples", MAX_EFFECTIVE_SAMPLES,
                      &job->analysis.effective_samples, error);
}

static bool read_models(Job *job, const Segment *segment, LoadParts parts, ChorusError *error) {
    static const char KEY[] = "waveform-approximant";
    Analysis *analysis = &job->analysis;
    if (!models_read(job->config, segment, analysis, error)) {
        return false;
    }
    for (int i = 0; i < analysis->model_count; i++) {
        ModelSettings *model = &analysis->models[i];
        if (model_is_simulation(model) &&
            (wants(parts, CHECK_SETTINGS) || analysis->model_count > 1)) {
            return config_refuse(job->config, KEY, error,
                                 "%s has one mass ratio and one pair of spins, so it can be "
                                 "injected but cannot analyse",
                                 model->name);
        }
        bool aligned = false;
        if (!simulation_load(job->config, false, true, model, &job->simulation, error)) {
            return false;
        }
        if (!model_check(model, true, &aligned, error)) {
            return config_blame(job->config, KEY, error);
        }
    }
    return true;
}

static void note_taper_in_band(const Job *job, const Segment *segment) {
    const double start_hz = job->injection_model.start_frequency_hz;
    for (int i = 0; job->injected_simulation && i < job->analysis.network.count; i++) {
        if (segment->bands[i].minimum_hz < TAPER_END_FACTOR * start_hz) {
            config_note(job->config,
                        "the simulation is tapered for about a cycle from %g Hz, inside the band. "
                        "To avoid that, give minimum-frequency a lower `waveform` entry",
                        start_hz);
            return;
        }
    }
}

/* Without dynamics, a simulation's spins cannot be carried to the reference frequency. */
static void note_initial_spins(const Job *job) {
    const Simulation *simulation = job->injected_simulation;
    const Parameters *injection = &job->analysis.injection;
    if (!simulation || simulation->dynamics) {
        return;
    }
    const double start_hz = simulation->lowest_frequency / (injection->mass_1 + injection->mass_2);
    if (quantity_value(CHI_P, injection) > SPIN_TOLERANCE &&
        fabs(start_hz / job->analysis.reference_frequency_hz - 1) > 0.01) {
        config_note(job->config,
                    "%s gives its spins only at its start, %.2f Hz. Their directions and the "
                    "inclination are recorded as they are there, but the posterior's are at %g Hz",
                    simulation->name, start_hz, job->analysis.reference_frequency_hz);
    }
}

static bool check_injection(const Job *job, const Segment *segment, bool aligned,
                            ChorusError *error) {
    const Analysis *analysis = &job->analysis;
    for (int i = 0; i < analysis->network.count; i++) {
        if (config_flag(job->config, "enforce-signal-duration") &&
            !check_signal_duration(segment, segment->bands[i].minimum_hz, &analysis->injection,
                                   INJECTION_SLACK_S, error)) {
            return false;
        }
    }
    return !aligned || check_spins_aligned(&job->injection_model, &analysis->injection, error);
}

static bool read_injection(Job *job, const Segment *segment, bool open_files, ChorusError *error) {
    Config *config = job->config;
    Analysis *analysis = &job->analysis;
    ModelSettings *model = &job->injection_model;
    bool aligned = false;
    if (!injection_model_read(config, segment, analysis, model, error) ||
        !simulation_load(config, true, open_files, model, &job->injected_simulation, error)) {
        return false;
    }
    if (!model_check(model, open_files, &aligned, error)) {
        return config_blame(config, "injection-waveform-approximant", error);
    }
    if (model->reference_frequency_hz != analysis->reference_frequency_hz) {
        config_note(config,
                    "the injected spins and phase are those at %g Hz, but the posterior's "
                    "are at %g Hz",
                    model->reference_frequency_hz, analysis->reference_frequency_hz);
    }
    if (!open_files && (config_has(config, "injection-file") || model_is_simulation(model))) {
        return true;
    }
    if (!injection_read(config, segment, model, &analysis->injection, error)) {
        return false;
    }
    note_taper_in_band(job, segment);
    note_initial_spins(job);
    return check_injection(job, segment, aligned, error) ||
           config_blame(config, injection_key(config), error);
}

static bool load_strain(Job *job, const Segment *segment, ChorusError *error) {
    Analysis *analysis = &job->analysis;
    if (!analysis->has_injection) {
        return data_load_strain(job->config, segment, NULL, NULL, &analysis->network, error);
    }
    job->injection_model.is_injected = true;
    Model *model = model_create(&job->injection_model, error);
    if (!model) {
        return false;
    }
    Polarisations signal = polarisations_create(&model->settings, segment->sample_count / 2 + 1);
    const bool done = (model_polarisations(model, &analysis->injection, &signal) ||
                       config_refuse(job->config, injection_key(job->config), error,
                                     "%s cannot make this signal", model->settings.name)) &&
                      data_load_strain(job->config, segment, &signal, &analysis->injection,
                                       &analysis->network, error);
    polarisations_free(&signal);
    model_free(model);
    return done;
}

static bool load(Job *job, LoadParts parts, ChorusError *error) {
    Config *config = job->config;
    Analysis *analysis = &job->analysis;
    Segment segment = {0};
    if (!segment_read(config, &segment, &analysis->network, error) ||
        !read_run_settings(job, error) || !read_models(job, &segment, parts, error)) {
        return false;
    }
    job->trigger_time = segment.trigger_time;
    const bool needs_strain = wants(parts, CHECK_SETTINGS) || wants(parts, LOAD_DATA);
    if (parts != LOAD_MODELS &&
        !data_check_settings(config, &segment, &analysis->network, needs_strain, error)) {
        return false;
    }
    if (needs_strain &&
        !calibration_load(config, &segment, wants(parts, LOAD_DATA), &analysis->network, error)) {
        return false;
    }
    if (wants(parts, CHECK_SETTINGS) &&
        (!binary_prior_load(config, &segment, wants(parts, LOAD_PRIORS), analysis, error) ||
         !model_prior_load(config, &segment, wants(parts, LOAD_PRIORS), analysis, error))) {
        return false;
    }
    if (needs_strain && (!injection_wanted(config, &analysis->has_injection, error) ||
                         (analysis->has_injection &&
                          !read_injection(job, &segment, wants(parts, LOAD_DATA), error)))) {
        return false;
    }
    return (!wants(parts, LOAD_NOISE) ||
            data_load_noise(config, &segment, &analysis->network, error)) &&
           (!wants(parts, LOAD_DATA) || load_strain(job, &segment, error));
}

Job *analysis_load(const char *path, Options overrides, LoadParts parts, ChorusError *error) {
    g_autoptr(Job) job = g_new0(Job, 1);
    job->config = config_read(path, overrides, error);
    if (!job->config || !load(job, parts, error)) {
        return NULL;
    }
    job->settings = config_as_text(job->config);
    job->input_checksum = g_strdup(g_checksum_get_string(config_content(job->config)));
    job->notes = config_notes(job->config);
    return g_steal_pointer(&job);
}
