#include "analysis/coordinates.h"

#include <glib.h>
#include <lal/LALConstants.h>
#include <math.h>

#include "base/angle.h"

/* Detectors see the precession best at about this frequency, or this speed for heavy binaries. */
static const double SWEET_SPOT_HZ = 60;
static const double SWEET_SPOT_SPEED = 0.4;

static bool is_polar_angle(Quantity quantity) {
    return quantity == TILT_1 || quantity == TILT_2 || quantity == THETA_JN;
}

/* A binary's masses and spins, as the better coordinates need them. */
typedef struct {
    double total_mass, share_1, share_2;
    double aligned[2], in_plane[2];
} Orbit;

static void set_masses(Orbit *orbit, double total_mass, double mass_ratio) {
    orbit->total_mass = total_mass;
    orbit->share_1 = 1 / (1 + mass_ratio);
    orbit->share_2 = 1 - orbit->share_1;
}

/* The angle through which L turns about J on the way to the sweet spot, at leading order
 * (Apostolatos et al. 1994, equation 45). The data fix phi_jl plus this, not phi_jl. */
static double precession_ahead(const Coordinates *coordinates, const Orbit *orbit) {
    const double eta = orbit->share_1 * orbit->share_2;
    const double spin = orbit->share_1 * orbit->share_1 * orbit->aligned[0] +
                        orbit->share_2 * orbit->share_2 * orbit->aligned[1];
    const double speed_per_hz = cbrt(M_PI * LAL_MTSUN_SI * orbit->total_mass);
    const double from = 1 / (speed_per_hz * cbrt(coordinates->reference_frequency_hz));
    const double to = 1 / MIN(SWEET_SPOT_SPEED, speed_per_hz * cbrt(SWEET_SPOT_HZ));
    return 5.0 / 32 * (2 + 1.5 * MIN(orbit->share_2 / orbit->share_1, 1)) *
           ((from * from * from - to * to * to) / 3 + spin / eta * (from * from - to * to) / 2);
}

void coordinates_pack(const Coordinates *coordinates, const Point *point, Position *position) {
    double *at = position->at;
    for (int i = 0; i < coordinates->dimension; i++) {
        const Quantity quantity = coordinates->free[i];
        at[i] = is_polar_angle(quantity) ? cos(point->value[quantity]) : point->value[quantity];
        at[i] -= quantity == GEOCENT_TIME ? coordinates->fixed.value[GEOCENT_TIME] : 0;
    }
    const Parameters p = parameters_from_point(point, NAN);
    Orbit orbit = {.aligned = {p.a_1 * cos(p.tilt_1), p.a_2 * cos(p.tilt_2)},
                   .in_plane = {p.a_1 * sin(p.tilt_1), p.a_2 * sin(p.tilt_2)}};
    set_masses(&orbit, p.mass_1 + p.mass_2, p.mass_2 / p.mass_1);
    if (coordinates->mass_slots[1] >= 0) {
        at[coordinates->mass_slots[0]] = log(quantity_value(CHIRP_MASS, &p));
        at[coordinates->mass_slots[1]] = log(p.mass_2 / p.mass_1);
    }
    if (coordinates->aligned_spin_slots[1] >= 0) {
        at[coordinates->aligned_spin_slots[0]] =
            orbit.share_1 * orbit.aligned[0] + orbit.share_2 * orbit.aligned[1];
        at[coordinates->aligned_spin_slots[1]] = orbit.aligned[0] - orbit.aligned[1];
    }
    for (int body = 0; body < 2 && coordinates->in_plane_spin_slots[1] >= 0; body++) {
        at[coordinates->in_plane_spin_slots[body]] = sqrt(orbit.in_plane[body]);
    }
    if (coordinates->follows_precession) {
        at[coordinates->slot[PHI_JL]] += precession_ahead(coordinates, &orbit);
    }
    for (int i = 0; i < coordinates->dimension; i++) {
        at[i] =
            coordinates->period[i] > 0 ? angle_wrapped(at[i], 0, coordinates->period[i]) : at[i];
    }
}

static void set_if_free(const Coordinates *coordinates, Quantity quantity, double value,
                        Point *point) {
    if (coordinates->slot[quantity] >= 0) {
        point->value[quantity] = value;
    }
}

/* The unpack functions return the Jacobian of the quantities over the coordinates. */
static double unpack_masses(const Coordinates *coordinates, const double *at, Orbit *orbit,
                            Point *point) {
    const double chirp_mass = exp(at[coordinates->mass_slots[0]]);
    const double ratio = exp(at[coordinates->mass_slots[1]]);
    const double eta = ratio / ((1 + ratio) * (1 + ratio));
    set_masses(orbit, chirp_mass * pow(eta, -0.6), ratio);
    set_if_free(coordinates, CHIRP_MASS, chirp_mass, point);
    set_if_free(coordinates, MASS_RATIO, ratio, point);
    set_if_free(coordinates, TOTAL_MASS, orbit->total_mass, point);
    set_if_free(coordinates, MASS_1, orbit->total_mass * orbit->share_1, point);
    set_if_free(coordinates, MASS_2, orbit->total_mass * orbit->share_2, point);
    set_if_free(coordinates, SYMMETRIC_MASS_RATIO, eta, point);
    return point->value[coordinates->free[coordinates->mass_slots[0]]] *
           point->value[coordinates->free[coordinates->mass_slots[1]]] *
           (coordinates->slot[SYMMETRIC_MASS_RATIO] >= 0 ? (1 - ratio) / (1 + ratio) : 1);
}

static void read_spins(const Coordinates *coordinates, const double *at, Orbit *orbit) {
    const double chi_eff = at[coordinates->aligned_spin_slots[0]];
    const double difference = at[coordinates->aligned_spin_slots[1]];
    orbit->aligned[0] = chi_eff + orbit->share_2 * difference;
    orbit->aligned[1] = chi_eff - orbit->share_1 * difference;
    for (int body = 0; body < 2 && coordinates->in_plane_spin_slots[1] >= 0; body++) {
        const double root = at[coordinates->in_plane_spin_slots[body]];
        orbit->in_plane[body] = root * fabs(root);
    }
}

/* The square root of an in-plane spin tames the cusp that the usual prior has at zero spin. */
static double unpack_spins(const Coordinates *coordinates, const double *at, Orbit *orbit,
                           Point *point) {
    read_spins(coordinates, at, orbit);
    double jacobian = 1;
    for (int body = 0; body < 2; body++) {
        const double aligned = orbit->aligned[body];
        const double in_plane = orbit->in_plane[body];
        set_if_free(coordinates, CHI_1 + body, aligned, point);
        if (coordinates->in_plane_spin_slots[1] >= 0) {
            const double size = point->value[A_1 + body] =
                sqrt(aligned * aligned + in_plane * in_plane);
            const bool in_angle = coordinates->slot[TILT_1 + body] >= 0;
            point->value[(in_angle ? TILT_1 : COS_TILT_1) + body] =
                in_angle ? acos(aligned / size) : aligned / size;
            jacobian *= 2 * sqrt(in_plane) / size * (in_angle ? 1 : in_plane / size);
        }
    }
    return jacobian;
}

double coordinates_unpack_masses(const Coordinates *coordinates, const Position *position,
                                 Point *point) {
    if (coordinates->mass_slots[1] < 0) {
        const int slot = coordinates->mass_slots[0];
        point->value[coordinates->free[slot]] = position->at[slot];
        return 1;
    }
    Orbit orbit;
    return unpack_masses(coordinates, position->at, &orbit, point);
}

double coordinates_unpack(const Coordinates *coordinates, const Position *position, Point *point) {
    const double *at = position->at;
    *point = coordinates->fixed;
    double jacobian = 1;
    for (int i = 0; i < coordinates->dimension; i++) {
        const Quantity quantity = coordinates->free[i];
        if (is_polar_angle(quantity) &&
            (quantity == THETA_JN || coordinates->in_plane_spin_slots[1] < 0)) {
            point->value[quantity] = fabs(at[i]) < 1 ? acos(at[i]) : NAN;
            jacobian /= sqrt(1 - at[i] * at[i]);
        } else {
            point->value[quantity] =
                at[i] + (quantity == GEOCENT_TIME ? point->value[quantity] : 0);
        }
    }
    Orbit orbit = {0};
    if (coordinates->mass_slots[1] >= 0) {
        jacobian *= unpack_masses(coordinates, at, &orbit, point);
    }
    if (coordinates->aligned_spin_slots[1] >= 0) {
        jacobian *= unpack_spins(coordinates, at, &orbit, point);
    }
    if (coordinates->follows_precession) {
        point->value[PHI_JL] -= precession_ahead(coordinates, &orbit);
    }
    for (int i = 0; i < coordinates->dimension; i++) {
        if (coordinates->period[i] > 0) {
            double *angle = &point->value[coordinates->free[i]];
            const Distribution *prior =
                prior_distribution(coordinates->prior, coordinates->free[i]);
            *angle = angle_wrapped(*angle, distribution_minimum(prior), coordinates->period[i]);
        }
    }
    return jacobian;
}

Parameters coordinates_binary(const Coordinates *coordinates, const Position *position) {
    Point point;
    coordinates_unpack(coordinates, position, &point);
    Parameters binary = parameters_from_point(&point, coordinates->reference_frequency_hz);
    binary.geocent_time -= prior_time_delay_s(coordinates->prior, &binary);
    return binary;
}

enum { PRECESSION_HINTS = 10 };

int coordinates_hint_count(const Coordinates *coordinates) {
    const bool hinted = coordinates->follows_precession && coordinates->slot[PHI_12] >= 0 &&
                        MAX(coordinates->slot[THETA_JN], coordinates->slot[COS_THETA_JN]) >= 0;
    return hinted ? PRECESSION_HINTS : 0;
}

void coordinates_hints(const Coordinates *coordinates, const Position *position, float *hints) {
    const double *at = position->at;
    Orbit orbit = {0};
    set_masses(&orbit, NAN, expf((float)at[coordinates->mass_slots[1]]));
    read_spins(coordinates, at, &orbit);
    const float phi_12 = (float)at[coordinates->slot[PHI_12]];
    const float phi_jl = (float)at[coordinates->slot[PHI_JL]];
    const float cos_theta =
        (float)at[MAX(coordinates->slot[THETA_JN], coordinates->slot[COS_THETA_JN])];
    const float sin_theta = sqrtf(larger(0, 1 - cos_theta * cos_theta));
    hints[0] = (float)orbit.in_plane[1] * cosf(phi_12);
    hints[1] = (float)orbit.in_plane[1] * sinf(phi_12);
    const float weight_2 = (float)(orbit.share_2 * orbit.share_2);
    const float along =
        (float)(orbit.share_1 * orbit.share_1 * orbit.in_plane[0]) + weight_2 * hints[0];
    const float across = weight_2 * hints[1];
    const float chi_perp = hints[2] = sqrtf(along * along + across * across);
    hints[3] = (float)orbit.in_plane[0];
    hints[4] = sin_theta * cosf(phi_jl);
    hints[5] = sin_theta * sinf(phi_jl);
    hints[6] = chi_perp * hints[4];
    hints[7] = chi_perp * hints[5];
    hints[8] = sin_theta;
    hints[9] = (float)orbit.aligned[0];
}

static void choose_better_coordinates(Coordinates *made) {
    const int *slot = made->slot;
    for (int i = 0, found = 0; i < made->dimension; i++) {
        if (quantity_info(made->free[i])->part == PART_MASSES) {
            made->mass_slots[found++] = i;
        }
    }
    const int tilts[2] = {MAX(slot[TILT_1], slot[COS_TILT_1]), MAX(slot[TILT_2], slot[COS_TILT_2])};
    const bool precessing = slot[A_1] >= 0 && slot[A_2] >= 0 && tilts[0] >= 0 && tilts[1] >= 0;
    if (made->mass_slots[1] < 0 || !(precessing || (slot[CHI_1] >= 0 && slot[CHI_2] >= 0))) {
        return;
    }
    for (int body = 0; body < 2; body++) {
        made->aligned_spin_slots[body] = precessing ? tilts[body] : slot[CHI_1 + body];
        made->in_plane_spin_slots[body] = precessing ? slot[A_1 + body] : -1;
    }
    made->follows_precession = precessing && slot[PHI_JL] >= 0 && made->period[slot[PHI_JL]] > 0;
}

Coordinates coordinates_from(const ExtrinsicPrior *extrinsic, double reference_frequency_hz) {
    Coordinates made = {.prior = extrinsic->prior,
                        .reference_frequency_hz = reference_frequency_hz,
                        .fixed = point_unknown(),
                        .mass_slots = {-1, -1},
                        .aligned_spin_slots = {-1, -1},
                        .in_plane_spin_slots = {-1, -1}};
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
        const Distribution *distribution = prior_distribution(made.prior, quantity);
        made.slot[quantity] = -1;
        if (!distribution) {
            continue;
        }
        /* Of a free quantity only the time's stays in use, as its coordinate's origin. */
        made.fixed.value[quantity] = distribution_quantile(distribution, 0.5);
        if (quantity_info(quantity)->part > PART_INCLINATION && !extrinsic->given[quantity]) {
            made.fixed.value[quantity] = 0;
        } else if (!distribution_is_fixed(distribution)) {
            const double range =
                distribution_maximum(distribution) - distribution_minimum(distribution);
            const double period = quantity_info(quantity)->period;
            /* A prior may give 2 pi to a few digits only. */
            made.period[made.dimension] = fabs(range - period) < 1e-3 * period ? range : 0;
            made.slot[quantity] = made.dimension;
            made.free[made.dimension++] = quantity;
        }
    }
    choose_better_coordinates(&made);
    return made;
}
