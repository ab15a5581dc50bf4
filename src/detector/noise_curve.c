#include "detector/noise_curve.h"

#include <glib.h>
#include <gsl/gsl_interp.h>
#include <math.h>
#include <string.h>

typedef struct {
    const char *name;
    double first_hz, last_hz;
    const int *second_differences;
    int count;
} Design;

/* The figures are the LIGO-Virgo-KAGRA Collaboration's, as the bilby package carries them. It
 * credits LIGO-T2000012 for Advanced LIGO, and LIGO-P1200087 for Virgo and KAGRA. */
#include "detector/design_curves.inc"

NoiseCurve noise_curve_create(int count) {
    return (NoiseCurve){count, g_new(double, count), g_new(double, count)};
}

void noise_curve_clear(NoiseCurve *curve) {
    g_free(curve->frequency_hz);
    g_free(curve->psd);
    *curve = (NoiseCurve){0};
}

static NoiseCurve expand(const Design *design) {
    const NoiseCurve curve = noise_curve_create(design->count);
    const double log_ratio = log(design->last_hz / design->first_hz) / (design->count - 1);
    int slope = 0;
    int steps = 0;
    for (int i = 0; i < design->count; i++) {
        slope += design->second_differences[i];
        steps += slope;
        curve.frequency_hz[i] = design->first_hz * exp(i * log_ratio);
        curve.psd[i] = exp(steps * LOG_PSD_STEP);
    }
    return curve;
}

bool noise_curve_design(const char *name, NoiseCurve *curve) {
    static const char *const ENDINGS[] = {"", "_psd.txt", "_asd.txt", NULL};
    for (size_t i = 0; i < G_N_ELEMENTS(DESIGNS); i++) {
        if (g_str_has_prefix(name, DESIGNS[i].name) &&
            g_strv_contains(ENDINGS, name + strlen(DESIGNS[i].name))) {
            *curve = expand(&DESIGNS[i]);
            return true;
        }
    }
    return false;
}

const char *default_design(const char *detector) {
    if (strcmp(detector, "V1") == 0) {
        return "AdV";
    }
    return strcmp(detector, "K1") == 0 ? "KAGRA_design" : "aLIGO_O4_high";
}

double noise_curve_at(const NoiseCurve *curve, double frequency_hz) {
    const double *rows_hz = curve->frequency_hz;
    if (frequency_hz < rows_hz[0] || frequency_hz > rows_hz[curve->count - 1]) {
        return INFINITY;
    }
    const size_t row = gsl_interp_bsearch(rows_hz, frequency_hz, 0, curve->count - 1);
    const double share = (frequency_hz - rows_hz[row]) / (rows_hz[row + 1] - rows_hz[row]);
    if (share == 0 || share == 1) { /* a row keeps its value beside an infinite one */
        return curve->psd[row + (size_t)share];
    }
    return (1 - share) * curve->psd[row] + share * curve->psd[row + 1];
}
