#include "judging/cutoff.h"

#include <glib.h>
#include <lal/LALConstants.h>
#include <lal/LALSimIMR.h>
#include <lal/TimeSeries.h>
#include <math.h>

#include "binary/remnant.h"
#include "judging/summary.h"

/* The orbit's frequency squared, over its rate of change, at the adiabatic cutoff. */
static const double ADIABATICITY = 10;

/* A waveform a sample is too dear, and this many give the median to 6% of the spread. */
enum { MEDIAN_SAMPLES = 400 };

const char *cutoff_name(CutoffRule rule) {
    static const char *const NAMES[] = {"schwarzschild", "kerr", "adiabatic"};
    return NAMES[rule];
}

static double isco_hz(double mass_msun, double spin) {
    return 1 / (M_PI * mass_msun * LAL_MTSUN_SI * (pow(isco_radius(spin), 1.5) + spin));
}

/* Of the orbit, in radians a sample, between sample i and the next. */
static double orbital_frequency(const REAL8TimeSeries *plus, const REAL8TimeSeries *cross,
                                size_t i) {
    const double *p = plus->data->data;
    const double *c = cross->data->data;
    return fabs(carg((p[i + 1] + I * c[i + 1]) * (p[i] - I * c[i]))) / 2;
}

/* The orbit's frequency is half that of IMRPhenomT's (2,2) mode, for the spins along the orbit. */
static double adiabatic_hz(const Parameters *p) {
    const double mass_s = (p->mass_1 + p->mass_2) * LAL_MTSUN_SI;
    const double step_s = mass_s / 2;
    const double start_hz = 0.04 / (M_PI * mass_s);
    REAL8TimeSeries *plus = NULL;
    REAL8TimeSeries *cross = NULL;
    XLALSimIMRPhenomT(&plus, &cross, p->mass_1 * LAL_MSUN_SI, p->mass_2 * LAL_MSUN_SI,
                      quantity_value(CHI_1, p), quantity_value(CHI_2, p), 1e6 * LAL_PC_SI, 0,
                      step_s, start_hz, start_hz, 0, NULL);
    double result_hz = NAN;
    double last_rate = 0;
    double last_frequency = 0;
    for (size_t i = 0; plus && cross && i + 2 < plus->data->length && isnan(result_hz); i++) {
        const double before = orbital_frequency(plus, cross, i);
        const double after = orbital_frequency(plus, cross, i + 1);
        const double frequency = (before + after) / 2;
        const double rate = ADIABATICITY * (after - before) / (frequency * frequency);
        if (rate >= 1) {
            const double beyond = (rate - 1) / (rate - last_rate);
            result_hz = (frequency - beyond * (frequency - last_frequency)) / (M_PI * step_s);
        }
        last_rate = rate;
        last_frequency = frequency;
    }
    XLALDestroyREAL8TimeSeries(plus);
    XLALDestroyREAL8TimeSeries(cross);
    return result_hz;
}

double cutoff_hz(CutoffRule rule, const Parameters *parameters) {
    if (rule == CUTOFF_SCHWARZSCHILD) {
        return isco_hz(parameters->mass_1 + parameters->mass_2, 0);
    }
    return rule == CUTOFF_KERR ? isco_hz(remnant_mass_msun(parameters), remnant_spin(parameters))
                               : adiabatic_hz(parameters);
}

double cutoff_median_hz(CutoffRule rule, const Posterior *posterior) {
    double values[MEDIAN_SAMPLES];
    int count = 0;
    const int tried = MIN(MEDIAN_SAMPLES, posterior->sample_count);
    for (int i = 0; i < tried; i++) {
        values[count] = cutoff_hz(rule, &posterior->samples[i].parameters);
        count += !isnan(values[count]);
    }
    return 2 * count > tried ? interval_of(values, count).median : NAN;
}

bool network_part(const Network *whole, SignalPart part, double cutoff_hz, Network *network,
                  ChorusError *error) {
    const double bin = ceil(cutoff_hz * whole->duration_s);
    if (!(bin > whole->first_bin + 1 && bin < whole->end_bin - 1)) {
        return bad_input(error, "a cutoff of %g Hz is not inside the band, %g to %g Hz", cutoff_hz,
                         whole->first_bin / whole->duration_s,
                         (whole->end_bin - 1) / whole->duration_s);
    }
    *network = *whole;
    *(part == INSPIRAL ? &network->end_bin : &network->first_bin) = (int)bin;
    for (int i = 0; i < network->count; i++) {
        network->detectors[i].inverse_psd = g_new0(double, network->end_bin);
        for (int j = network->first_bin; j < network->end_bin; j++) {
            network->detectors[i].inverse_psd[j] = whole->detectors[i].inverse_psd[j];
        }
    }
    return true;
}

void network_part_clear(Network *network) {
    for (int i = 0; i < network->count; i++) {
        g_free(network->detectors[i].inverse_psd);
    }
}
