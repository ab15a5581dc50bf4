#include "model/phenomx/asymmetry.h"

#include <glib.h>

#include "base/elementary.h"

/* LAL smooths the ratio over this many bins on each side. Its memory of the kink at the ringdown
 * frequency has died away after the second number. */
enum { SMOOTHING_BINS = 40, SETTLING_BINS = 400 };

/* The post-Newtonian ratio times a fit, held constant through the ringdown. */
VECTORISED static void fill_ratios(double *ratios, const Source *source, int first, int last) {
    const SingleSpin spin = source_single_spin(source, -1);
    const double eta = source->eta;
    const double heavier = 2 * source->fraction_1;
    const double tilt = atan2(spin.across, spin.along);
    const double fit = 18.0387 + 15.4509 * eta + tilt * (55.1140 - 203.6290 * eta);
    const double cubic = 84 * M_PI - 28 * (heavier - eta) * spin.along;
    const double bin_width = source->bin_width;
    const double ringdown = source->lal.ringdown_frequency;
#pragma omp simd
    for (int bin = first; bin <= last; bin++) {
        const double v = cube_root(M_PI * MIN(bin * bin_width, ringdown));
        const double v2 = v * v;
        ratios[bin] = 10.5 * heavier * spin.across * v2 * (1 + fit * v2 * v2 * v) /
                      (42 + v2 * (55 * eta - 107 + cubic * v));
    }
}

/* A running mean that, as in LAL, takes in the values that it has already replaced. */
static void smooth(double *values, int count) {
    const int width = count > 2 * SMOOTHING_BINS ? 2 * SMOOTHING_BINS : count / 2;
    const double share = 1.0 / (width + 1);
    double sum = 0;
    for (int i = 0; i <= width; i++) {
        sum += values[i];
    }
    for (int i = 0; i + width + 1 < count; i++) {
        double *middle = &values[i + width / 2];
        const double leaving = values[i] + *middle;
        *middle = sum * share;
        sum += (values[i + width + 1] - leaving) + *middle;
    }
}

void asymmetry_solve(Asymmetry *asymmetry, const Source *source, const Modes *modes,
                     const Angles *angles) {
    const double rounding = 1e-9;
    const int first = (int)(source->lowest_frequency / source->bin_width + rounding);
    const int settled =
        (int)fmax(source->lal.ringdown_frequency / source->bin_width, first) + SETTLING_BINS;
    asymmetry->last_bin =
        MIN(settled, (int)(source->highest_frequency / source->bin_width + rounding));
    fill_ratios(asymmetry->ratios, source, first, asymmetry->last_bin);
    smooth(asymmetry->ratios + first, asymmetry->last_bin - first + 1);

    const double transition = ASYMMETRY_TRANSITION * source->lal.ringdown_frequency;
    asymmetry->transition_frequency = transition;
    asymmetry->early_slope = modes->transition_phase_slope / 2 - angles->transition_alpha_slope;
    asymmetry->late_offset = angles->transition_alpha + asymmetry->early_slope * transition -
                             modes->transition_phase / 2;
}
