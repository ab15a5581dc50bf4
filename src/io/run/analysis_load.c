#include "io/run/analysis_load.h"

#include <omp.h>
#include <string.h>

#include "io/config/binary_prior.h"
#include "io/config/calibration.h"
#include "io/config/data.h"
#include "io/config/model_prior.h"
#include "io/config/models.h"
#include "io/run/checkpoint.h"
#include "io/run/injection.h"
#include "model/simulation/waveform.h"

enum { MAX_THREADS = 1024, MAX_EFFECTIVE_SAMPLES = 1000000, MAX_DRAWN_SEED = 1000000000 };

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

/* `aligned_model` is left as it is unless a model takes only aligned spins. */
static bool read_models(Job *job, const Segment *segment, LoadParts parts,
                        const char **aligned_model, ChorusError *error) {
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
        *aligned_model = aligned ? model->name : *aligned_model;
    }
    return true;
}

static bool is_typed_as(const Config *config, const char *key, bool flag) {
    return value_number(&(Literal){.text = (char *)config_typed(config, key)}) == flag;
}

/* These change no posterior, but a user who sets them counts on a check. */
static void note_checks_not_made(Config *config, const Segment *segment) {
    if (!segment->is_simulated && is_typed_as(config, "ignore-gwpy-data-quality-check", false)) {
        config_note(
            config,
            "ignore-gwpy-data-quality-check is False, but chorus reads no data-quality flags");
    }
    if (is_typed_as(config, "coherence-test", true)) {
        config_note(config, "coherence-test is not run; for one detector alone, add --detectors "
                            "and another --label");
    }
}

static bool load(Job *job, LoadParts parts, ChorusError *error) {
    Config *config = job->config;
    Analysis *analysis = &job->analysis;
    Network *network = &analysis->network;
    Segment segment = {0};
    const char *aligned_model = NULL;
    if (!segment_read(config, &segment, network, error) || !read_run_settings(job, error) ||
        !read_models(job, &segment, parts, &aligned_model, error)) {
        return false;
    }
    job->trigger_time = segment.trigger_time;
    if (parts == LOAD_MODELS) {
        return true;
    }
    const bool opens_data = wants(parts, LOAD_DATA);
    const bool opens_priors = wants(parts, LOAD_PRIORS);
    const bool needs_strain = opens_data || wants(parts, CHECK_SETTINGS);
    if (!data_check_settings(config, &segment, network, needs_strain, error) ||
        (needs_strain && !calibration_load(config, &segment, opens_data, network, error))) {
        return false;
    }
    if (wants(parts, CHECK_SETTINGS)) {
        note_checks_not_made(config, &segment);
        if (!binary_prior_load(config, &segment, opens_priors, aligned_model, analysis, error) ||
            !model_prior_load(config, &segment, opens_priors, analysis, error)) {
            return false;
        }
    }
    return (!needs_strain || job_read_injection(job, &segment, opens_data, error)) &&
           (!wants(parts, LOAD_NOISE) || data_load_noise(config, &segment, network, error)) &&
           (!opens_data || job_load_strain(job, &segment, error));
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
