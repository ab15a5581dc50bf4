/* The post-adiabatic inspiral (Nagar and Rettegno, arXiv:1805.03891; Ramos-Buades, section II).
 * While the orbit shrinks slowly, the momenta are functions of the radius. On a grid of radii, the
 * balance of angular momentum gives p_r from dp_phi/dr, and the radial equation gives p_phi from
 * dp_r/dr. Each turn gains an order in the slowness. */
#include <glib.h>
#include <string.h>

#include "model/seobnr/hamiltonian.h"
#include "model/seobnr/orbit.h"
#include "model/seobnr/remnant.h"

enum { ORDERS = 8, CIRCULAR_TURNS = 2, MAX_CIRCULAR_TURNS = 30, INFALL_TURNS = 5 };
enum { TORQUE = SPIN_COLUMNS, RADIAL_SLOPE, VELOCITY };

/* pyseobnr's grid: 20 points to a cycle of precession, between these spacings. */
static const double WIDEST_SPACING = 0.1, FINEST_SPACING = 0.05, POINTS_PER_CYCLE = 20;

/* A shorter inspiral is integrated from its start. */
static const double LOWEST_END_RADIUS = 11, SHORTEST_SPAN = 1;

typedef enum { CIRCULARISE, IMPROVE_P_R, IMPROVE_P_PHI, DESCRIBE } Task;

static Columns columns_of(const Orbit *orbit) {
    return (Columns){orbit->path.count, MAX_ORBIT_NODES, orbit->path.values};
}

static double *scratch_column(const Orbit *orbit, int column) {
    return orbit->scratch + (long)column * MAX_ORBIT_NODES;
}

/* The p_phi of a circular orbit, and its frequency. */
static double circular_p_phi(const Hamiltonian *hamiltonian, const Couplings *couplings, double r,
                             double *frequency) {
    const Potentials potentials = eob_potentials(hamiltonian, couplings, r);
    double p_phi = sqrt(r);
    double before = 0;
    for (int i = 0; i < MAX_CIRCULAR_TURNS && fabs(p_phi - before) > 1e-13 * p_phi; i++) {
        const Motion motion = eob_motion(&potentials, hamiltonian->masses.nu, 0, p_phi);
        before = p_phi;
        p_phi = eob_p_phi_for(&potentials, motion, 0, p_phi, 0);
        *frequency = motion.frequency;
    }
    return p_phi;
}

static double circular_radius(const Hamiltonian *hamiltonian, const Couplings *couplings,
                              double frequency) {
    double r = pow(frequency, -2. / 3);
    double ratio = 0;
    for (int i = 0; i < MAX_CIRCULAR_TURNS && fabs(ratio - 1) > 1e-12; i++) {
        double found = NAN;
        circular_p_phi(hamiltonian, couplings, r, &found);
        ratio = found / frequency;
        r *= cbrt(ratio * ratio); /* by Kepler's law */
    }
    return r;
}

static inline void describe_point(const Potentials *potentials, double nu, Spins spins,
                                  double *point, int stride, double *velocity) {
    const double p_phi = point[ORBIT_P_PHI * stride];
    const Motion motion = eob_motion(potentials, nu, point[ORBIT_P_R * stride], p_phi);
    point[ORBIT_ENERGY * stride] = motion.energy;
    point[ORBIT_FREQUENCY * stride] = motion.frequency;
    point[ORBIT_CIRCULAR_FREQUENCY * stride] = eob_motion(potentials, nu, 0, p_phi).frequency;
    point[ORBIT_CHI_1 * stride] = spins.along_normal[0];
    point[ORBIT_CHI_2 * stride] = spins.along_normal[1];
    *velocity = motion.velocity;
}

/* One point on a circular orbit, with the p_r that keeps it on the sequence of such orbits
 * (Buonanno, Chen and Damour, gr-qc/0508067, equations 4.8, 4.9 and 4.15). */
static void start_adiabatically(Orbit *orbit, Spins spins, double r) {
    const Hamiltonian *hamiltonian = &orbit->hamiltonian;
    const double nu = hamiltonian->masses.nu;
    const Couplings couplings = eob_couplings(hamiltonian->masses, spins);
    const Potentials potentials = eob_potentials(hamiltonian, &couplings, r);
    const double nudge = 1e-4 * r;
    double unused = 0;
    const double slope = (circular_p_phi(hamiltonian, &couplings, r + nudge, &unused) -
                          circular_p_phi(hamiltonian, &couplings, r - nudge, &unused)) /
                         (2 * nudge);
    double point[ORBIT_COLUMNS] = {
        [ORBIT_RADIUS] = r, [ORBIT_P_PHI] = circular_p_phi(hamiltonian, &couplings, r, &unused)};
    eob_multipoles_hold(&orbit->multipoles, spins.along_normal);
    for (int i = 0; i < INFALL_TURNS; i++) {
        describe_point(&potentials, nu, spins, point, 1, &unused);
        const Motion guess = eob_motion(&potentials, nu, point[ORBIT_P_R], point[ORBIT_P_PHI]);
        point[ORBIT_P_R] = eob_p_r_for(&potentials, guess, point[ORBIT_P_R],
                                       eob_torque(&orbit->multipoles, point) / slope);
    }
    orbit->path.count = 1;
    orbit->path.knots[0] = 0;
    for (int column = 0; column < ORBIT_COLUMNS; column++) {
        spline_column(&orbit->path, column)[0] = point[column];
    }
}

static inline void update_point(const Orbit *orbit, Task task, double *point, double *scratch) {
    const int stride = MAX_ORBIT_NODES;
    const Hamiltonian *hamiltonian = &orbit->hamiltonian;
    const double nu = hamiltonian->masses.nu;
    const Spins spins = spins_in(&orbit->precession, scratch, stride, 0);
    const Couplings couplings = eob_couplings(hamiltonian->masses, spins);
    const Potentials potentials =
        eob_potentials(hamiltonian, &couplings, point[ORBIT_RADIUS * stride]);
    const double p_r = point[ORBIT_P_R * stride];
    const double p_phi = point[ORBIT_P_PHI * stride];
    const Motion guess = eob_motion(&potentials, nu, p_r, p_phi);
    if (task == IMPROVE_P_R) {
        const double velocity = -scratch[TORQUE * stride] / scratch[RADIAL_SLOPE * stride];
        point[ORBIT_P_R * stride] = eob_p_r_for(&potentials, guess, p_r, velocity);
    } else if (task == IMPROVE_P_PHI) {
        const double force = -scratch[RADIAL_SLOPE * stride] * guess.velocity -
                             scratch[TORQUE * stride] * p_r / p_phi;
        point[ORBIT_P_PHI * stride] = eob_p_phi_for(&potentials, guess, p_r, p_phi, force);
    } else if (task == CIRCULARISE) {
        point[ORBIT_P_PHI * stride] = eob_p_phi_for(&potentials, guess, 0, p_phi, 0);
    }
    describe_point(&potentials, nu, spins, point, stride, scratch + VELOCITY * stride);
}

static inline void update_points(Orbit *orbit, Task task) {
    double *points = orbit->path.values;
    double *scratch = orbit->scratch;
    const int count = columns_padded_count(columns_of(orbit));
#pragma omp simd
    for (int i = 0; i < count; i++) {
        update_point(orbit, task, points + i, scratch + i);
    }
}

/* Each branch is its own vector loop, with the task known. */
VECTORISED static void sweep(Orbit *orbit, Task task) {
    spline_sample_all(&orbit->precession.spins, columns_padded_count(columns_of(orbit)),
                      spline_column(&orbit->path, ORBIT_FREQUENCY), orbit->scratch,
                      MAX_ORBIT_NODES);
    if (task == CIRCULARISE) {
        update_points(orbit, CIRCULARISE);
    } else if (task == IMPROVE_P_R) {
        update_points(orbit, IMPROVE_P_R);
    } else if (task == IMPROVE_P_PHI) {
        update_points(orbit, IMPROVE_P_PHI);
    } else {
        update_points(orbit, DESCRIBE);
    }
}

/* With respect to -r. */
static void differentiate(Orbit *orbit, int column) {
    Spline view = spline_columns(&orbit->radial, 0, 1);
    view.values = spline_column(&orbit->path, column);
    view.slopes = scratch_column(orbit, RADIAL_SLOPE);
    spline_fit(&view, SPLINE_NOT_A_KNOT);
    columns_pad((Columns){view.count, MAX_ORBIT_NODES, orbit->scratch}, RADIAL_SLOPE);
}

static void lay_grid(Orbit *orbit, int count, double start, double end, double start_frequency) {
    orbit->path.count = orbit->radial.count = count;
    const Columns points = columns_of(orbit);
    for (int i = 0; i < count; i++) {
        const double r = start + (end - start) * i / (count - 1);
        orbit->radial.knots[i] = -r;
        column_of(points, ORBIT_RADIUS)[i] = r;
        column_of(points, ORBIT_P_R)[i] = 0;
        column_of(points, ORBIT_P_PHI)[i] = r / sqrt(r - 3); /* Schwarzschild's */
        column_of(points, ORBIT_FREQUENCY)[i] = start_frequency * start / r * sqrt(start / r);
    }
    for (int column = 0; column < ORBIT_COLUMNS; column++) {
        columns_pad(points, column);
    }
}

/* False if the orders did not converge. */
static bool integrate_time_and_phase(Orbit *orbit) {
    Spline *radial = &orbit->radial;
    for (int i = 0; i < radial->count; i++) {
        const double delay = -1 / scratch_column(orbit, VELOCITY)[i];
        if (!(delay > 0)) {
            return false;
        }
        spline_column(radial, 0)[i] = delay;
        spline_column(radial, 1)[i] = delay * spline_column(&orbit->path, ORBIT_FREQUENCY)[i];
    }
    spline_fit(radial, SPLINE_NOT_A_KNOT);
    spline_integrate(radial, 0, orbit->path.knots);
    spline_integrate(radial, 1, spline_column(&orbit->path, ORBIT_PHASE));
    return true;
}

static bool solve_on_grid(Orbit *orbit) {
    for (int i = 0; i < CIRCULAR_TURNS; i++) {
        sweep(orbit, CIRCULARISE);
    }
    for (int order = 1; order <= ORDERS; order++) {
        eob_torques(&orbit->multipoles, columns_of(orbit), scratch_column(orbit, TORQUE));
        differentiate(orbit, order % 2 ? ORBIT_P_PHI : ORBIT_P_R);
        sweep(orbit, order % 2 ? IMPROVE_P_R : IMPROVE_P_PHI);
    }
    sweep(orbit, DESCRIBE);
    return integrate_time_and_phase(orbit);
}

/* pyseobnr's rule for where the inspiral stops being slow. */
static double end_radius(Masses masses, Spins spins, const Couplings *couplings) {
    const double aligned =
        masses.fraction[0] * spins.along_normal[0] + masses.fraction[1] * spins.along_normal[1];
    const double in_plane = sqrt(fmax(0, couplings->kerr - aligned * aligned));
    const double factor = 2.7 + (aligned - in_plane / 2) * (1 - 4 * masses.nu);
    return fmax(LOWEST_END_RADIUS, factor * eob_isco_radius(masses, spins.along_normal));
}

bool eob_inspiral(Orbit *orbit, double start_frequency, double *end_frequency) {
    const Masses masses = orbit->hamiltonian.masses;
    const Spins spins = eob_spins_at(&orbit->precession, start_frequency);
    const Couplings couplings = eob_couplings(masses, spins);
    const double start = circular_radius(&orbit->hamiltonian, &couplings, start_frequency);
    const double end = end_radius(masses, spins, &couplings);
    const double span = start - end;
    if (!(span / WIDEST_SPACING < MAX_ORBIT_NODES / 2.)) {
        return false;
    }
    if (span > SHORTEST_SPAN) {
        const double wanted = POINTS_PER_CYCLE * orbit->precession.swept_angle / (2 * M_PI);
        const double count = CLAMP(wanted, span / WIDEST_SPACING, span / FINEST_SPACING);
        lay_grid(orbit, (int)ceil(fmin(count, MAX_ORBIT_NODES / 2.)), start, end, start_frequency);
        if (solve_on_grid(orbit)) {
            *end_frequency = spline_column(&orbit->path, ORBIT_FREQUENCY)[orbit->path.count - 1];
            return true;
        }
    }
    start_adiabatically(orbit, spins, start);
    *end_frequency = start_frequency;
    return true;
}
