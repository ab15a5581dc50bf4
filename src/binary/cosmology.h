/* Distances in a Lambda-CDM universe, with photons and neutrinos as astropy counts them. */
#pragma once

#include "base/error.h"

enum { NEUTRINO_SPECIES = 3 };

typedef struct {
    char name[32];          /* empty unless bilby knows it by a name */
    double hubble_km_s_mpc; /* H0 */
    double matter;          /* Om0 */
    double dark_energy;     /* Ode0; NaN for whatever makes space flat */
    double cmb_kelvin;      /* Tcmb0; zero for no radiation */
    double neutrino_count;  /* Neff */
    double neutrino_mass_ev[NEUTRINO_SPECIES];
} Universe;

/* One of bilby's names, in any letter case. NULL is its default, Planck15. */
bool universe_named(const char *name, Universe *universe, ChorusError *error);

/* A universe with its tables, which reach a redshift of 100. Beyond, the functions give NaN. */
typedef struct Cosmology Cosmology;

Cosmology *cosmology_create(const Universe *universe, ChorusError *error);
Cosmology *cosmology_named(const char *name, ChorusError *error);
void cosmology_free(Cosmology *cosmology);
const Universe *cosmology_universe(const Cosmology *cosmology);

double cosmology_redshift(const Cosmology *cosmology, double luminosity_distance_mpc);
double cosmology_luminosity_distance_mpc(const Cosmology *cosmology, double redshift);
double cosmology_comoving_distance_mpc(const Cosmology *cosmology, double redshift);

/* Comoving volume for each steradian and each Mpc of luminosity distance, in Mpc^2. */
double cosmology_volume_density(const Cosmology *cosmology, double redshift);
