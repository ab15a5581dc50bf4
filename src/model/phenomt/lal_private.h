/* The stages of LALSimulation's IMRPhenomTHM, which its library exports but its headers omit.
 *
 * Its public calls give only whole series, at a cost for each sample. The declarations below hold
 * for the one release that lal_is_known_release() accepts, and the tests compare all that is built
 * on them with the public calls. ansatz.h says what the coefficients multiply. */
#pragma once

#include <lal/LALDict.h>

/* IMRPhenomTWaveformStruct. */
typedef struct {
    double unread_1[18];
    double final_mass, aligned_final_spin, final_spin;
    double unread_2[16];
} LalTBinary;

/* IMRPhenomTPhase22Struct. */
typedef struct {
    double peak_frequency, unread_1[2], ringing_rate, ringing_weight, unread_2;
    double inspiral[12]; /* from the square of theta on */
    double merger[3], damping, unread_3, peak_slope, aligned_ringing;
    double unread_4[3], reference_time, start_time;
    double unread_5[7], inspiral_end;
    double unread_6[16];
} LalTOrbit;

/* IMRPhenomTHMPhaseStruct. */
typedef struct {
    double unread_1, peak_frequency, unread_2[2], ringing_rate, ringing_weight, unread_3;
    double merger[3], damping, unread_4[3], peak_slope, aligned_ringing, ringing;
    double unread_5[16];
} LalTPhase;

/* IMRPhenomTHMAmpStruct. */
typedef struct {
    double scale, newtonian, series[7][2], logarithm; /* the series is complex, from v on */
    double peak_time, fitted[3], merger[4], damping;
    double unread_1[2], decay, unread_2[4], offset, unread_3, rise, rate, level;
    double unread_4, angle_at_merger;
    double unread_5[16];
} LalTAmplitude;

int IMRPhenomTSetWaveformVariables(LalTBinary *binary, double mass_1_kg, double mass_2_kg,
                                   double spin_1, double spin_2, double distance_m, double step_s,
                                   double start_hz, double reference_hz, double phi_ref,
                                   LALDict *options);
int IMRPhenomTSetPhase22Coefficients(LalTOrbit *orbit, const LalTBinary *binary);
int IMRPhenomTSetHMAmplitudeCoefficients(int l, int m, LalTAmplitude *amplitude,
                                         const LalTOrbit *orbit, const LalTBinary *binary);
int IMRPhenomTSetHMPhaseCoefficients(int l, int m, LalTPhase *phase, const LalTOrbit *orbit,
                                     const LalTAmplitude *amplitude, const LalTBinary *binary);

typedef struct {
    double frequency; /* times the total mass */
    const LalTBinary *binary;
    const LalTOrbit *orbit;
} LalTGoal;
double GetTimeOfFreq(double time, const LalTGoal *goal); /* the goal minus the frequency */

/* The rate at which the ringdown precesses. */
double GetEulerSlope(double final_spin, double final_mass);
