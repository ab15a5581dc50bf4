#include "accuracy/grid.h"

#include <math.h>

#include "base/vector3.h"

enum { RINGS = 10, ARCS = 24, MASS_RATIOS = 5, TOTAL_MASSES = 3 };
enum { ALIGNED_RATIO_STEPS = 7, ALIGNED_SPIN_STEPS = 16 };
enum { TRAINING_STREAM, VERIFICATION_STREAM };

GridSettings grid_defaults(bool aligned) {
    return (GridSettings){.aligned = aligned,
                          .parallel = FIT_CHI_PAR,
                          .least_mass_ratio = aligned ? 0.125 : 0.25,
                          .greatest_spin = 0.8,
                          .least_mass_msun = aligned ? 90 : 75,
                          .greatest_mass_msun = aligned ? 90 : 150,
                          .density = 1};
}

static double between(double least, double greatest, double share) {
    return (least * (1 - share)) + (greatest * share);
}

static void add_point(GArray *points, const GridSettings *settings, double mass_share, double q,
                      const Vector3 spins[2]) {
    const double mass =
        between(settings->least_mass_msun, settings->greatest_mass_msun, mass_share);
    const double phi_12 = atan2(spins[1].y, spins[1].x) - atan2(spins[0].y, spins[0].x);
    const Parameters point = {
        .mass_1 = mass / (1 + q),
        .mass_2 = mass * q / (1 + q),
        .a_1 = fmin(vector3_length(spins[0]), settings->greatest_spin),
        .a_2 = fmin(vector3_length(spins[1]), settings->greatest_spin),
        .tilt_1 = atan2(hypot(spins[0].x, spins[0].y), spins[0].z),
        .tilt_2 = atan2(hypot(spins[1].x, spins[1].y), spins[1].z),
        .phi_12 = phi_12 < 0 ? phi_12 + 2 * M_PI : phi_12,
        .theta_jn = M_PI / 3,
    };
    g_array_append_val(points, point);
}

/* Each share is that of the way along a coordinate. */
static void add_aligned_point(GArray *points, const GridSettings *settings, double mass_share,
                              const double shares[3]) {
    const double spin = settings->greatest_spin;
    const Vector3 spins[] = {{0, 0, between(-spin, spin, shares[1])},
                             {0, 0, between(-spin, spin, shares[2])}};
    add_point(points, settings, mass_share, between(settings->least_mass_ratio, 1, shares[0]),
              spins);
}

/* The paper's steps are even in eta. */
static double mass_ratio_at(const GridSettings *settings, double share) {
    const double least = settings->least_mass_ratio;
    const double imbalance = (1 - least) / (1 + least) * sqrt(1 - share); /* sqrt(1 - 4 eta) */
    return (1 - imbalance) / (1 + imbalance);
}

/* The (chi_perp, 0, y) of two unit spins that are parallel: equation 13, for spins of one. */
static Vector3 semi_axes(const GridSettings *settings, double q) {
    const double across = (1 + q * q) / ((1 + q) * (1 + q));
    return (Vector3){across, 0, settings->parallel == FIT_CHI_PAR ? across : 1};
}

/* The spin which, given to both bodies, lands on the point (X, Y) of equation 18. */
static Vector3 common_spin(const GridSettings *settings, double q, double radius, double angle) {
    const Vector3 outermost = semi_axes(settings, settings->least_mass_ratio);
    const Vector3 own = semi_axes(settings, q);
    const Vector3 direction = {outermost.x / own.x * cos(angle), 0,
                               outermost.z / own.z * sin(angle)};
    return vector3_scale(radius * settings->greatest_spin, direction);
}

static bool is_allowed(const GridSettings *settings, Vector3 spin) {
    return vector3_length(spin) <= settings->greatest_spin * (1 + 1e-14);
}

/* Equation 17 is linear in the spins, so the first follows exactly from the second. The second is
 * drawn at random, and pulled towards the common spin until the first is allowed. */
static void solve_spins(const GridSettings *settings, double q, Vector3 common, Random *random,
                        Vector3 spins[2]) {
    const double weight_along = settings->parallel == FIT_CHI_PAR ? q * q : q;
    for (int percent = 100; percent >= 0; percent--) {
        double direction[3];
        for (int i = 0; i < 3; i++) {
            direction[i] = random_normal(random);
        }
        const Vector3 along = vector3_load(direction);
        const double scale =
            settings->greatest_spin * random_uniform(random) / vector3_length(along);
        const Vector3 change =
            vector3_scale(percent / 100.0, vector3_mix(scale, along, -1, common));
        spins[1] = vector3_mix(1, common, 1, change);
        spins[0] = (Vector3){common.x - q * q * change.x, -q * q * change.y,
                             common.z - weight_along * change.z};
        if (is_allowed(settings, spins[0])) {
            return;
        }
    }
}

/* Equal masses do not reach the outer rings, so a point takes its turn among the mass ratios that
 * do reach it. */
static double mass_ratio_for(const GridSettings *settings, double radius, double angle, int turn) {
    double reaching[MASS_RATIOS] = {settings->least_mass_ratio};
    int count = 1;
    for (int j = 1; j < MASS_RATIOS; j++) {
        reaching[count] = mass_ratio_at(settings, j / (MASS_RATIOS - 1.0));
        count += is_allowed(settings, common_spin(settings, reaching[count], radius, angle));
    }
    return reaching[turn % count];
}

static int mass_count(const GridSettings *settings) {
    return settings->greatest_mass_msun > settings->least_mass_msun ? TOTAL_MASSES : 1;
}

static void add_elliptical_grid(GArray *points, const GridSettings *settings) {
    const int rings = RINGS * settings->density;
    const int arcs = ARCS * settings->density;
    Random random = random_branch(settings->random, TRAINING_STREAM);
    for (int r = 1; r <= rings; r++) {
        for (int s = 0; s <= arcs; s++) {
            const double radius = (double)r / rings;
            const double angle = M_PI * s / arcs - M_PI_2;
            const double q = mass_ratio_for(settings, radius, angle, 2 * r + s);
            Vector3 spins[2];
            solve_spins(settings, q, common_spin(settings, q, radius, angle), &random, spins);
            for (int k = 0; k < mass_count(settings); k++) {
                add_point(points, settings, k / (TOTAL_MASSES - 1.0), q, spins);
            }
        }
    }
}

static void add_aligned_grid(GArray *points, const GridSettings *settings) {
    const int ratio_steps = ALIGNED_RATIO_STEPS * settings->density;
    const int spin_steps = ALIGNED_SPIN_STEPS * settings->density;
    for (int i = 0; i <= ratio_steps; i++) {
        for (int j = 0; j <= spin_steps; j++) {
            for (int k = 0; k <= spin_steps; k++) {
                const double shares[] = {(double)i / ratio_steps, (double)j / spin_steps,
                                         (double)k / spin_steps};
                for (int m = 0; m < mass_count(settings); m++) {
                    add_aligned_point(points, settings, m / (TOTAL_MASSES - 1.0), shares);
                }
            }
        }
    }
}

GArray *grid_training(const GridSettings *settings) {
    GArray *points = g_array_new(FALSE, FALSE, sizeof(Parameters));
    (settings->aligned ? add_aligned_grid : add_elliptical_grid)(points, settings);
    return points;
}

GArray *grid_verification(const GridSettings *settings, int count) {
    GArray *points = g_array_new(FALSE, FALSE, sizeof(Parameters));
    Random random = random_branch(settings->random, VERIFICATION_STREAM);
    while ((int)points->len < count) {
        double shares[4];
        for (int i = 0; i < 4; i++) {
            shares[i] = random_uniform(&random);
        }
        if (settings->aligned) {
            add_aligned_point(points, settings, shares[3], shares);
            continue;
        }
        /* Even over the area of the half ellipse. */
        const double q = mass_ratio_at(settings, shares[0]);
        const Vector3 common = common_spin(settings, q, sqrt(shares[1]), M_PI * (shares[2] - 0.5));
        if (is_allowed(settings, common)) {
            Vector3 spins[2];
            solve_spins(settings, q, common, &random, spins);
            add_point(points, settings, shares[3], q, spins);
        }
    }
    return points;
}
