#include "analysis/coordinate_prior.h"

#include <glib.h>
#include <math.h>

/* The ranges leave out this share at each end of the prior, which may be unbounded. */
static const double MASS_TAILS[2] = {1e-6, 1e-3};
/* Constraints are probed at so many points, and the ranges end this share beyond the last allowed.
 */
enum { PROBES = 8192 };
static const double PROBE_MARGIN = 0.01;

static const Distribution *distribution_of(const Coordinates *coordinates, int slot) {
    g_assert(slot >= 0);
    return prior_distribution(coordinates->prior, coordinates->free[slot]);
}

static double density_of(const Coordinates *coordinates, int slot, const Point *point) {
    return distribution_density(distribution_of(coordinates, slot),
                                point->value[coordinates->free[slot]]);
}

static int mass_count(const Coordinates *coordinates) {
    return (coordinates->mass_slots[0] >= 0) + (coordinates->mass_slots[1] >= 0);
}

void coordinates_draw(const Coordinates *coordinates, const Position *masses, Random *random,
                      Position *position) {
    Point point = coordinates->fixed;
    for (int i = 0; i < coordinates->dimension; i++) {
        point.value[coordinates->free[i]] =
            distribution_quantile(distribution_of(coordinates, i), random_uniform(random));
    }
    if (masses) {
        coordinates_unpack_masses(coordinates, masses, &point);
    }
    coordinates_pack(coordinates, &point, position);
}

double coordinates_log_prior(const Coordinates *coordinates, const Position *position) {
    Point point;
    double density = coordinates_unpack(coordinates, position, &point);
    for (int i = 0; i < coordinates->dimension && density > 0; i++) {
        density *= density_of(coordinates, i, &point);
    }
    if (!(density > 0)) {
        return -INFINITY;
    }
    const Parameters parameters = parameters_from_point(&point, NAN);
    return prior_allows(coordinates->prior, &parameters) ? log(density) : -INFINITY;
}

double coordinates_mass_density(const Coordinates *coordinates, const Position *position) {
    Point point;
    double density = coordinates_unpack_masses(coordinates, position, &point);
    for (int i = 0; i < mass_count(coordinates); i++) {
        density *= density_of(coordinates, coordinates->mass_slots[i], &point);
    }
    return density;
}

static MassRanges unconstrained_ranges(const Coordinates *coordinates) {
    const int *slots = coordinates->mass_slots;
    MassRanges ranges = {mass_count(coordinates), {INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (int i = 0; i < ranges.count; i++) {
        for (unsigned corner = 0; corner < 4; corner++) {
            Point point = coordinates->fixed;
            for (int j = 0; j < ranges.count; j++) {
                const bool upper = corner >> (unsigned)j & 1U;
                point.value[coordinates->free[slots[j]]] =
                    distribution_quantile(distribution_of(coordinates, slots[j]),
                                          upper ? 1 - MASS_TAILS[i] : MASS_TAILS[i]);
            }
            Position position;
            coordinates_pack(coordinates, &point, &position);
            ranges.lowest[i] = fmin(ranges.lowest[i], position.at[slots[i]]);
            ranges.highest[i] = fmax(ranges.highest[i], position.at[slots[i]]);
        }
    }
    return ranges;
}

MassRanges coordinates_mass_ranges(const Coordinates *coordinates, Random random) {
    const MassRanges whole = unconstrained_ranges(coordinates);
    double lowest[2] = {1, 1};
    double highest[2] = {0, 0};
    for (int probe = 0; probe < PROBES; probe++) {
        const double shares[2] = {(probe + 0.5) / PROBES, random_uniform(&random)};
        Position masses = {0};
        for (int i = 0; i < whole.count; i++) {
            masses.at[coordinates->mass_slots[i]] = mass_range_at(&whole, i, shares[i]);
        }
        Position position = {0};
        coordinates_draw(coordinates, &masses, &random, &position);
        for (int i = 0; i < 2 && isfinite(coordinates_log_prior(coordinates, &position)); i++) {
            lowest[i] = fmin(lowest[i], shares[i]);
            highest[i] = fmax(highest[i], shares[i]);
        }
    }
    MassRanges ranges = whole;
    for (int i = 0; i < whole.count && lowest[i] <= highest[i]; i++) {
        ranges.lowest[i] = mass_range_at(&whole, i, fmax(0, lowest[i] - PROBE_MARGIN));
        ranges.highest[i] = mass_range_at(&whole, i, fmin(1, highest[i] + PROBE_MARGIN));
    }
    return ranges;
}
