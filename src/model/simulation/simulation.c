#include "model/simulation/simulation.h"

#include <float.h>
#include <glib.h>
#include <lal/LALConstants.h>
#include <string.h>

/* Users choose the mass at which a simulation starts at the lowest frequency, and round it. */
static const double FREQUENCY_TOLERANCE = 5e-4;
/* A stated lowest frequency is believed within this factor of the measured one. */
static const double BELIEVABLE_FACTOR = 1.15;
/* Long enough to average over spurious radiation, in measuring the lowest frequency. */
static const double MEASURING_SPAN = 20;
/* Far below the (2,2) mode's angular frequency in any simulation, hybrids included. */
static const double LEAST_FREQUENCY = 1e-5;
enum { POINTS_A_CYCLE = 8, MOST_FREQUENCY_KNOTS = 1 << 20 };

static const Mode DOMINANT = {2, 2};

const SimulatedMode *simulation_mode(const Simulation *simulation, Mode mode) {
    for (int i = 0; i < simulation->mode_count; i++) {
        if (simulation->modes[i].mode.l == mode.l && simulation->modes[i].mode.m == mode.m) {
            return &simulation->modes[i];
        }
    }
    return NULL;
}

static void free_vector(Spline *components) {
    for (int i = 0; i < 3; i++) {
        spline_free(&components[i]);
    }
}

void simulation_free(Simulation *simulation) {
    if (!simulation) {
        return;
    }
    for (int i = 0; i < simulation->mode_count; i++) {
        spline_free(&simulation->modes[i].amplitude);
        spline_free(&simulation->modes[i].phase);
    }
    spline_free(&simulation->orbital_frequency);
    if (simulation->dynamics) {
        free_vector(simulation->dynamics->normal);
        free_vector(simulation->dynamics->position_1);
        free_vector(simulation->dynamics->position_2);
        free_vector(simulation->dynamics->spin_1);
        free_vector(simulation->dynamics->spin_2);
    }
    g_free(simulation->dynamics);
    g_free(simulation->name);
    g_free(simulation);
}

static double mean_frequency(const Spline *phase, double from, double to) {
    return fabs(spline_at(phase, 0, 0, to) - spline_at(phase, 0, 0, from)) / (to - from);
}

static double peak_time(const Spline *amplitude) {
    int peak = 0;
    for (int i = 0; i < amplitude->count; i++) {
        peak = amplitude->values[i] > amplitude->values[peak] ? i : peak;
    }
    return amplitude->knots[peak];
}

/* Some files begin with zeros and a taper. The signal is there once it has half the amplitude that
 * the quadrupole formula gives for its frequency. NaN if it never has. */
static double onset_time(const SimulatedMode *dominant, double eta) {
    for (int i = 0; i < dominant->amplitude.count; i++) {
        const double time = dominant->amplitude.knots[i];
        const double frequency = mean_frequency(&dominant->phase, time, time + MEASURING_SPAN);
        const double quadrupole = 8 * sqrt(M_PI / 5) * eta * pow(frequency / 2, 2. / 3);
        if (frequency > LEAST_FREQUENCY && fabs(dominant->amplitude.values[i]) > quadrupole / 2) {
            return time;
        }
    }
    return NAN;
}

/* Half the (2,2) mode's frequency, averaged twice over its period. That takes out the wobbles of
 * eccentricity and precession. */
static Spline smoothed_orbital_frequency(const Spline *phase, double onset, double peak) {
    g_autoptr(GArray) times = g_array_new(false, false, sizeof(double));
    g_autoptr(GArray) values = g_array_new(false, false, sizeof(double));
    double period = 2 * M_PI / mean_frequency(phase, onset, onset + MEASURING_SPAN);
    double time = onset + period / 2;
    while (time < peak && times->len < MOST_FREQUENCY_KNOTS) {
        const double width = fmin(period, time - onset);
        double frequency = 0;
        for (int i = 0; i < POINTS_A_CYCLE; i++) {
            const double from = time - width * (i + 0.5) / POINTS_A_CYCLE;
            frequency += mean_frequency(phase, from, from + width) / (2 * POINTS_A_CYCLE);
        }
        g_array_append_val(times, time);
        g_array_append_val(values, frequency);
        period = M_PI / fmax(frequency, LEAST_FREQUENCY);
        time += period / POINTS_A_CYCLE;
    }
    if (times->len < 2) {
        return (Spline){0};
    }
    Spline spline = spline_create(1, (int)times->len);
    spline.count = (int)times->len;
    memcpy(spline.knots, times->data, times->len * sizeof(double));
    memcpy(spline.values, values->data, times->len * sizeof(double));
    spline_fit(&spline, SPLINE_NATURAL);
    return spline;
}

static bool check_state(const OrbitState *state, ChorusError *error) {
    const double sine = vector3_length(vector3_cross(state->normal, state->separation));
    if (!(fabs(vector3_length(state->normal) - 1) < 0.01 &&
          fabs(vector3_length(state->separation) - 1) < 0.01 && sine > 0.97)) {
        return bad_input(error, "LNhat and nhat are not perpendicular unit vectors");
    }
    return (vector3_length(state->spin_1) <= 1 && vector3_length(state->spin_2) <= 1) ||
           bad_input(error, "a dimensionless spin is above 1");
}

bool simulation_complete(Simulation *simulation, ChorusError *error) {
    const SimulatedMode *dominant = simulation_mode(simulation, DOMINANT);
    if (!dominant) {
        return bad_input(error, "it has no (2,2) mode");
    }
    const double q = simulation->mass_ratio;
    const double onset = onset_time(dominant, q / ((1 + q) * (1 + q)));
    if (isnan(onset)) {
        return bad_input(error, "its (2,2) mode is too weak to be r h / M of such a binary");
    }
    const double measured =
        mean_frequency(&dominant->phase, onset, onset + MEASURING_SPAN) / (2 * M_PI * LAL_MTSUN_SI);
    if (!(fabs(log(simulation->lowest_frequency / measured)) < log(BELIEVABLE_FACTOR))) {
        simulation->lowest_frequency = measured;
    }
    if (simulation->orbital_frequency.count == 0) {
        simulation->orbital_frequency =
            smoothed_orbital_frequency(&dominant->phase, onset, peak_time(&dominant->amplitude));
    }
    return check_state(&simulation->initial, error);
}

/* When the (2,2) mode first has that frequency: minus infinity if that is before the record of the
 * orbit, and the record's end if it is after. */
static double time_at_frequency(const Simulation *simulation, double frequency_hz,
                                double total_mass_msun) {
    const Spline *orbit = &simulation->orbital_frequency;
    const double wanted = M_PI * frequency_hz * total_mass_msun * LAL_MTSUN_SI;
    if (orbit->count == 0 || wanted < orbit->values[0]) {
        return -INFINITY;
    }
    int next = 1;
    while (next < orbit->count - 1 && orbit->values[next] < wanted) {
        next++;
    }
    double before = orbit->knots[next - 1];
    double after = orbit->knots[next];
    for (int i = 0; i < DBL_MANT_DIG; i++) {
        const double middle = (before + after) / 2;
        *(spline_at(orbit, 0, 0, middle) < wanted ? &before : &after) = middle;
    }
    return after;
}

bool simulation_reaches(const ModelSettings *settings, double total_mass_msun, ChorusError *error) {
    const Simulation *simulation = settings->simulation;
    const bool for_reference =
        simulation->dynamics && settings->reference_frequency_hz < settings->start_frequency_hz;
    const double wanted_hz =
        for_reference ? settings->reference_frequency_hz : settings->start_frequency_hz;
    const double lowest_hz = simulation->lowest_frequency / total_mass_msun;
    return lowest_hz <= wanted_hz * (1 + FREQUENCY_TOLERANCE) ||
           bad_input(error,
                     "%s is too short: at a total mass of %g it starts at %.3f Hz, above the %s "
                     "frequency of %g Hz. The lowest total mass that would do is %.2f",
                     simulation->name, total_mass_msun, lowest_hz,
                     for_reference ? "reference" : "waveform's minimum", wanted_hz,
                     ceil(100 * simulation->lowest_frequency / wanted_hz) / 100);
}

double simulation_start_time(const ModelSettings *settings, double total_mass_msun) {
    const Simulation *simulation = settings->simulation;
    return fmax(simulation_mode(simulation, DOMINANT)->amplitude.knots[0],
                time_at_frequency(simulation, settings->start_frequency_hz, total_mass_msun));
}

double simulation_end_time(const Simulation *simulation) {
    const Spline *amplitude = &simulation_mode(simulation, DOMINANT)->amplitude;
    return amplitude->knots[amplitude->count - 1];
}

/* A record that has ended, as those of the horizons do at the merger, keeps its last value. */
static Vector3 vector_at(const Spline *components, double time) {
    double values[3];
    for (int i = 0; i < 3; i++) {
        const double *knots = components[i].knots;
        values[i] =
            spline_at(&components[i], 0, 0, CLAMP(time, knots[0], knots[components[i].count - 1]));
    }
    return vector3_load(values);
}

static Vector3 direction(Vector3 vector) {
    return vector3_scale(1 / vector3_length(vector), vector);
}

/* Bodies of nearly equal mass keep their names, which are those of the spins that users give. */
static bool has_lighter_first(const Simulation *simulation) {
    return simulation->mass_ratio > 1 + MASS_RATIO_TOLERANCE;
}

double simulation_mass_ratio(const Simulation *simulation) {
    return has_lighter_first(simulation) ? 1 / simulation->mass_ratio
                                         : fmin(1, simulation->mass_ratio);
}

OrbitState simulation_state(const ModelSettings *settings, double total_mass_msun) {
    const Simulation *simulation = settings->simulation;
    const Dynamics *dynamics = simulation->dynamics;
    const double time =
        time_at_frequency(simulation, settings->reference_frequency_hz, total_mass_msun);
    OrbitState state = simulation->initial;
    if (dynamics && isfinite(time)) {
        state = (OrbitState){vector_at(dynamics->normal, time),
                             vector3_mix(1, vector_at(dynamics->position_1, time), -1,
                                         vector_at(dynamics->position_2, time)),
                             vector_at(dynamics->spin_1, time), vector_at(dynamics->spin_2, time)};
    }
    state.normal = direction(state.normal);
    state.separation = direction(state.separation);
    if (has_lighter_first(simulation)) {
        return (OrbitState){state.normal, vector3_scale(-1, state.separation), state.spin_2,
                            state.spin_1};
    }
    return state;
}

Binary simulation_binary(const ModelSettings *settings, double total_mass_msun) {
    const OrbitState state = simulation_state(settings, total_mass_msun);
    const Vector3 axes[] = {state.separation, vector3_cross(state.normal, state.separation),
                            state.normal};
    const double q = simulation_mass_ratio(settings->simulation);
    Binary binary = {.mass_1_msun = total_mass_msun / (1 + q),
                     .mass_2_msun = total_mass_msun * q / (1 + q)};
    for (int i = 0; i < 3; i++) {
        binary.spin_1[i] = vector3_dot(axes[i], state.spin_1);
        binary.spin_2[i] = vector3_dot(axes[i], state.spin_2);
    }
    return binary;
}
