#include "model/seobnr/modes.h"

#include <glib.h>
#include <gsl/gsl_sf_psi.h>
#include <gsl/gsl_sf_zeta.h>

#include "base/elementary.h"

/* The residual phases delta_lm (Pompili, appendix B), with k = H_EOB Omega:
 * k (first + first_nu nu) / c + k^2 (second + kerr a) + k^3 third + nu v^5 fifth,
 * where c is the mode's factor of mass and a the test particle's spin. */
static const struct {
    double first, first_nu, second, kerr, third, fifth;
} RESIDUAL_PHASE[EOB_MODES] = {
    [MODE_22] = {7. / 3, 0, 428 * M_PI / 105, -4. / 3, 1712 * M_PI * M_PI / 315 - 2203. / 81, -24},
    [MODE_21] = {2. / 3, 0, 107 * M_PI / 105, 0, 214 * M_PI * M_PI / 315 - 272. / 81, -25. / 2},
    [MODE_33] = {13. / 10, 0, 39 * M_PI / 7, 0, 78 * M_PI * M_PI / 7 - 227827. / 3000,
                 -80897. / 2430},
    [MODE_32] = {2. / 3, 11. / 5, 52 * M_PI / 21, 0, 208 * M_PI * M_PI / 63 - 9112. / 405, 0},
    [MODE_44] = {14. / 15, 73. / 40, 25136 * M_PI / 3465, 0,
                 201088 * M_PI * M_PI / 10395 - 55144. / 375, 0},
    [MODE_43] = {3. / 5, 4961. / 810, 1571 * M_PI / 385, 0, 0, 0},
    [MODE_55] = {31. / 42, 857528. / 131250, 3865 * M_PI / 429, 0,
                 (954500400 * M_PI * M_PI - 7686949127) / 31783752, 0},
};

static Columns columns_create(int columns) {
    return (Columns){0, MAX_ORBIT_NODES, g_new(double, (size_t)columns *MAX_ORBIT_NODES)};
}

void eob_modes_create(InspiralModes *modes, const Orbit *orbit) {
    modes->orbit = orbit;
    modes->points = columns_create(ORBIT_COLUMNS);
    modes->amplitudes = columns_create(AMPLITUDE_COLUMNS);
    /* The Taylor series of ln Gamma about l + 1. The orbit's frequency
     * keeps y within half its radius of convergence. */
    for (int mode = 0; mode < EOB_MODES; mode++) {
        const int centre = EOB_MODE[mode].l + 1;
        modes->gamma_phase[mode][0] = -gsl_sf_psi_int(centre);
        for (int i = 1; i < GAMMA_TERMS; i++) {
            modes->gamma_phase[mode][i] =
                (i % 2 ? -1 : 1) * gsl_sf_hzeta(2 * i + 1, centre) / (2 * i + 1);
        }
    }
}

void eob_modes_free(InspiralModes *modes) {
    g_free(modes->points.values);
    g_free(modes->amplitudes.values);
}

void eob_modes_sample(InspiralModes *modes, int count, const double *times) {
    modes->points.count = modes->amplitudes.count = count;
    spline_sample_all(&modes->orbit->path, count, times, modes->points.values,
                      modes->points.stride);
    for (int column = 0; column < ORBIT_COLUMNS; column++) {
        columns_pad(modes->points, column);
    }
    eob_amplitudes(&modes->orbit->multipoles, modes->calibration, modes->points, modes->amplitudes);
}

/* That of the Newtonian multipole (Note, equations 25 to 27), and a sign that makes it LAL's. */
static double constant_phase(Mode lm) {
    return M_PI_2 * (lm.l + 3 * ((lm.l + lm.m) % 2) + 2 * (lm.m % 2) + 2);
}

VECTORISED void eob_envelope(const InspiralModes *modes, int mode, double *real, double *imag) {
    const Masses masses = modes->orbit->hamiltonian.masses;
    const Mode lm = EOB_MODE[mode];
    const Columns points = modes->points;
    const Correction c = modes->corrections[mode];
    const double *gamma_phase = modes->gamma_phase[mode];
    const double *amplitude = column_of(modes->amplitudes, mode);
    const double *imaginary = column_of(modes->amplitudes, IMAGINARY_33);
    const double imaginary_weight = mode == MODE_33;

    const double constant = constant_phase(lm);
    const double first = (RESIDUAL_PHASE[mode].first + RESIDUAL_PHASE[mode].first_nu * masses.nu) /
                         eob_mass_factor(masses.nu, lm);
    const double second = RESIDUAL_PHASE[mode].second;
    const double per_chi_1 = RESIDUAL_PHASE[mode].kerr * whole_power(masses.fraction[0], 2);
    const double per_chi_2 = RESIDUAL_PHASE[mode].kerr * whole_power(masses.fraction[1], 2);
    const double third = RESIDUAL_PHASE[mode].third;
    const double fifth = RESIDUAL_PHASE[mode].fifth * masses.nu;
    const double tail_scale = log(4 * lm.m) - 0.5;
    const int count = columns_padded_count(points);
#pragma omp simd
    for (int i = 0; i < count; i++) {
        const double frequency = column_of(points, ORBIT_FREQUENCY)[i];
        const double log_frequency = log(frequency);
        const double k = column_of(points, ORBIT_ENERGY)[i] * frequency;
        const double y = 2 * lm.m * k;
        const double tail =
            y * (tail_scale + log_frequency + polynomial(y * y, GAMMA_TERMS, gamma_phase));
        const double spin = per_chi_1 * column_of(points, ORBIT_CHI_1)[i] +
                            per_chi_2 * column_of(points, ORBIT_CHI_2)[i];
        const double residual = k * (first + k * (second + spin + k * third)) +
                                fifth * whole_power(frequency, 2) * inverse_cube_root(frequency);

        const double u = 1 / column_of(points, ORBIT_RADIUS)[i];
        const double p_r = column_of(points, ORBIT_P_R)[i];
        const double infall = p_r * u / frequency;
        const double gain = 1 + infall * infall * (c.a[0] + u * (c.a[1] + sqrt(u) * c.a[2]));
        const double phase = constant + tail + residual + infall * (c.b[0] + c.b[1] * p_r * p_r);

        /* A sine and a cosine of one argument would merge into a scalar call. */
        const double sine = gain * sin(phase);
        const double cosine = gain * sin(phase + M_PI_2);
        real[i] = amplitude[i] * cosine - imaginary_weight * imaginary[i] * sine;
        imag[i] = amplitude[i] * sine + imaginary_weight * imaginary[i] * cosine;
    }
}
