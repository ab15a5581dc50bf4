/* A binary in bilby's parameters, and in the frame that waveform models take. */
#pragma once

#include <stdbool.h>

/* bilby's 15 parameters, in its units: detector-frame solar masses, radians, Mpc, GPS seconds. */
typedef struct {
    double mass_1, mass_2;
    double a_1, a_2, tilt_1, tilt_2, phi_12, phi_jl;
    double theta_jn, phase, psi, ra, dec, luminosity_distance, geocent_time;
} Parameters;

/* Dimensionless spins at the reference frequency, in LAL's source frame: z along the Newtonian
 * orbital angular momentum, x from the second body to the first. */
typedef struct {
    double mass_1_msun, mass_2_msun;
    double spin_1[3], spin_2[3];
} Binary;

/* The observer is at polar angle iota and azimuth pi/2 - phi_ref in the source frame. */
typedef struct {
    double iota, phi_ref;
} View;

/* Exactly, as bilby tests it. */
bool spin_lies_along_orbit(double magnitude, double tilt);

/* What bilby hands to LAL for these parameters. */
void binary_from_parameters(const Parameters *parameters, double reference_frequency_hz,
                            Binary *binary, View *view);

/* Whether the masses are finite and positive, and the spins within the Kerr bound. */
bool binary_is_physical(const Binary *binary);

/* Whether both spins lie along the orbit's axis, but for rounding. */
bool binary_is_aligned(const Binary *binary);
