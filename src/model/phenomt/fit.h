/* The coefficients of IMRPhenomTHM for one binary, from LAL's fits to numerical relativity. */
#pragma once

#include "model/phenomt/ansatz.h"
#include "model/phenomt/lal_private.h"

/* LAL's series end here. */
static const double PHENOMT_END_TIME = 500;

typedef struct {
    bool is_symmetric;                 /* under exchange of the bodies */
    double start_time, reference_time; /* where the (2,2) mode has those frequencies */
    LalTBinary binary; /* its final spin is that of aligned spins, until the caller changes it */
    LalTOrbit orbit;
} PhenomTFit;

/* The orbit up to the peak, for the binary's aligned spins. False if it never reaches one of the
 * frequencies. */
bool phenomt_fit_orbit(PhenomTFit *fit, const Binary *binary, double start_frequency_hz,
                       double reference_frequency_hz, Ansatz *ansatz);

/* Then the modes, with the orbit's phase zero at the fit's reference time. */
void phenomt_fit_modes(const PhenomTFit *fit, int count, const Mode *modes, Ansatz *ansatz);
