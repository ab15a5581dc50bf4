/* Bringing the inspiral's modes to the values of numerical relativity at the attachment. */
#include <string.h>

#include "base/vector3.h"
#include "model/seobnr/modes.h"

/* Derivatives are central differences over three samples, about a step of the plunge apart. Closer
 * ones would magnify the kink that the held spins leave where the steps change size. */
enum { STENCIL = 3 };
static const double STENCIL_STEP = 0.4;

/* Within this of equal masses and spins, the odd modes are too small to correct. */
static const double SYMMETRY_TOLERANCE = 1e-4;

/* A fitted amplitude smaller than this is taken to be positive. */
static const double UNSIGNED_AMPLITUDE = 1e-4;

static void sample_stencil(InspiralModes *modes, double time) {
    const double times[STENCIL] = {time - STENCIL_STEP, time, time + STENCIL_STEP};
    eob_modes_sample(modes, STENCIL, times);
}

/* A value and its first two derivatives. */
static Vector3 derivatives(const double samples[STENCIL]) {
    return (Vector3){samples[1], (samples[2] - samples[0]) / (2 * STENCIL_STEP),
                     (samples[2] - 2 * samples[1] + samples[0]) / (STENCIL_STEP * STENCIL_STEP)};
}

typedef struct {
    double complex centre;
    double modulus[STENCIL];
    double phase[STENCIL]; /* of h_lm, from that at the centre */
} Stencil;

static Stencil stencil_of(const InspiralModes *modes, int mode) {
    double real[DOUBLE_LANES];
    double imag[DOUBLE_LANES];
    eob_envelope(modes, mode, real, imag);
    const double *orbital = column_of(modes->points, ORBIT_PHASE);
    Stencil stencil = {.centre = real[1] + I * imag[1]};
    for (int i = 0; i < STENCIL; i++) {
        stencil.modulus[i] = sqrt(real[i] * real[i] + imag[i] * imag[i]);
        stencil.phase[i] = carg((real[i] + I * imag[i]) * conj(stencil.centre)) -
                           EOB_MODE[mode].m * (orbital[i] - orbital[1]);
    }
    return stencil;
}

/* The amplitudes of (2,1), (4,3) and (5,5) can pass through zero near the merger, where a factor
 * could not correct them. One free coefficient gives each its fitted size and sign there, kept a
 * little away from zero (Note, after equation 33). */
static void calibrate(InspiralModes *modes, const Attachment *attachment, int mode) {
    const Masses masses = modes->orbit->hamiltonian.masses;
    const FitVariables at = fit_variables(masses, attachment->chi);
    const double smallness[EOB_MODES] = {[MODE_21] = 300,
                                         [MODE_43] =
                                             200 * masses.nu * (1 - 0.8 * attachment->chi_a),
                                         [MODE_55] = 2000};
    const double least = eob_merger_values(at, MODE_22).amplitude / smallness[mode];
    double target = eob_merger_values(at, mode).amplitude;
    if (target != 0) {
        target = (target <= -UNSIGNED_AMPLITUDE ? -1 : 1) * fmax(fabs(target), least);
    }

    const double time = attachment->time - attachment_advance(mode);
    eob_modes_sample(modes, 1, &time);
    for (int body = 0; body < 2; body++) {
        column_of(modes->points, ORBIT_CHI_1 + body)[0] = attachment->chi[body];
    }
    double amplitude[2];
    for (int trial = 0; trial < 2; trial++) {
        modes->calibration[mode] = trial;
        eob_amplitudes(&modes->orbit->multipoles, modes->calibration, modes->points,
                       modes->amplitudes);
        amplitude[trial] = column_of(modes->amplitudes, mode)[0];
    }
    modes->calibration[mode] = (masses.nu * target - amplitude[0]) / (amplitude[1] - amplitude[0]);
}

/* Matches the modulus and two of its derivatives, and two derivatives of the phase. */
static Correction correction_for(const InspiralModes *modes, int mode, MergerValues fit) {
    const Stencil stencil = stencil_of(modes, mode);
    double gains[3][STENCIL];
    double shifts[2][STENCIL];
    for (int i = 0; i < STENCIL; i++) {
        const double u = 1 / column_of(modes->points, ORBIT_RADIUS)[i];
        const double p_r = column_of(modes->points, ORBIT_P_R)[i];
        const double infall = p_r * u / column_of(modes->points, ORBIT_FREQUENCY)[i];
        gains[0][i] = stencil.modulus[i] * infall * infall;
        gains[1][i] = gains[0][i] * u;
        gains[2][i] = gains[1][i] * sqrt(u);
        shifts[0][i] = infall;
        shifts[1][i] = infall * p_r * p_r;
    }
    Correction correction;

    /* Both systems are solved by Cramer's rule. */
    const Vector3 wanted = {fabs(fit.amplitude), fit.slope, fit.curvature};
    const Vector3 lacking =
        vector3_mix(modes->orbit->hamiltonian.masses.nu, wanted, -1, derivatives(stencil.modulus));
    for (int i = 0; i < 3; i++) {
        const Vector3 others =
            vector3_cross(derivatives(gains[(i + 1) % 3]), derivatives(gains[(i + 2) % 3]));
        correction.a[i] = vector3_dot(lacking, others) / vector3_dot(derivatives(gains[i]), others);
    }

    const Vector3 phase = derivatives(stencil.phase);
    const double excess_frequency = fabs(phase.y) - fabs(fit.frequency);
    const double excess_chirp = copysign(1, phase.y) * phase.z - fabs(fit.chirp);
    for (int i = 0; i < 2; i++) {
        const Vector3 own = derivatives(shifts[i]);
        const Vector3 other = derivatives(shifts[1 - i]);
        correction.b[i] = (excess_frequency * other.z - excess_chirp * other.y) /
                          (own.y * other.z - own.z * other.y);
    }
    return correction;
}

void eob_modes_correct(InspiralModes *modes, const Attachment *attachment, int count,
                       const int *list) {
    const Orbit *orbit = modes->orbit;
    const Masses masses = orbit->hamiltonian.masses;
    memset(modes->calibration, 0, sizeof modes->calibration);
    memset(modes->corrections, 0, sizeof modes->corrections);
    const bool twins = fabs(masses.nu - 0.25) < 1e-14 && fabs(attachment->chi_a) < 1e-14;
    const bool nearly_twins = masses.delta < SYMMETRY_TOLERANCE &&
                              fabs(attachment->chi[0] - attachment->chi[1]) < SYMMETRY_TOLERANCE;
    for (int i = 0; i < count; i++) {
        const int mode = list[i];
        if (!twins && (mode == MODE_21 || mode == MODE_43 || mode == MODE_55)) {
            calibrate(modes, attachment, mode);
        }
        if (!nearly_twins || EOB_MODE[mode].m % 2 == 0) {
            const double time = attachment->predicted_time - attachment_advance(mode);
            sample_stencil(modes, time > orbit->window_end
                                      ? orbit->window_end - attachment_advance(mode)
                                      : fmax(time, orbit->window_start));
            const FitVariables at = fit_variables(masses, attachment->chi);
            modes->corrections[mode] = correction_for(modes, mode, eob_merger_values(at, mode));
        }
    }
}

ModeState eob_mode_state(InspiralModes *modes, const Attachment *attachment, int mode,
                         double phase_origin) {
    sample_stencil(modes, attachment->time - attachment_advance(mode));
    const Stencil stencil = stencil_of(modes, mode);
    if (stencil.centre == 0) {
        return (ModeState){0, 0};
    }
    /* An odd mode's own frequency is erratic near a minimum of its amplitude. */
    const FitVariables at = fit_variables(modes->orbit->hamiltonian.masses, attachment->chi);
    const double frequency =
        EOB_MODE[mode].m % 2 ? eob_merger_values(at, mode).frequency : derivatives(stencil.phase).y;
    const double orbital = column_of(modes->points, ORBIT_PHASE)[1] - phase_origin;
    return (ModeState){stencil.centre * cexp(-I * EOB_MODE[mode].m * orbital),
                       derivatives(stencil.modulus).y / stencil.modulus[1] + I * frequency};
}
