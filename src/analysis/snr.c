/* The precession SNR is that of Fairhurst et al., arXiv:1908.05707, in PESummary's conventions: a
 * precessing (2,2) mode is a sum of five harmonics h^k, and the quieter of the first two, made
 * orthogonal to the other, carries the evidence for precession. */
#include "analysis/snr.h"

#include <glib.h>
#include <math.h>

/* PESummary takes the harmonics from this model, whatever that of the analysis. */
static const char PRECESSION_MODEL[] = "IMRPhenomPv2";

/* Seen along J a binary shows only h^0 and h^4, and edge-on only odd or only even harmonics. So
 * each of h^0 and h^1 is a weighted sum of two views. `psi` is measured from J. */
static const struct {
    int harmonic;
    double weight, theta_jn, phi_jl, phase, psi;
} VIEWS[] = {
    {0, -0.5, 0, 0, 0, 0},
    {0, 0.5, 0, 0, M_PI_4, M_PI_4},
    {1, -0.25, M_PI_2, 0, M_PI_4, M_PI_4},
    {1, 0.25, M_PI_2, M_PI_2, 0, M_PI_4},
};

bool snr_meter_init(SnrMeter *meter, const Network *network, Model *model, ChorusError *error) {
    ModelSettings settings = model->settings;
    g_strlcpy(settings.name, PRECESSION_MODEL, sizeof settings.name);
    settings.argument_count = 0;
    settings.mode_count = 0;
    *meter = (SnrMeter){
        .network = network,
        .model = model,
        .precession_model = model_create(&settings, error),
        .signal = polarisations_create(&settings, network->end_bin),
        .harmonics = {g_new(double complex, network->end_bin),
                      g_new(double complex, network->end_bin)},
    };
    return meter->precession_model != NULL;
}

void snr_meter_clear(SnrMeter *meter) {
    model_free(meter->precession_model);
    polarisations_free(&meter->signal);
    g_free(meter->harmonics[0]);
    g_free(meter->harmonics[1]);
}

static double squared(double complex value) {
    return creal(value * conj(value));
}

static void take_products(const Network *network, double complex *const pair[2],
                          Products *products) {
    for (int i = 0; i < network->count; i++) {
        products[i] = (Products){0};
        for (int k = network->first_bin; k < network->end_bin; k++) {
            const double weight = 4 / network->duration_s * network->detectors[i].inverse_psd[k];
            products[i].first += weight * squared(pair[0][k]);
            products[i].second += weight * squared(pair[1][k]);
            products[i].mixed += weight * conj(pair[0][k]) * pair[1][k];
        }
    }
}

/* The squared SNR of a times the first waveform plus b times the second. */
static double power_of_sum(const Products *products, double complex a, double complex b) {
    return squared(a) * products->first + squared(b) * products->second +
           2 * creal(conj(a) * b * products->mixed);
}

bool measure_polarisations(SnrMeter *meter, const Parameters *parameters, Loudness *loudness) {
    Parameters nearby = *parameters;
    nearby.luminosity_distance = 1;
    if (!model_polarisations(meter->model, &nearby, &meter->signal)) {
        return false;
    }
    take_products(meter->network, meter->signal.strain, loudness->polarisations);
    return true;
}

/* What to add to bilby's psi, which is measured from L, to measure it from J. */
static double psi_shift(const Parameters *parameters, double opening_angle) {
    const double sine = sin(opening_angle);
    return M_PI_2 + atan2(-sine * cos(parameters->phi_jl),
                          sin(parameters->theta_jn) * cos(opening_angle) -
                              cos(parameters->theta_jn) * sine * sin(parameters->phi_jl));
}

bool measure_precession(SnrMeter *meter, const Parameters *parameters, Loudness *loudness) {
    Parameters seen = *parameters;
    seen.luminosity_distance = 1;
    seen.theta_jn = 0;
    Binary binary;
    View along_j;
    binary_from_parameters(&seen, meter->model->settings.reference_frequency_hz, &binary, &along_j);
    loudness->opening_angle = along_j.iota;

    const int bin_count = meter->network->end_bin;
    for (int k = 0; k < bin_count; k++) {
        meter->harmonics[0][k] = meter->harmonics[1][k] = 0;
    }
    for (size_t i = 0; along_j.iota > 0 && i < G_N_ELEMENTS(VIEWS); i++) {
        seen.theta_jn = VIEWS[i].theta_jn;
        seen.phi_jl = VIEWS[i].phi_jl;
        seen.phase = VIEWS[i].phase;
        if (!model_polarisations(meter->precession_model, &seen, &meter->signal)) {
            return false;
        }
        const double turn = 2 * (VIEWS[i].psi - psi_shift(&seen, along_j.iota));
        const double plus = VIEWS[i].weight * cos(turn);
        const double cross = -VIEWS[i].weight * sin(turn);
        for (int k = 0; k < bin_count; k++) {
            meter->harmonics[VIEWS[i].harmonic][k] +=
                plus * meter->signal.strain[PLUS][k] + cross * meter->signal.strain[CROSS][k];
        }
    }
    take_products(meter->network, meter->harmonics, loudness->harmonics);
    return true;
}

/* The squared precession SNR in one detector, for a response in the frame of J. */
static double precession_power(const Products *harmonics, const Parameters *parameters, double plus,
                               double cross) {
    if (!(harmonics->first > 0 && harmonics->second > 0)) {
        return 0;
    }
    const double cosine = cos(parameters->theta_jn);
    const double complex a0 = (1 + cosine * cosine) / 2 * plus - I * cosine * cross;
    const double complex a1 =
        2 * sin(parameters->theta_jn) * cexp(-I * parameters->phi_jl) * (cosine * plus - I * cross);
    const double unshared = 1 - squared(harmonics->mixed) / (harmonics->first * harmonics->second);
    const double quieter =
        unshared * MIN(squared(a0) * harmonics->first, squared(a1) * harmonics->second);
    return MAX(0, MIN(quieter, power_of_sum(harmonics, a0, a1) - quieter));
}

Snr loudness_snr(const Network *network, const Loudness *loudness, const Parameters *parameters) {
    const double complex turn = cexp(-2 * I * psi_shift(parameters, loudness->opening_angle));
    double power = 0;
    double precession = 0;
    for (int i = 0; i < network->count; i++) {
        const Response response = detector_response(&network->detectors[i], parameters);
        const double complex from_j = (response.plus + I * response.cross) * turn;
        power += power_of_sum(&loudness->polarisations[i], response.plus, response.cross);
        precession +=
            precession_power(&loudness->harmonics[i], parameters, creal(from_j), cimag(from_j));
    }
    const double distance_mpc = parameters->luminosity_distance;
    return (Snr){sqrt(power) / distance_mpc, sqrt(precession) / distance_mpc};
}
