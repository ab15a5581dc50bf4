#include "model/time_domain/twist.h"

#include <lal/SphericalHarmonics.h>

#include "base/vector.h"

/* What multiplies the powers of the spinor, in the plane of azimuth zero. */
static double polynomial_part(Mode mode, double theta) {
    const double powers = pow(cos(theta / 2), mode.m + 2) * pow(sin(theta / 2), abs(mode.m - 2));
    return creal(XLALSpinWeightedSphericalHarmonic(theta, 0, -2, mode.l, mode.m)) / powers;
}

int group_modes(int mode_count, const Mode *modes, ModeFamily *families) {
    int count = 0;
    for (int m = 1; m <= MAX_HARMONICS / 2; m++) {
        ModeFamily family = {.m = m};
        int members = 0;
        for (int i = 0; i < mode_count && members < 2; i++) {
            if (modes[i].m == m) {
                const double constant = polynomial_part(modes[i], M_PI / 2);
                family.constant[members] = (float)constant;
                family.slope[members] =
                    (float)(2 * (polynomial_part(modes[i], M_PI / 3) - constant));
                /* A family of one has its mode again, with no weight. */
                family.mode[members++] = i;
                family.mode[1] = i;
            }
        }
        if (members) {
            families[count++] = family;
        }
    }
    return count;
}

/* a^(m+2) b^(m-2) */
static inline float complex spinor_power(float complex a, float complex b, int m) {
    const float complex both = a * b;
    float complex power = a * a * a * (m == 1 ? conjf(b) : a);
    power *= m > 2 ? both : 1;
    power *= m > 3 ? both : 1;
    power *= m > 4 ? both : 1;
    return power;
}

static inline void twist_samples(int m, ModeFamily family, const Stretch *stretch, View view,
                                 const float *weights, float *plus, float *cross) {
    const Quaternion observer = quaternion_from_euler(M_PI_2 - view.phi_ref, view.iota, 0);
    const float complex observer_a = complex_of(observer.w, observer.z);
    const float complex observer_b = complex_of(observer.y, -observer.x);
    const float *real[2] = {stretch->real[family.mode[0]], stretch->real[family.mode[1]]};
    const float *imag[2] = {stretch->imag[family.mode[0]], stretch->imag[family.mode[1]]};
    const Stretch frame = *stretch;
#pragma omp simd
    for (long k = 0; k < frame.count; k++) {
        const float complex frame_a = complex_of(frame.w[k], frame.z[k]);
        const float complex frame_b = complex_of(frame.y[k], -frame.x[k]);
        const float complex a = conjf(frame_a) * observer_a + frame_b * conjf(observer_b);
        const float complex b = conjf(frame_a) * observer_b - frame_b * conjf(observer_a);
        const float cos_theta = 2 * (crealf(a) * crealf(a) + cimagf(a) * cimagf(a)) - 1;

        const float half = weights[k] / 2;
        const float complex first = complex_of(half * real[0][k], -half * imag[0][k]);
        const float complex second = complex_of(half * real[1][k], -half * imag[1][k]);
        const float complex even = family.constant[0] * first + family.constant[1] * second;
        const float complex odd = cos_theta * (family.slope[0] * first + family.slope[1] * second);

        /* The conjugate of what the modes of order m add to h+ - i hx, and what those of -m add. */
        const float complex upper = (even + odd) * conjf(spinor_power(a, b, m));
        const float complex lower = (even - odd) * conjf(spinor_power(b, a, m));
        plus[2 * k] = crealf(lower + upper);
        plus[2 * k + 1] = cimagf(lower + upper);
        cross[2 * k] = -cimagf(lower - upper);
        cross[2 * k + 1] = crealf(lower - upper);
    }
}

VECTORISED void twist_family(const ModeFamily *family, const Stretch *stretch, View view,
                             const float *weights, float complex *plus, float complex *cross) {
    /* Unrolled, so that each m gets a loop of its own with no branch in it. */
#pragma GCC unroll 5
    for (int m = 1; m <= MAX_HARMONICS / 2; m++) {
        if (m == family->m) {
            twist_samples(m, *family, stretch, view, weights, (float *)plus, (float *)cross);
        }
    }
}
