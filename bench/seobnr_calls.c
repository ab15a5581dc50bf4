/* For each row of a table of binaries, the milliseconds of CPU time that SEOBNRv5PHM's harmonics
 * take on as many bins as a run asks for; or why there are none. bench/seobnr.py runs this.
 *
 * Usage: bench_seobnr_calls < POINTS, where each row is ten native doubles: the first ten of
 * bilby's parameters, in the order of Parameters.
 */
#include <math.h>
#include <stdio.h>
#include <time.h>

#include "model/model.h"

enum { DURATION_S = 8, FIRST_BIN = 160, LAST_BIN = 8192, BINS = 400, COLUMNS = 10 };

static bool is_finite(const Harmonics *harmonics) {
    double complex strain[BINS];
    double complex sum = 0;
    for (int polarisation = 0; polarisation < POLARISATIONS; polarisation++) {
        harmonics_sum(harmonics, BINS, polarisation, 0, 1, strain);
        for (int k = 0; k < BINS; k++) {
            sum += strain[k];
        }
    }
    return isfinite(cabs(sum));
}

int main(void) {
    const ModelSettings settings = {.name = "SEOBNRv5PHM",
                                    .duration_s = DURATION_S,
                                    .start_frequency_hz = (double)FIRST_BIN / DURATION_S,
                                    .maximum_frequency_hz = (double)LAST_BIN / DURATION_S,
                                    .reference_frequency_hz = 20};
    int bins[BINS];
    for (int k = 0; k < BINS; k++) {
        bins[k] = FIRST_BIN + k + (int)((LAST_BIN - FIRST_BIN - BINS) * pow((double)k / BINS, 3));
    }
    ChorusError error;
    Model *model = model_create(&settings, &error);
    Harmonics harmonics = harmonics_create(BINS);
    for (double x[COLUMNS]; fread(x, sizeof x, 1, stdin) == 1;) {
        const Parameters parameters = {x[0], x[1], x[2], x[3], x[4],
                                       x[5], x[6], x[7], x[8], .phase = x[9]};
        const clock_t start = clock();
        if (!model_harmonics(model, &parameters, (Frequencies){BINS, bins}, &harmonics)) {
            puts("failed");
            continue;
        }
        const double milliseconds = 1e3 * (double)(clock() - start) / CLOCKS_PER_SEC;
        printf("%g\n", is_finite(&harmonics) ? milliseconds : NAN);
    }
    harmonics_free(&harmonics);
    model_free(model);
    return 0;
}
