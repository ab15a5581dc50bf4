/* A numerical-relativity simulation, as the LVCNR format describes it (Schmidt, Harry and Pfeiffer,
 * arXiv:1703.01076). Times are in units of the total mass, and vectors in the simulation's frame.
 * Once complete it is only read, so threads may share it. */
#pragma once

#include "base/spline.h"
#include "base/vector3.h"
#include "model/model.h"

#define SIMULATION_MODEL_NAME "NR_hdf5"

enum { HIGHEST_SIMULATED_L = 8, MAX_SIMULATED_MODES = 77 };

/* r h_lm / M = amplitude exp(i phase) */
typedef struct {
    Mode mode;
    Spline amplitude, phase;
} SimulatedMode;

typedef struct {
    Vector3 normal;     /* of the orbit */
    Vector3 separation; /* from the second body to the first */
    Vector3 spin_1, spin_2;
} OrbitState;

/* The x, y and z of each against time. */
typedef struct {
    Spline normal[3], position_1[3], position_2[3], spin_1[3], spin_2[3];
} Dynamics;

struct Simulation {
    char *name;
    int format;              /* 0 for the layouts that came before the numbered ones */
    double mass_ratio;       /* of the second body to the first */
    double lowest_frequency; /* of the (2,2) mode, times the total mass: Hz times solar masses */
    int mode_count;
    SimulatedMode modes[MAX_SIMULATED_MODES];
    OrbitState initial;
    Spline orbital_frequency; /* angular; the spline is empty if the file has none */
    Dynamics *dynamics;       /* or NULL */
};

/* Measures from the (2,2) mode what the file leaves out or gets wrong: the orbit's frequency, and
 * the lowest frequency. Refuses a simulation that makes no sense. */
bool simulation_complete(Simulation *simulation, ChorusError *error);
void simulation_free(Simulation *simulation);

/* NULL if it has no such mode. */
const SimulatedMode *simulation_mode(const Simulation *simulation, Mode mode);

/* Whether it begins early enough for the settings' frequencies. The message says what would do. */
bool simulation_reaches(const ModelSettings *settings, double total_mass_msun, ChorusError *error);

/* The times of the waveform that starts at the settings' frequency. */
double simulation_start_time(const ModelSettings *settings, double total_mass_msun);
double simulation_end_time(const Simulation *simulation);

/* At the reference frequency, or at the start if the simulation has no dynamics. The directions
 * are unit vectors. */
OrbitState simulation_state(const ModelSettings *settings, double total_mass_msun);

/* The same in LAL's source frame, with the heavier body first. */
Binary simulation_binary(const ModelSettings *settings, double total_mass_msun);

/* How far a given mass ratio may be from the simulation's, relative to it, and a dimensionless
 * spin. They allow for values typed with two or three digits. */
static const double MASS_RATIO_TOLERANCE = 0.005;
static const double SPIN_TOLERANCE = 0.01;

/* The second body's mass over the first's, with the heavier first. */
double simulation_mass_ratio(const Simulation *simulation);

/* The total spin's part within the orbit's plane, over the first mass squared. It tilts J, and
 * bilby's angles place the spins within the plane by that tilt. */
static inline double complex spin_in_plane(const Binary *binary) {
    const double q = binary->mass_2_msun / binary->mass_1_msun;
    return binary->spin_1[0] + I * binary->spin_1[1] +
           q * q * (binary->spin_2[0] + I * binary->spin_2[1]);
}
