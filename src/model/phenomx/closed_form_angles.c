#include "model/phenomx/closed_form_angles.h"

#include <lal/LALConstants.h>
#include <lal/XLALError.h>
#include <math.h>

static double single_spin_alpha(ClosedForm *form, double v) {
    return IMRPhenomX_PN_Euler_alpha_NNLO(&form->precession, v * v * v, v * v, v, 3 * log(v));
}

static LalAngles angles_at(ClosedForm *form, double v) {
    if (!form->single_spin) {
        return IMRPhenomX_Return_phi_zeta_costhetaL_MSA(v, form->binary, &form->precession);
    }
    double cosine = 0;
    double sine = 0;
    IMRPhenomXWignerdCoefficients(&cosine, &sine, v, form->binary, &form->precession);
    return (LalAngles){
        single_spin_alpha(form, v),
        IMRPhenomX_PN_Euler_epsilon_NNLO(&form->precession, v * v * v, v * v, v, 3 * log(v)),
        1 - 2 * sine * sine};
}

static double evaluate_angles(double frequency, const double *guess, double *values,
                              void *context) {
    const LalAngles angles = angles_at(context, cbrt(M_PI * frequency));
    values[ANGLE_ALPHA] = angles.alpha;
    values[ANGLE_HAVERSINE] = (1 - angles.cos_beta) / 2;
    values[ANGLE_EPSILON] = angles.epsilon;
    return angles_error(values, guess,
                        angles.cos_beta * (angles.alpha - guess[ANGLE_ALPHA]) -
                            (angles.epsilon - guess[ANGLE_EPSILON]));
}

bool closed_form_prepare(ClosedForm *form, Angles *angles, Source *source, LALDict *dictionary) {
    const Binary *b = &source->binary;
    form->binary = &source->lal;
    if (IMRPhenomXGetAndSetPrecessionVariables(
            form->binary, &form->precession, b->mass_1_msun * LAL_MSUN_SI,
            b->mass_2_msun * LAL_MSUN_SI, b->spin_1[0], b->spin_1[1], b->spin_1[2], b->spin_2[0],
            b->spin_2[1], b->spin_2[2], dictionary, 0) != XLAL_SUCCESS) {
        return false;
    }
    /* LAL zeroes the single-spin series unless it has chosen it. */
    form->single_spin = fabs(single_spin_alpha(form, 0.1) - single_spin_alpha(form, 0.2)) > 0;
    angles_aim(angles, source, form->single_spin ? MOMENTUM_STANDARD : MOMENTUM_MSA);
    return true;
}

bool angles_in_closed_form(Angles *angles, Source *source, LALDict *dictionary) {
    ClosedForm form;
    return closed_form_prepare(&form, angles, source, dictionary) &&
           angles_tabulate(angles, source, evaluate_angles, &form);
}
