#include "model/simulation/parameters.h"

#include <glib.h>
#include <string.h>

#include "model/simulation/simulation.h"

/* Any that is not special will do, where only the binary matters. */
static const double CHOSEN_INCLINATION = M_PI / 3;

static bool read_total_mass(const ModelSettings *settings, const Point *given,
                            double *total_mass_msun, ChorusError *error) {
    const double simulated = simulation_mass_ratio(settings->simulation);
    Parameters masses = parameters_from_point(given, 0);
    if (isnan(masses.mass_1 + masses.mass_2)) {
        Point with_ratio = *given;
        with_ratio.value[MASS_RATIO] = simulated;
        masses = parameters_from_point(&with_ratio, 0);
    }
    *total_mass_msun = masses.mass_1 + masses.mass_2;
    if (!(*total_mass_msun > 0)) {
        return bad_input(error, "a simulation needs total_mass, or another mass, to scale it");
    }
    const double ratio = masses.mass_2 / masses.mass_1;
    return fabs(ratio / simulated - 1) <= MASS_RATIO_TOLERANCE ||
           bad_input(error,
                     "the mass ratio is %.5g, but that of %s is %.5g, and they may differ by %g%%. "
                     "total_mass alone is enough",
                     ratio, settings->simulation->name, simulated, 100 * MASS_RATIO_TOLERANCE);
}

static Parameters seen_from(const Binary *binary, View view, double reference_frequency_hz) {
    Point point = point_unknown();
    point.value[MASS_1] = binary->mass_1_msun;
    point.value[MASS_2] = binary->mass_2_msun;
    memcpy(&point.value[SPIN_1X], binary->spin_1, sizeof binary->spin_1);
    memcpy(&point.value[SPIN_2X], binary->spin_2, sizeof binary->spin_2);
    point.value[IOTA] = view.iota;
    point.value[PHASE] = view.phi_ref;
    return parameters_from_point(&point, reference_frequency_hz);
}

/* With the spins fixed in the source frame, theta_jn and phi_jl fix the phase as well as iota. */
static View view_from_both_angles(const Binary *binary, double theta_jn, double phi_jl,
                                  double reference_frequency_hz) {
    Parameters parameters =
        seen_from(binary, (View){CHOSEN_INCLINATION, 0}, reference_frequency_hz);
    parameters.theta_jn = theta_jn;
    parameters.phi_jl = phi_jl;
    Binary turned;
    View view;
    binary_from_parameters(&parameters, reference_frequency_hz, &turned, &view);
    const double turn = carg(spin_in_plane(&turned) * conj(spin_in_plane(binary)));
    view.phi_ref = turn < 0 ? turn + 2 * M_PI : turn;
    return view;
}

/* At one phase, cos theta_jn = a cos iota + b sin iota. NaN if no iota gives that. */
static double inclination_at_phase(const Binary *binary, double theta_jn, double phase,
                                   double reference_frequency_hz) {
    const double a = cos(seen_from(binary, (View){0, phase}, reference_frequency_hz).theta_jn);
    const double b = cos(seen_from(binary, (View){M_PI_2, phase}, reference_frequency_hz).theta_jn);
    const double rounding = 1e-6;
    const double cosine = cos(theta_jn) / hypot(a, b);
    const double offset = fabs(cosine) < 1 + rounding ? acos(CLAMP(cosine, -1, 1)) : NAN;
    for (int sign = 1; sign >= -1; sign -= 2) {
        const double iota = remainder(atan2(b, a) + sign * offset - M_PI_2, 2 * M_PI) + M_PI_2;
        if (iota > -rounding && iota < M_PI + rounding) {
            return CLAMP(iota, 0, M_PI);
        }
    }
    return NAN;
}

static bool choose_view(const Binary *binary, const double *given, Part last_needed,
                        double reference_frequency_hz, View *view, ChorusError *error) {
    if (last_needed < PART_INCLINATION) {
        *view = (View){CHOSEN_INCLINATION, 0};
        return true;
    }
    *view = (View){given[IOTA], given[PHASE]};
    const double theta_jn = isnan(given[THETA_JN]) ? acos(given[COS_THETA_JN]) : given[THETA_JN];
    if (!isnan(theta_jn + given[PHI_JL])) {
        const View implied =
            view_from_both_angles(binary, theta_jn, given[PHI_JL], reference_frequency_hz);
        view->iota = isnan(view->iota) ? implied.iota : view->iota;
        if (isnan(view->phi_ref) && cabs(spin_in_plane(binary)) > SPIN_TOLERANCE) {
            view->phi_ref = implied.phi_ref;
        }
    }
    if (isnan(view->phi_ref) && last_needed < PART_VIEW) {
        view->phi_ref = 0;
    }
    if (isnan(view->phi_ref) || (isnan(view->iota) && isnan(theta_jn))) {
        return bad_input(error, "a simulation needs phase, and iota or theta_jn");
    }
    if (isnan(view->iota)) {
        view->iota = inclination_at_phase(binary, theta_jn, view->phi_ref, reference_frequency_hz);
    }
    return !isnan(view->iota) ||
           bad_input(error, "at phase %g no observer of the simulation has theta_jn %g: give iota",
                     view->phi_ref, theta_jn);
}

/* How far a spin, or the observer, moves for a unit change in a quantity. Zero for one that says
 * nothing about them. */
static double leverage(Quantity quantity, const double *truth) {
    switch (quantity) {
    case TILT_1:
    case COS_TILT_1:
        return truth[A_1];
    case TILT_2:
    case COS_TILT_2:
        return truth[A_2];
    case PHI_12:
        return fmin(truth[CHI_1_IN_PLANE], truth[CHI_2_IN_PLANE]);
    case PHI_JL:
        return hypot(truth[SPIN_1X] + pow(truth[MASS_RATIO], 2) * truth[SPIN_2X],
                     truth[SPIN_1Y] + pow(truth[MASS_RATIO], 2) * truth[SPIN_2Y]) *
               sin(truth[THETA_JN]);
    case MASS_RATIO:
        return SPIN_TOLERANCE / (MASS_RATIO_TOLERANCE * truth[MASS_RATIO]);
    case SYMMETRIC_MASS_RATIO:
        return SPIN_TOLERANCE / (MASS_RATIO_TOLERANCE * truth[SYMMETRIC_MASS_RATIO]);
    default:
        return quantity_info(quantity)->part > PART_MASSES &&
               quantity_info(quantity)->part < PART_PLACE;
    }
}

static bool check_agreement(const ModelSettings *settings, const double *given, const double *truth,
                            Part last_needed, ChorusError *error) {
    /* phi_jl comes last: it is wrong whenever a spin is. */
    for (int i = 0; i < QUANTITY_COUNT; i++) {
        const Quantity quantity = i == QUANTITY_COUNT - 1 ? PHI_JL : i + (i >= PHI_JL);
        const QuantityInfo *info = quantity_info(quantity);
        const bool is_of_view = quantity == PHI_JL || quantity == PHASE || quantity == IOTA ||
                                quantity == THETA_JN || quantity == COS_THETA_JN;
        double difference = given[quantity] - truth[quantity];
        difference = info->period > 0 ? remainder(difference, info->period) : difference;
        if ((!is_of_view || last_needed >= PART_INCLINATION) &&
            fabs(difference) * leverage(quantity, truth) > SPIN_TOLERANCE) {
            return bad_input(error, "%s is %.5g, but %s has %.5g%s. Leave it out, or give that",
                             info->name, given[quantity], settings->simulation->name,
                             truth[quantity], is_of_view ? " with the other angles as given" : "");
        }
    }
    return true;
}

bool simulation_parameters(const ModelSettings *settings, const Point *given, Part last_needed,
                           Parameters *parameters, ChorusError *error) {
    const double reference_frequency_hz = settings->reference_frequency_hz;
    double total_mass_msun = 0;
    if (!read_total_mass(settings, given, &total_mass_msun, error) ||
        !simulation_reaches(settings, total_mass_msun, error)) {
        return false;
    }
    const Binary binary = simulation_binary(settings, total_mass_msun);
    View view;
    if (!choose_view(&binary, given->value, last_needed, reference_frequency_hz, &view, error)) {
        return false;
    }
    *parameters = seen_from(&binary, view, reference_frequency_hz);
    parameters->psi = given->value[PSI];
    parameters->ra = given->value[RA];
    parameters->dec = given->value[DEC];
    parameters->luminosity_distance = given->value[LUMINOSITY_DISTANCE];
    parameters->geocent_time = given->value[GEOCENT_TIME];

    Point truth = point_from_parameters(parameters, reference_frequency_hz, NULL);
    memcpy(&truth.value[SPIN_1X], binary.spin_1, sizeof binary.spin_1);
    memcpy(&truth.value[SPIN_2X], binary.spin_2, sizeof binary.spin_2);
    return check_agreement(settings, given->value, truth.value, last_needed, error);
}
