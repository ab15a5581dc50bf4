/* Milliseconds of CPU time for one waveform of each model, beside LAL's own call.
 *
 * LAL samples IMRPhenomTPHM at 32768 Hz here, the rate at which it is as accurate as ours.
 *
 * Usage: bench_models [MODEL]...
 *        bench_models --repeat MODEL TOTAL_MASS COUNT
 * The second makes that many waveforms on few bins and nothing else, for a profiler.
 */
#include <glib.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "../tests/unit/random_binary.h"
#include "model/lal_approximant.h"

static const char *const MODELS[] = {"IMRPhenomXPHMST", "IMRPhenomXPHM", "IMRPhenomXHM",
                                     "IMRPhenomTPHM",   "IMRPhenomTHM",  "SEOBNRv5PHM",
                                     "IMRPhenomXO4a",   "IMRPhenomPv2",  NULL};
static const double TOTAL_MASSES_MSUN[] = {25, 53, 100};
static const double SECONDS_A_FIGURE = 0.25;

/* 8 s of data from 20 to 1024 Hz: every bin, and as many as the compressed likelihood takes. */
enum {
    DURATION_S = 8,
    FIRST_BIN = 160,
    LAST_BIN = 8192,
    ALL = LAST_BIN - FIRST_BIN + 1,
    FEW = 400
};

static void make_waveform(Model *model, Random *random, double total_msun, Frequencies frequencies,
                          Harmonics *harmonics) {
    Parameters parameters = random_binary(random, total_msun, 0.25);
    if (model->kind->aligned_spins_only) {
        align_spins(&parameters);
    }
    model_harmonics(model, &parameters, frequencies, harmonics);
}

/* Over at least that many calls, and that long. */
static double milliseconds_a_call(Model *model, double total_msun, Frequencies frequencies,
                                  long least_calls, double least_seconds) {
    Harmonics harmonics = harmonics_create(frequencies.count);
    Random random = {1};
    const clock_t start = clock();
    double seconds = 0;
    long calls = 0;
    while (calls < least_calls || seconds < least_seconds) {
        make_waveform(model, &random, total_msun, frequencies, &harmonics);
        calls++;
        seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    }
    harmonics_free(&harmonics);
    return 1e3 * seconds / (double)calls;
}

static void print_time(Model *model, double total_msun, Frequencies frequencies) {
    if (model) {
        printf("\t%.3g", milliseconds_a_call(model, total_msun, frequencies, 1, SECONDS_A_FIGURE));
    } else {
        printf("\t-");
    }
}

/* NULL if LAL lacks the model, or if ours is LAL's already. */
static Model *lals_own(const Model *ours) {
    ChorusError error;
    const ModelKind *kind = ours->kind->aligned_spins_only ? &LAL_ALIGNED : &LAL_PRECESSING;
    return kind != ours->kind && kind->serves(&ours->settings)
               ? model_create_as(kind, &ours->settings, &error)
               : NULL;
}

static Model *create(const char *name) {
    ModelSettings settings = {.duration_s = DURATION_S,
                              .start_frequency_hz = (double)FIRST_BIN / DURATION_S,
                              .maximum_frequency_hz = (double)LAST_BIN / DURATION_S,
                              .reference_frequency_hz = 20};
    g_strlcpy(settings.name, name, sizeof settings.name);
    ChorusError error;
    Model *ours = model_create(&settings, &error);
    if (!ours) {
        fprintf(stderr, "%s\n", error.message);
    }
    return ours;
}

static bool repeat(const char *name, double total_msun, long count, Frequencies few) {
    Model *model = create(name);
    if (model) {
        printf("%.4g\n", milliseconds_a_call(model, total_msun, few, count, 0));
    }
    model_free(model);
    return model != NULL;
}

static bool print_rows(const char *name, Frequencies few, Frequencies all) {
    Model *ours = create(name);
    if (!ours) {
        return false;
    }
    Model *lals = lals_own(ours);
    for (size_t i = 0; i < G_N_ELEMENTS(TOTAL_MASSES_MSUN); i++) {
        printf("%s\t%g", name, TOTAL_MASSES_MSUN[i]);
        print_time(ours, TOTAL_MASSES_MSUN[i], few);
        print_time(lals, TOTAL_MASSES_MSUN[i], few);
        print_time(ours, TOTAL_MASSES_MSUN[i], all);
        print_time(lals, TOTAL_MASSES_MSUN[i], all);
        printf("\n");
    }
    model_free(ours);
    model_free(lals);
    return true;
}

int main(int argc, char **argv) {
    int few[FEW];
    int all[ALL];
    for (int k = 0; k < FEW; k++) {
        few[k] = FIRST_BIN + k + (int)((ALL - FEW) * pow(k / (FEW - 1.0), 3));
    }
    for (int k = 0; k < ALL; k++) {
        all[k] = FIRST_BIN + k;
    }
    if (argc == 5 && g_str_equal(argv[1], "--repeat")) {
        return repeat(argv[2], strtod(argv[3], NULL), strtol(argv[4], NULL, 10),
                      (Frequencies){FEW, few})
                   ? 0
                   : 2;
    }
    printf("model\ttotal_mass\tms_%d_bins\tlal_ms_%d_bins\tms_%d_bins\tlal_ms_%d_bins\n", FEW, FEW,
           ALL, ALL);
    bool known = true;
    for (const char *const *name = argc > 1 ? (const char *const *)argv + 1 : MODELS; *name;
         name++) {
        known &= print_rows(*name, (Frequencies){FEW, few}, (Frequencies){ALL, all});
    }
    return known ? 0 : 2;
}
