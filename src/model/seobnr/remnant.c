/* The spin is the fit of Hofmann, Barausse and Rezzolla (arXiv:1605.01938), whose equations are
 * cited here. The mass is that of Jimenez-Forteza et al. (arXiv:1611.00332), from LAL. */
#include "model/seobnr/remnant.h"

#include <glib.h>
#include <lal/LALConstants.h>
#include <lal/LALSimBlackHoleRingdown.h>
#include <lal/LALSimIMRPhenomXUtilities.h>

#include "binary/remnant.h"
#include "model/seobnr/merger_fits.h"

/* Their table 1, for n_M = 3 and n_J = 4. */
static const Fit RADIATED = {{-5.97723, 3.39221, 4.48865, -5.77101, -13.0459},
                             {35.1278, -72.9336, -86.0036, 93.7371, 200.975},
                             {-146.822, 387.184, 447.009, -467.383, -884.339},
                             {223.911, -648.502, -697.177, 753.738, 1166.89}};
static const double XI = 0.474046;

/* How far the plunge tilts a spin: their equation 18. */
static const double TILT_SHIFT = 0.024;

/* The ends of LAL's table of quasinormal frequencies. */
static const double HIGHEST_SPIN = 0.9996;
enum { SPECTRUM_KNOTS = 65 };

static double total_spin(Masses masses, const double chi[2]) {
    return whole_power(masses.fraction[0], 2) * chi[0] +
           whole_power(masses.fraction[1], 2) * chi[1];
}

/* The orbital angular momentum that the remnant keeps: equations 13 and 15. */
static double kept_momentum(Masses masses, const double chi[2]) {
    const double total = total_spin(masses, chi);
    const double effective = total + XI * masses.nu * (chi[0] + chi[1]);
    const double radius = isco_radius(effective);
    const double energy = isco_energy(radius);
    const double momentum = isco_momentum(radius);
    return masses.nu * fabs(momentum - 2 * total * (energy - 1) +
                            masses.nu * fit_value(RADIATED, masses.nu, effective));
}

static double aligned_spin(Masses masses, const double chi[2]) {
    return total_spin(masses, chi) + kept_momentum(masses, chi);
}

/* Equation 16. */
static double precessing_spin(Masses masses, Spins spins) {
    double shifted[2];
    double sines = 1;
    for (int body = 0; body < 2; body++) {
        const double size = sqrt(spins.square[body]);
        const double tilt = size > 0 ? acos(CLAMP(spins.along_normal[body] / size, -1, 1)) : 0;
        shifted[body] = size * cos(tilt + TILT_SHIFT * sin(tilt));
        sines *= sin(tilt);
    }
    /* pyseobnr's cosine of phi_12 is not normalised, which brings in the sines a second time. */
    const double aligned_product = spins.along_normal[0] * spins.along_normal[1];
    const double product = aligned_product + sines * (spins.product - aligned_product);
    const double spin_squared = whole_power(masses.fraction[0], 4) * spins.square[0] +
                                whole_power(masses.fraction[1], 4) * spins.square[1] +
                                2 * masses.nu * masses.nu * product;
    const double orbital = kept_momentum(masses, shifted);
    return sqrt(fmax(0, spin_squared + orbital * (2 * total_spin(masses, shifted) + orbital)));
}

double eob_isco_radius(Masses masses, const double chi[2]) {
    return isco_radius(aligned_spin(masses, chi));
}

Remnant eob_remnant(Masses masses, Spins spins) {
    const double *chi = spins.along_normal;
    const double aligned = aligned_spin(masses, chi);
    return (Remnant){.mass = XLALSimIMRPhenomXFinalMass2017(fmin(masses.nu, 0.25), chi[0], chi[1]),
                     .spin = copysign(fmin(precessing_spin(masses, spins), HIGHEST_SPIN), aligned),
                     .isco_radius = isco_radius(aligned)};
}

/* The knots are even in the arcsine of the spin, in which the frequencies stay smooth. */
Spline eob_spectrum_create(void) {
    Spline spectrum = spline_create(2 * EOB_MODES, SPECTRUM_KNOTS);
    spectrum.count = SPECTRUM_KNOTS;
    for (int i = 0; i < SPECTRUM_KNOTS; i++) {
        spectrum.knots[i] = asin(HIGHEST_SPIN) * (2. * i / (SPECTRUM_KNOTS - 1) - 1);
        const double spin = CLAMP(sin(spectrum.knots[i]), -HIGHEST_SPIN, HIGHEST_SPIN);
        for (int mode = 0; mode < EOB_MODES; mode++) {
            double complex frequency = NAN;
            XLALSimIMREOBGenerateQNMFreqV5fromFinal(&(COMPLEX16Vector){1, &frequency},
                                                    1 / LAL_MTSUN_SI, spin, EOB_MODE[mode].l,
                                                    EOB_MODE[mode].m, 1);
            spline_column(&spectrum, 2 * mode)[i] = creal(frequency);
            spline_column(&spectrum, 2 * mode + 1)[i] = cimag(frequency);
        }
    }
    spline_fit(&spectrum, SPLINE_NOT_A_KNOT);
    return spectrum;
}

double complex eob_quasinormal(const Spline *spectrum, Remnant remnant, int mode) {
    const double angle = asin(remnant.spin);
    return (spline_at(spectrum, 2 * mode, 0, angle) +
            I * spline_at(spectrum, 2 * mode + 1, 0, angle)) /
           remnant.mass;
}
