/* Comparing one model's waveforms with another's. */
#pragma once

#include <glib.h>
#include <lal/LALSimNoise.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "model/model.h"
#include "random_binary.h"

/* 2 s of data, up to 512 Hz. */
enum { TRIAL_DURATION_S = 2, TRIAL_BINS = 1025 };

typedef struct {
    double complex strain[POLARISATIONS][TRIAL_BINS];
} Spectrum;

static inline ModelSettings trial_settings(const char *name) {
    ModelSettings settings = {.duration_s = TRIAL_DURATION_S,
                              .start_frequency_hz = 20,
                              .maximum_frequency_hz = 512,
                              .reference_frequency_hz = 20};
    g_strlcpy(settings.name, name, sizeof settings.name);
    return settings;
}

static inline void add_argument(ModelSettings *settings, const char *name, double value) {
    ModelArgument *argument = &settings->arguments[settings->argument_count++];
    g_strlcpy(argument->name, name, sizeof argument->name);
    argument->value = value;
}

static inline void add_mode_pair(ModelSettings *settings, int l, int m) {
    settings->modes[settings->mode_count++] = (Mode){l, m};
    settings->modes[settings->mode_count++] = (Mode){l, -m};
}

static inline Model *trial_model(const ModelSettings *settings) {
    ChorusError error;
    Model *model = model_create(settings, &error);
    if (!model) {
        fail_msg("%s", error.message);
    }
    return model;
}

static inline void assert_refused(ModelSettings settings, const char *words) {
    ChorusError error;
    assert_null(model_create(&settings, &error));
    if (!strstr(error.message, words)) {
        fail_msg("%s", error.message);
    }
}

/* At 1 Mpc, on every `stride`-th bin, from harmonics made at a phase that is less by `turn`. */
static inline bool trial_spectrum(Model *model, Parameters parameters, int stride, double turn,
                                  Spectrum *spectrum) {
    int bins[TRIAL_BINS];
    int count = 0;
    for (int bin = 0; bin < TRIAL_BINS; bin += stride) {
        bins[count++] = bin;
    }
    parameters.phase -= turn;
    Harmonics harmonics = harmonics_create(count);
    const bool made = model_harmonics(model, &parameters, (Frequencies){count, bins}, &harmonics);
    for (int p = 0; p < POLARISATIONS; p++) {
        harmonics_sum(&harmonics, count, p, turn, 1, spectrum->strain[p]);
    }
    harmonics_free(&harmonics);
    return made;
}

/* The norm of the difference over that of `every`, in Advanced LIGO's noise. Nothing is optimised.
 */
static inline double spectra_distance(const Spectrum *some, int stride, const Spectrum *every) {
    double difference = 0;
    double norm = 0;
    for (int bin = stride; bin < TRIAL_BINS; bin += stride) {
        const double noise =
            XLALSimNoisePSDaLIGOZeroDetHighPower(fmax(10, (double)bin / TRIAL_DURATION_S));
        for (int p = 0; p < POLARISATIONS; p++) {
            difference +=
                pow(cabs(some->strain[p][bin / stride] - every->strain[p][bin]), 2) / noise;
            norm += pow(cabs(every->strain[p][bin]), 2) / noise;
        }
    }
    return sqrt(difference / norm);
}

/* Two threads, each with a workspace of its own, give the bits that one gives in another order. */
static inline void assert_independent_of_threads_and_history(const ModelSettings *settings,
                                                             int count) {
    Model *models[] = {trial_model(settings), trial_model(settings)};
    g_autofree Spectrum *spectra = g_new0(Spectrum, 2 * count);
#pragma omp parallel for num_threads(2)
    for (int thread = 0; thread < 2; thread++) {
        for (int n = 0; n < count; n++) {
            const int i = thread ? n : count - 1 - n;
            Random random = random_branch((Random){5}, i);
            const double total_msun = 40 + 360 * random_uniform(&random);
            Parameters parameters = random_binary(&random, total_msun, 0.1);
            if (i % 4 == 0) {
                align_spins(&parameters);
            }
            trial_spectrum(models[thread], parameters, 8, 0, &spectra[thread * count + i]);
        }
    }
    assert_memory_equal(spectra, spectra + count, count * sizeof *spectra);
    model_free(models[0]);
    model_free(models[1]);
}
