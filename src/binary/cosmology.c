/* Distances follow Hogg, arXiv:astro-ph/9905116. */
#include "binary/cosmology.h"

#include <glib.h>
#include <gsl/gsl_interp.h>
#include <gsl/gsl_math.h>
#include <lal/LALConstants.h>

#include "base/names.h"

/* The nodes are even in ln(1 + z). What is interpolated between them is a slowly varying ratio, so
 * distances and redshifts are good to 1e-6, relative, down to zero. */
enum { NODES = 4096 };
static const double LARGEST_REDSHIFT = 100;

struct Cosmology {
    Universe universe;
    double hubble_distance_mpc;
    double photons, curvature, dark_energy;
    double step;
    double comoving_ratio[NODES]; /* D_C / ln(1 + z) */
    double luminosity_mpc[NODES];
    double redshift_ratio[NODES]; /* z / D_L */
};

/* The figures are astropy's, and for Planck15_LAL those of LALConstants.h. */
static const Universe NAMED[] = {
    {"Planck15", 67.74, 0.3075, NAN, 2.7255, 3.046, {0, 0, 0.06}},
    {"Planck15_LAL", 67.90, 0.3065, NAN, 0, 3.04, {0}},
    {"Planck13", 67.77, 0.30712, NAN, 2.7255, 3.046, {0, 0, 0.06}},
    {"Planck18", 67.66, 0.30966, NAN, 2.7255, 3.046, {0, 0, 0.06}},
    {"WMAP1", 72.0, 0.257, NAN, 2.725, 3.04, {0}},
    {"WMAP3", 70.1, 0.276, NAN, 2.725, 3.04, {0}},
    {"WMAP5", 70.2, 0.277, NAN, 2.725, 3.04, {0}},
    {"WMAP7", 70.4, 0.272, NAN, 2.725, 3.04, {0}},
    {"WMAP9", 69.32, 0.2865, NAN, 2.725, 3.04, {0}},
};

bool universe_named(const char *name, Universe *universe, ChorusError *error) {
    g_autoptr(GString) known = g_string_new(NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(NAMED); i++) {
        if (!name || g_ascii_strcasecmp(name, NAMED[i].name) == 0) {
            *universe = NAMED[i];
            return true;
        }
        list_name(known, NAMED[i].name);
    }
    return bad_input(error, "unknown cosmology '%s'; those known are %s", name, known->str);
}

/* Neutrinos' density over that of photons: Komatsu et al., arXiv:1001.4538, equation 26. */
static double neutrinos_per_photon(const Universe *universe, double redshift) {
    if (universe->cmb_kelvin == 0) {
        return 0;
    }
    const double cooling = cbrt(4.0 / 11);
    const double thermal_ev =
        LAL_K_SI / LAL_QE_SI * cooling * universe->cmb_kelvin * (1 + redshift);
    double sum = 0;
    for (int i = 0; i < NEUTRINO_SPECIES; i++) {
        const double y = universe->neutrino_mass_ev[i] / thermal_ev;
        sum += y > 0 ? pow(1 + pow(0.3173 * y, 1.83), 1 / 1.83) : 1;
    }
    return 7.0 / 8 * gsl_pow_4(cooling) * universe->neutrino_count * sum / NEUTRINO_SPECIES;
}

static double photon_density(const Universe *universe) {
    const double hubble_hz = universe->hubble_km_s_mpc / (1e3 * LAL_PC_SI);
    const double critical_j_m3 = 3 * gsl_pow_2(hubble_hz * LAL_C_SI) / (8 * M_PI * LAL_G_SI);
    return 4 * LAL_SIGMA_SI / LAL_C_SI * gsl_pow_4(universe->cmb_kelvin) / critical_j_m3;
}

/* dD_C / dz. */
static double comoving_slope_mpc(const Cosmology *c, double redshift) {
    const double x = 1 + redshift;
    const double radiation = c->photons * (1 + neutrinos_per_photon(&c->universe, redshift));
    return c->hubble_distance_mpc /
           sqrt(((radiation * x + c->universe.matter) * x + c->curvature) * x * x + c->dark_energy);
}

static double transverse_mpc(const Cosmology *c, double comoving_mpc) {
    if (c->curvature == 0) {
        return comoving_mpc;
    }
    const double radius_mpc = c->hubble_distance_mpc / sqrt(fabs(c->curvature));
    const double angle = comoving_mpc / radius_mpc;
    return radius_mpc * (c->curvature > 0 ? sinh(angle) : sin(angle));
}

/* False where the luminosity distance does not grow with the redshift. */
static bool tabulate(Cosmology *c) {
    c->step = log1p(LARGEST_REDSHIFT) / (NODES - 1);
    c->comoving_ratio[0] = c->hubble_distance_mpc;
    c->redshift_ratio[0] = 1 / c->hubble_distance_mpc;
    double comoving_mpc = 0;
    for (int i = 1; i < NODES; i++) {
        const double middle = expm1((i - 0.5) * c->step);
        const double redshift = expm1(i * c->step);
        comoving_mpc += c->step * (1 + middle) * comoving_slope_mpc(c, middle);
        c->comoving_ratio[i] = comoving_mpc / (i * c->step);
        c->luminosity_mpc[i] = (1 + redshift) * transverse_mpc(c, comoving_mpc);
        c->redshift_ratio[i] = redshift / c->luminosity_mpc[i];
        if (!(c->luminosity_mpc[i] > c->luminosity_mpc[i - 1])) {
            return false;
        }
    }
    return true;
}

Cosmology *cosmology_create(const Universe *universe, ChorusError *error) {
    Cosmology *c = g_new0(Cosmology, 1);
    c->universe = *universe;
    c->hubble_distance_mpc = LAL_C_SI / 1e3 / universe->hubble_km_s_mpc;
    c->photons = photon_density(universe);
    const double rest = 1 - universe->matter - c->photons * (1 + neutrinos_per_photon(universe, 0));
    c->dark_energy = isnan(universe->dark_energy) ? rest : universe->dark_energy;
    c->curvature = rest - c->dark_energy;
    if (!(universe->matter >= 0) || !tabulate(c)) {
        g_free(c);
        bad_input(error, "distance does not grow with redshift in a cosmology with H0=%g, Om0=%g",
                  universe->hubble_km_s_mpc, universe->matter);
        return NULL;
    }
    return c;
}

Cosmology *cosmology_named(const char *name, ChorusError *error) {
    Universe universe = {0};
    return universe_named(name, &universe, error) ? cosmology_create(&universe, error) : NULL;
}

void cosmology_free(Cosmology *cosmology) {
    g_free(cosmology);
}

const Universe *cosmology_universe(const Cosmology *cosmology) {
    return &cosmology->universe;
}

static double between(const double *values, size_t node, double fraction) {
    return values[node] + fraction * (values[node + 1] - values[node]);
}

double cosmology_redshift(const Cosmology *cosmology, double luminosity_distance_mpc) {
    const double *nodes = cosmology->luminosity_mpc;
    if (!(luminosity_distance_mpc >= 0 && luminosity_distance_mpc <= nodes[NODES - 1])) {
        return NAN;
    }
    const size_t i = gsl_interp_bsearch(nodes, luminosity_distance_mpc, 0, NODES - 1);
    const double fraction = (luminosity_distance_mpc - nodes[i]) / (nodes[i + 1] - nodes[i]);
    return luminosity_distance_mpc * between(cosmology->redshift_ratio, i, fraction);
}

double cosmology_comoving_distance_mpc(const Cosmology *cosmology, double redshift) {
    if (!(redshift >= 0 && redshift <= LARGEST_REDSHIFT)) {
        return NAN;
    }
    const double position = log1p(redshift) / cosmology->step;
    const double node = fmin(floor(position), NODES - 2);
    return log1p(redshift) * between(cosmology->comoving_ratio, (size_t)node, position - node);
}

double cosmology_luminosity_distance_mpc(const Cosmology *cosmology, double redshift) {
    return (1 + redshift) *
           transverse_mpc(cosmology, cosmology_comoving_distance_mpc(cosmology, redshift));
}

double cosmology_volume_density(const Cosmology *cosmology, double redshift) {
    const double distance = cosmology_luminosity_distance_mpc(cosmology, redshift) / (1 + redshift);
    const double slope = comoving_slope_mpc(cosmology, redshift);
    const double bending =
        sqrt(1 + cosmology->curvature * gsl_pow_2(distance / cosmology->hubble_distance_mpc));
    return distance * distance * slope / (distance + (1 + redshift) * slope * bending);
}
