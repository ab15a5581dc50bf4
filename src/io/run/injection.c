#include "io/run/injection.h"

#include <math.h>

#include "io/config/data.h"
#include "io/config/injected.h"
#include "io/config/models.h"
#include "model/simulation/simulation.h"
#include "model/simulation/waveform.h"

/* bilby rounds an injection's duration to a tenth of a second before it compares. */
static const double INJECTION_SLACK_S = 0.05;

/* Roughly, how far the frequency of a simulation rises during its taper. */
static const double TAPER_END_FACTOR = 1.1;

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
    return !aligned || check_spins_aligned(job->injection_model.name, &analysis->injection, error);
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

bool job_read_injection(Job *job, const Segment *segment, bool open_files, ChorusError *error) {
    return injection_wanted(job->config, &job->analysis.has_injection, error) &&
           (!job->analysis.has_injection || read_injection(job, segment, open_files, error));
}

bool job_load_strain(Job *job, const Segment *segment, ChorusError *error) {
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
