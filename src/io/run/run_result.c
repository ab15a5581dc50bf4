#include "io/run/run_result.h"

#include <lal/LALSimulationVCSInfo.h>
#include <lal/LALVCSInfo.h>
#include <math.h>
#include <string.h>

#include "io/prior/json.h"
#include "io/run/calibration_result.h"
#include "io/run/checkpoint.h"
#include "io/run/posterior_table.h"
#include "judging/summary.h"

static void add_model_arguments(json_t *arguments, const ModelSettings *model) {
    for (int i = 0; i < model->argument_count; i++) {
        const double value = model->arguments[i].value;
        const bool is_whole = value == rint(value) && fabs(value) < INT_MAX;
        json_object_set_new(arguments, model->arguments[i].name,
                            is_whole ? json_integer((int)value) : json_real(value));
    }
    json_auto_t *modes = json_array();
    for (int i = 0; i < model->mode_count; i++) {
        json_array_append_new(modes, json_pack("[ii]", model->modes[i].l, model->modes[i].m));
        json_object_set(arguments, "mode_array", modes);
    }
}

static json_t *waveform_arguments(const Analysis *analysis, const Posterior *posterior) {
    const bool is_single = posterior->weighting == SINGLE_MODEL || analysis->model_count == 1;
    const ModelSettings *model =
        &analysis->models[posterior->weighting == SINGLE_MODEL ? posterior->model : 0];
    json_t *arguments = json_pack(
        "{sf sf sf}", "reference_frequency", analysis->reference_frequency_hz, "minimum_frequency",
        model->start_frequency_hz, "maximum_frequency", model->maximum_frequency_hz);
    const char *names[MAX_MODELS] = {model->name};
    for (int i = 1; i < analysis->model_count; i++) {
        names[i] = analysis->models[i].name;
    }
    set_model_names(arguments, names, is_single ? 1 : analysis->model_count);
    if (is_single) {
        add_model_arguments(arguments, model);
    }
    return arguments;
}

static json_t *detector_band(const Network *network, const Detector *detector) {
    int first = network->first_bin;
    int last = network->end_bin - 1;
    while (first < last && detector->inverse_psd[first] == 0) {
        first++;
    }
    while (last > first && detector->inverse_psd[last] == 0) {
        last--;
    }
    return json_pack("{ss sf sf}", "name", detector->name, "minimum_frequency",
                     first / network->duration_s, "maximum_frequency", last / network->duration_s);
}

static json_t *likelihood_fields(const Job *job, const Posterior *posterior) {
    const Network *network = &job->analysis.network;
    json_t *detectors = json_object();
    for (int i = 0; i < network->count; i++) {
        json_object_set_new(detectors, network->detectors[i].name,
                            detector_band(network, &network->detectors[i]));
    }
    /* The samples hold every parameter, so no reader has any to reconstruct. */
    return json_pack(
        "{so so sf sf sf sb sb sb sb ss ss ss ss}", "interferometers", detectors,
        "waveform_arguments", waveform_arguments(&job->analysis, posterior), "sampling_frequency",
        job->sampling_frequency_hz, "duration", network->duration_s, "start_time",
        network->start_time, "time_marginalization", false, "phase_marginalization", false,
        "distance_marginalization", false, "calibration_marginalization", false, "time_reference",
        prior_time_reference(job->analysis.prior)->name, "reference_frame", "sky", "lal_version",
        lalVCSInfo.version, "lalsimulation_version", lalSimulationVCSInfo.version);
}

static json_t *model_fields(const Analysis *analysis, const Outcome *outcome,
                            const Posterior *posterior) {
    json_t *models = json_object();
    for (int i = 0; i < analysis->model_count; i++) {
        const ModelDiagnostics *cost = &outcome->models[i];
        json_t *model = json_pack("{sI sI}", "waveforms", (json_int_t)cost->waveforms, "failures",
                                  (json_int_t)cost->failures);
        json_set_number(model, "posterior_probability", posterior->model_probability[i]);
        json_set_number(model, "mean_prior_weight", posterior->mean_prior_weight[i]);
        json_set_number(model, "log_bayes_factor", outcome_of_model(outcome, i)->log_bayes_factor);
        json_set_number(model, "log_evidence_err",
                        outcome_of_model(outcome, i)->log_evidence_error);
        json_set_number(model, "pareto_k", cost->pareto_k);
        json_set_number(model, "fast_path_error", cost->fast_path_error);
        json_object_set_new(models, analysis->models[i].name, model);
    }
    return models;
}

static json_t *own_fields(const Job *job, const Outcome *outcome, const Posterior *posterior) {
    g_autofree char *checksum = run_analysis_checksum(job);
    json_t *fields = json_pack(
        "{sb so ss so so ss ss sI s{ss ss ss}}", "converged", posterior->converged, "doubt",
        json_text(posterior->doubt), "weighting", weighting_name(posterior->weighting), "models",
        model_fields(&job->analysis, outcome, posterior), "settings", json_text(job->settings),
        "analysis_checksum", checksum, "input_checksum", job->input_checksum, "seed",
        (json_int_t)job->analysis.seed, "versions", "chorus", CHORUS_VERSION, "lal",
        lalVCSInfo.version, "lalsimulation", lalSimulationVCSInfo.version);
    json_set_number(fields, "effective_samples", posterior->effective_samples);
    json_set_number(fields, "share_outside_fits", posterior->share_outside_fits);
    json_set_number(fields, "cpu_seconds", outcome->cpu_seconds);
    return fields;
}

static json_t *injection_fields(const Analysis *analysis) {
    if (!analysis->has_injection) {
        return json_null();
    }
    json_t *fields = json_object();
    const Point point = point_from_parameters(
        &analysis->injection, analysis->reference_frequency_hz, prior_cosmology(analysis->prior));
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
        json_object_set_new(fields, quantity_name(quantity), json_real(point.value[quantity]));
    }
    return fields;
}

static json_t *result_fields(const Job *job, const Outcome *outcome, const Posterior *posterior) {
    const Analysis *analysis = &job->analysis;
    g_autofree char *label = run_result_label(job, posterior->weighting, posterior->model);
    g_autofree char *outdir = g_canonicalize_filename(job->outdir, NULL);
    json_int_t waveforms = 0;
    for (int i = 0; i < analysis->model_count; i++) {
        waveforms += outcome->models[i].waveforms;
    }
    json_t *priors = prior_as_json(analysis->prior);
    calibration_add_priors(&analysis->network, priors);
    json_t *fields = result_fields_create(label, outdir, priors);
    json_object_update_new(fields,
                           json_pack("{sI so s{so so}}", "num_likelihood_evaluations", waveforms,
                                     "injection_parameters", injection_fields(analysis),
                                     "meta_data", "likelihood", likelihood_fields(job, posterior),
                                     "chorus", own_fields(job, outcome, posterior)));
    result_set_evidence(fields, posterior->log_bayes_factor, posterior->log_evidence_error,
                        noise_log_likelihood(&analysis->network));
    json_set_number(fields, "sampling_time", outcome->wall_seconds);
    return fields;
}

/* The answer comes last. */
static bool write_results(const Job *job, const Outcome *outcome, ChorusError *error) {
    for (int i = outcome->posterior_count - 1; i >= 0; i--) {
        const Posterior *posterior = &outcome->posteriors[i];
        g_auto(Result) result = {result_fields(job, outcome, posterior),
                                 posterior_table(&job->analysis, posterior)};
        g_autofree char *path = run_result_path(job, posterior->weighting, posterior->model);
        if (!result_write(&result, path, error)) {
            return false;
        }
    }
    return true;
}

static bool write_in_turn(const Job *job, const Outcome *outcome, ChorusError *error) {
    bool done = false;
#pragma omp critical(chorus_files)
    done = write_results(job, outcome, error);
    return done;
}

bool run_to_files(const Job *job, Progress progress, Outcome *outcome, ChorusError *error) {
    Checkpoint *checkpoint = checkpoint_open(job, error);
    if (!checkpoint) {
        return false;
    }
    const bool done =
        analysis_run(&job->analysis, progress, checkpoint_store(checkpoint), outcome, error) &&
        write_in_turn(job, outcome, error);
    checkpoint_close(checkpoint, done);
    return done;
}

bool check_converged(const Job *job, const Outcome *outcome, ChorusError *error) {
    for (int i = 0; i < outcome->posterior_count; i++) {
        const Posterior *posterior = &outcome->posteriors[i];
        if (!posterior->converged) {
            g_autofree char *path = run_result_path(job, posterior->weighting, posterior->model);
            return not_converged(error, "%s is written, but not converged: %s", path,
                                 posterior->doubt);
        }
    }
    return true;
}
