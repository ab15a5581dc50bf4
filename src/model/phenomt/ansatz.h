/* LAL's calibrated modes of IMRPhenomTHM (Estellés et al., arXiv:2012.11923) at any time. Its
 * public functions give only whole series, at a cost for each sample, so this calls the routines
 * beneath them. Times are in units of the total mass, from the peak of the (2,2) mode. */
#pragma once

#include <stdbool.h>

#include "model/model.h"

enum { PHENOMT_MODE_COUNT = 5 };

/* The amplitudes, and the higher modes' phases, change formula here. */
static const double PHENOMT_MERGER_START = -150;

/* LAL's series end here. */
static const double PHENOMT_END_TIME = 500;

/* Room for one of LAL's private structs, with more than as much again to spare. */
typedef struct {
    double words[128];
} LalStruct;

typedef struct {
    double eta;
    bool is_symmetric;                 /* under exchange of the bodies: odd modes then vanish */
    double start_time, reference_time; /* where the (2,2) mode has those frequencies */
    LalStruct binary, orbit;
    struct {
        Mode mode;
        LalStruct amplitude, phase;
        /* From the merger's start LAL moves this angle from the amplitude to the phase. Splines
         * need both to be continuous, so it is moved back. */
        double moved_angle;
        double complex moved_turn;
    } modes[PHENOMT_MODE_COUNT];
} Ansatz;

/* What all modes need at one time. */
typedef struct {
    double time;
    double orbital_frequency; /* angular */
    double x;                 /* its power 2/3 */
    double phase;             /* of the (2,2) mode */
} OrbitPoint;

/* Whether the LAL in use keeps the few fields that are read here where they are looked for. */
bool ansatz_matches_lal(void);

/* For the binary's aligned spins. False if it never reaches one of the frequencies. */
bool ansatz_set_orbit(Ansatz *ansatz, const Binary *binary, double start_frequency_hz,
                      double reference_frequency_hz);

/* Rings down to a black hole of that spin, in place of the one that aligned spins would leave. */
bool ansatz_set_final_spin(Ansatz *ansatz, double final_spin);

/* The rate at which the ringdown of a black hole of that spin precesses. */
double ansatz_ringdown_precession(const Ansatz *ansatz, double final_spin);

/* Comes after the orbit and the final spin. */
void ansatz_set_modes(Ansatz *ansatz, int count, const Mode *modes);

double ansatz_orbital_frequency(const Ansatz *ansatz, double time);
OrbitPoint ansatz_orbit(const Ansatz *ansatz, double time);

/* r h_lm / M = amplitude exp(-i phase), where both vary slowly. */
void ansatz_mode(const Ansatz *ansatz, int index, const OrbitPoint *orbit,
                 double complex *amplitude, double *phase);
