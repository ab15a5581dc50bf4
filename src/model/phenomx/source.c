#include "model/phenomx/source.h"

#include <lal/LALConstants.h>
#include <lal/LALSimIMRPhenomXUtilities.h>

static const double MIN_MASS_RATIO = 1e-3;

static void add_spins(Source *source) {
    const double rounding = 1e-15;
    const Vector3 spin =
        vector3_mix(source->fraction_1 * source->fraction_1, vector3_load(source->binary.spin_1),
                    source->fraction_2 * source->fraction_2, vector3_load(source->binary.spin_2));
    source->total_spin = spin;
    source->spin_azimuth = fmax(fabs(spin.x), fabs(spin.y)) < rounding ? 0 : atan2(spin.y, spin.x);
}

bool source_prepare(Source *source, const Binary *binary, const ModelSettings *settings,
                    LALDict *dictionary) {
    const double total_msun = binary->mass_1_msun + binary->mass_2_msun;
    /* As in LAL, equal masses are exchanged too. */
    source->binary = binary->mass_1_msun > binary->mass_2_msun ? *binary : phenom_exchanged(binary);
    source->mass_s = total_msun * LAL_MTSUN_SI;
    source->fraction_1 = source->binary.mass_1_msun / total_msun;
    source->fraction_2 = source->binary.mass_2_msun / total_msun;
    add_spins(source);
    const double difference = (binary->mass_1_msun - binary->mass_2_msun) / total_msun;
    source->eta = (1 - difference * difference) / 4;
    if (!binary_is_physical(binary) || source->fraction_2 < MIN_MASS_RATIO * source->fraction_1 ||
        IMRPhenomXSetWaveformVariables(
            &source->lal, binary->mass_1_msun * LAL_MSUN_SI, binary->mass_2_msun * LAL_MSUN_SI,
            binary->spin_1[2], binary->spin_2[2], 1 / settings->duration_s,
            settings->reference_frequency_hz, 0, settings->start_frequency_hz,
            settings->maximum_frequency_hz, 1, 0, dictionary, 0) != XLAL_SUCCESS) {
        return false;
    }
    source->bin_width = source->mass_s / settings->duration_s;
    source->reference_frequency = settings->reference_frequency_hz * source->mass_s;
    source->lowest_frequency = settings->start_frequency_hz * source->mass_s;
    source->highest_frequency =
        fmin(settings->maximum_frequency_hz * source->mass_s, source->lal.cutoff_frequency);
    return source->lowest_frequency < source->highest_frequency;
}

double source_in_plane_spin(const Source *source) {
    const Binary *b = &source->binary;
    return hypot(hypot(b->spin_1[0], b->spin_1[1]), hypot(b->spin_2[0], b->spin_2[1]));
}

SingleSpin source_single_spin(const Source *source, int sign) {
    const double *one = source->binary.spin_1;
    const double *two = source->binary.spin_2;
    const double q = source->fraction_2 / source->fraction_1;
    const double chi_p =
        fmax(hypot(one[0], one[1]), q * (4 * q + 3) / (4 + 3 * q) * hypot(two[0], two[1]));
    const double summed = hypot(one[0] + sign * q * q * two[0], one[1] + sign * q * q * two[1]);
    const double blend = pow(sin(M_PI * fmin(1 / q - 1, 0.5)), 2);
    return (SingleSpin){one[2] + q * two[2], blend * chi_p + (1 - blend) * summed};
}

void source_set_final_spin(Source *source, double final_spin) {
    LalBinary *lal = &source->lal;
    lal->final_spin = final_spin;
    lal->ringdown_frequency = XLALSimIMRPhenomXfring22(final_spin) / lal->final_mass;
    lal->damping_frequency = XLALSimIMRPhenomXfdamp22(final_spin) / lal->final_mass;
}
