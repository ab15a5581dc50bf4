#include "model/phenomx/tuned_angles.h"

#include <lal/XLALError.h>
#include <math.h>

#include "model/phenomx/closed_form_angles.h"

/* Beyond these, the fits have faded out. */
static const double MAX_TUNED_MASS_RATIO = 12, MAX_TUNED_SPIN = 1.2;

/* Under this in-plane spin, LAL leaves J where the post-Newtonian series puts it. */
static const double LEAST_SPIN_TO_MOVE_J = 1e-3;

/* Alpha is also part of the phase of the asymmetric mode, whose share is up to about this. */
static const double ASYMMETRIC_SHARE = 0.2;

typedef struct {
    Source *source;
    LALDict *dictionary;
    ClosedForm form;
    /* The fits take the binary with a single spin that stands for this one. */
    LalBinary *single_binary;
    LalOpaque *single_precession;
    LalAlphaFit *alpha_fit;
    LalBetaFit *beta_fit;
} Tuning;

typedef struct {
    double alpha, beta;
} Direction;

static Direction direction_at(Tuning *t, double frequency) {
    double hz = frequency / t->source->mass_s;
    Direction direction = {NAN, NAN};
    IMRPhenomX_PNR_GeneratePNRAngles_UniformFrequencies(
        &(REAL8Sequence){1, &direction.alpha}, &(REAL8Sequence){1, &direction.beta}, NULL,
        &(REAL8Sequence){1, &hz}, t->single_binary, t->single_precession, t->alpha_fit, t->beta_fit,
        t->form.binary, &t->form.precession, t->dictionary);
    return direction;
}

static double evaluate_angles(double frequency, const double *guess, double *values,
                              void *context) {
    const Direction direction = direction_at(context, frequency);
    values[ANGLE_ALPHA] = direction.alpha;
    values[ANGLE_HAVERSINE] = (1 - cos(direction.beta)) / 2;
    /* Epsilon is integrated later, and takes up alpha's error about the orbit's own axis. */
    values[ANGLE_EPSILON] = 0;
    return angles_error(values, guess, ASYMMETRIC_SHARE * (direction.alpha - guess[ANGLE_ALPHA]));
}

/* A higher mode takes the angles of the (2,2) mode at the same orbital frequency in the inspiral,
 * and at the same distance from its ringdown frequency later. False where LAL's map runs backwards.
 */
static bool map_frequencies(Angles *angles, const Tuning *t) {
    Source *source = t->source;
    const double ringdown = source->lal.ringdown_frequency;
    double late = t->beta_fit->first_frequency;
    if (late > source->lal.cutoff_frequency || late < 0.1 * ringdown) {
        late = ringdown;
    }
    const double early =
        t->alpha_fit->first_frequency > late ? late / 2 : t->alpha_fit->first_frequency;
    for (PhenomMode which = 0; which < PHENOM_MODE_COUNT; which++) {
        const Mode mode = PHENOM_MODES[which];
        if (which == MODE_22) {
            continue;
        }
        FrequencyMap *map = &angles->maps[which];
        map->shift =
            IMRPhenomXHM_GenerateRingdownFrequency(mode.l, mode.m, &source->lal) - ringdown;
        map->low = 0.65 * early * mode.m / 2;
        map->high = 1.1 * (late + map->shift);
        if (map->shift < 0 && map->high < late / 2) {
            map->high = late;
        }
        map->slope = (map->high - map->shift - 2 * map->low / mode.m) / (map->high - map->low);
        if (!(map->high > map->low && map->slope > 0)) {
            return false;
        }
    }
    return true;
}

static bool is_tuned(const Source *source) {
    const SingleSpin spin = source_single_spin(source, 1);
    return source->fraction_1 <= MAX_TUNED_MASS_RATIO * source->fraction_2 &&
           hypot(spin.along, spin.across) <= MAX_TUNED_SPIN;
}

static void note_for_asymmetry(Angles *angles, Tuning *t) {
    const double half_step = 5e-4; /* of LAL's finite difference */
    const double transition = ASYMMETRY_TRANSITION * t->source->lal.ringdown_frequency;
    angles->transition_alpha = direction_at(t, transition).alpha;
    angles->transition_alpha_slope = (direction_at(t, transition + half_step).alpha -
                                      direction_at(t, transition - half_step).alpha) /
                                     (2 * half_step);
    angles->single_spin_offset = NAN;
    if (t->form.single_spin) {
        double ignored = 0;
        Get_alphaepsilon_atfref(&angles->single_spin_offset, &ignored, 2, &t->form.precession,
                                t->form.binary);
    }
}

static bool tabulate(Angles *angles, Tuning *t) {
    const Source *source = t->source;
    if ((is_tuned(source) && !map_frequencies(angles, t)) ||
        !angles_tabulate(angles, source, evaluate_angles, t)) {
        return false;
    }
    angles_integrate_epsilon(angles, -1);
    if (source_in_plane_spin(source) >= LEAST_SPIN_TO_MOVE_J) {
        angles->j_polar = direction_at(t, source->reference_frequency).beta;
    }
    note_for_asymmetry(angles, t);
    return true;
}

bool angles_tuned(Angles *angles, Source *source, LALDict *dictionary) {
    Tuning t = {.source = source, .dictionary = dictionary};
    if (source->reference_frequency > source->highest_frequency ||
        !closed_form_prepare(&t.form, angles, source, dictionary)) {
        return false;
    }
    int status = XLAL_FAILURE;
    /* It passes the roots of a cubic through a static array. */
#pragma omp critical(lal_static_state)
    status =
        IMRPhenomX_PNR_PopulateStructs(&t.single_binary, &t.single_precession, &t.alpha_fit,
                                       &t.beta_fit, t.form.binary, &t.form.precession, dictionary);
    const bool done = status == XLAL_SUCCESS && tabulate(angles, &t);
    IMRPhenomX_PNR_FreeStructs(&t.single_binary, &t.single_precession, &t.alpha_fit, &t.beta_fit);
    return done;
}
