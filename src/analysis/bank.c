#include "analysis/bank.h"

#include <glib.h>
#include <gsl/gsl_fit.h>
#include <lal/LALConstants.h>

#include "binary/masses.h"

/* The draws up to some winding go as a power of it, above 1 since the spins and the mass ratio
 * matter more in a longer signal. These give 40 for each radian at a chirp mass of 8 in Advanced
 * LIGO, which hits a peak at an SNR of 8. */
static const double DRAWS_AT_UNIT_WINDING = 5.2;
static const double WINDING_POWER = 1.4;
/* That is for this range in ln of the mass ratio. A wider one takes more in proportion. */
static const double USUAL_RATIO_RANGE = 2.1;
/* The bank ends where no black-hole binary is lighter, or where the segment would hold a small part
 * of the signal above this frequency. */
static const double LIGHTEST_CHIRP_MASS_MSUN = 1;
static const double LONGEST_SIGNAL_IN_SEGMENTS = 4;
static const double AUDIBLE_HZ = 20;

static double unit_winding(const Network *network) {
    const int count = network->end_bin - network->first_bin;
    g_autofree double *frequencies_hz = g_new(double, count);
    g_autofree double *phases = g_new(double, count);
    g_autofree double *powers = g_new0(double, count);
    double total = 0;
    for (int i = 0; i < count; i++) {
        const int bin = MAX(1, network->first_bin + i);
        frequencies_hz[i] = bin / network->duration_s;
        phases[i] = 3.0 / 128 * pow(M_PI * LAL_MTSUN_SI * frequencies_hz[i], -5.0 / 3);
        for (int d = 0; d < network->count; d++) {
            powers[i] += pow(frequencies_hz[i], -7.0 / 3) * network->detectors[d].inverse_psd[bin];
        }
        total += powers[i];
    }
    double unused[5];
    double squares = 0;
    gsl_fit_wlinear(frequencies_hz, 1, powers, 1, phases, 1, count, &unused[0], &unused[1],
                    &unused[2], &unused[3], &unused[4], &squares);
    return sqrt(squares / total);
}

static double lightest_chirp_mass_msun(const Network *network) {
    const double sun_s =
        chirp_time_s(LAL_MTSUN_SI, fmax(AUDIBLE_HZ, network->first_bin / network->duration_s));
    return fmax(LIGHTEST_CHIRP_MASS_MSUN,
                pow(sun_s / (LONGEST_SIGNAL_IN_SEGMENTS * network->duration_s), 0.6));
}

double bank_winding(const Bank *bank, const Parameters *binary) {
    const double mass = fmax(quantity_value(CHIRP_MASS, binary), bank->lightest_chirp_mass_msun);
    return bank->unit_winding * pow(mass, -5.0 / 3);
}

double bank_share_a_radian(const Bank *bank, double winding) {
    return DRAWS_AT_UNIT_WINDING * WINDING_POWER * pow(winding, WINDING_POWER - 1) /
           bank->usual_draws;
}

Bank *bank_create(const Network *network, const Coordinates *coordinates, Random random) {
    Bank *bank = g_new0(Bank, 1);
    const MassRanges ranges = bank->ranges = coordinates_mass_ranges(coordinates, random);
    bank->unit_winding = unit_winding(network);
    bank->lightest_chirp_mass_msun = lightest_chirp_mass_msun(network);
    for (int edge = 0; edge <= BANK_CELLS; edge++) {
        Position position = {0};
        position.at[coordinates->mass_slots[0]] =
            mass_range_at(&ranges, 0, (double)edge / BANK_CELLS);
        const Parameters binary = coordinates_binary(coordinates, &position);
        bank->edge_windings[edge] = bank_winding(bank, &binary);
    }
    for (int cell = 0; cell < BANK_CELLS; cell++) {
        const double *edges = bank->edge_windings + cell;
        const double growth = fabs(pow(edges[1], WINDING_POWER) - pow(edges[0], WINDING_POWER));
        bank->cell_draws[cell] = DRAWS_AT_UNIT_WINDING * growth + 1.0 / BANK_CELLS;
        bank->usual_draws += bank->cell_draws[cell];
    }
    const double ratio_range = ranges.count > 1 ? ranges.highest[1] - ranges.lowest[1] : 0;
    bank->tries = bank->usual_draws * fmax(1, ratio_range / USUAL_RATIO_RANGE);
    return bank;
}
