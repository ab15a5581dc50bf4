/* Milliseconds of CPU time for one waveform of each model, beside LAL's own call.
 *
 * LAL samples IMRPhenomTPHM at 32768 Hz here, the rate at which it is as accurate as ours.
 *
 * Usage: bench_models [MODEL]...
 */
#include <glib.h>
#include <math.h>
#include <stdio.h>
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

static void print_time(Model *model, double total_msun, Frequencies frequencies) {
    if (!model) {
        printf("\t-");
        return;
    }
    Harmonics harmonics = harmonics_create(frequencies.count);
    const clock_t start = clock();
    double seconds = 0;
    int calls = 0;
    Random random = {1};
    while (seconds < SECONDS_A_FIGURE) {
        Parameters parameters = random_binary(&random, total_msun, 0.25);
        if (model->kind->aligned_spins_only) {
            align_spins(&parameters);
        }
        calls++;
        model_harmonics(model, &parameters, frequencies, &harmonics);
        seconds = (double)(clock() - start) / CLOCKS_PER_SEC;
    }
    printf("\t%.3g", 1e3 * seconds / calls);
    harmonics_free(&harmonics);
}

/* NULL if LAL lacks the model, or if ours is LAL's already. */
static Model *lals_own(const Model *ours) {
    ChorusError error;
    const ModelKind *kind = ours->kind->aligned_spins_only ? &LAL_ALIGNED : &LAL_PRECESSING;
    return kind != ours->kind && kind->serves(&ours->settings)
               ? model_create_as(kind, &ours->settings, &error)
               : NULL;
}

static bool print_rows(const char *name, Frequencies few, Frequencies all) {
    ModelSettings settings = {.duration_s = DURATION_S,
                              .start_frequency_hz = (double)FIRST_BIN / DURATION_S,
                              .maximum_frequency_hz = (double)LAST_BIN / DURATION_S,
                              .reference_frequency_hz = 20};
    g_strlcpy(settings.name, name, sizeof settings.name);
    ChorusError error;
    Model *ours = model_create(&settings, &error);
    if (!ours) {
        fprintf(stderr, "%s\n", error.message);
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
    printf("model\ttotal_mass\tms_%d_bins\tlal_ms_%d_bins\tms_%d_bins\tlal_ms_%d_bins\n", FEW, FEW,
           ALL, ALL);
    bool known = true;
    for (const char *const *name = argc > 1 ? (const char *const *)argv + 1 : MODELS; *name;
         name++) {
        known &= print_rows(*name, (Frequencies){FEW, few}, (Frequencies){ALL, all});
    }
    return known ? 0 : 2;
}
