#include "model/time_domain/conditioning.h"

#include <lal/LALConstants.h>
#include <lal/LALSimInspiral.h>

/* LAL starts early by this share of the chirp, and by this many cycles. */
static const double EXTRA_SHARE = 0.1;
static const double EXTRA_CYCLES = 3;

Conditioning lal_conditioning(const Binary *binary, double minimum_frequency_hz) {
    const double mass_1_kg = binary->mass_1_msun * LAL_MSUN_SI;
    const double mass_2_kg = binary->mass_2_msun * LAL_MSUN_SI;
    const double spin_1 = binary->spin_1[2];
    const double spin_2 = binary->spin_2[2];

    /* The signal begins no later than the orbit of radius 9 M, which is stable for any spin. */
    const double total_mass_s = (binary->mass_1_msun + binary->mass_2_msun) * LAL_MTSUN_SI;
    const double lowest_hz = fmin(minimum_frequency_hz, 1 / (27 * M_PI * total_mass_s));

    const double chirp_s =
        XLALSimInspiralChirpTimeBound(lowest_hz, mass_1_kg, mass_2_kg, spin_1, spin_2);
    const double merger_s =
        XLALSimInspiralMergeTimeBound(mass_1_kg, mass_2_kg) +
        XLALSimInspiralRingdownTimeBound(mass_1_kg + mass_2_kg,
                                         XLALSimInspiralFinalBlackHoleSpinBound(spin_1, spin_2));
    const double extra_s = EXTRA_SHARE * chirp_s + EXTRA_CYCLES / lowest_hz;
    return (Conditioning){.start_frequency_hz = XLALSimInspiralChirpStartFrequencyBound(
                              chirp_s + merger_s + extra_s, mass_1_kg, mass_2_kg),
                          .first_taper_s = extra_s,
                          .second_taper_s = 1 / lowest_hz,
                          .high_pass_hz = minimum_frequency_hz};
}
