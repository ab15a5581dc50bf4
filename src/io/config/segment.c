#include "io/config/segment.h"

#include <lal/LALConstants.h>
#include <lal/LALSimInspiral.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "model/polarisations.h"

enum { MAX_SAMPLES = 1U << 22U }; /* 256 s at 16384 Hz */

/* LAL's table of leap seconds starts half a day before GPS time 0, and its clock has 31 bits. */
static const double EARLIEST_GPS = -40000;
static const double LATEST_GPS = 2.1e9;

static const double DURATION_SAFETY = 1.1; /* bilby's */

static int by_name(const void *first, const void *second) {
    return strcmp(((const Detector *)first)->name, ((const Detector *)second)->name);
}

static bool read_detectors(const Config *config, Network *network, ChorusError *error) {
    g_auto(GStrv) names = value_words(config_value(config, "detectors"));
    for (char **name = names; *name; name++) {
        Detector detector;
        if (!detector_named(*name, &detector, error)) {
            return false;
        }
        for (int i = 0; i < network->count; i++) {
            if (by_name(&network->detectors[i], &detector) == 0) {
                return bad_input(error, "%s is named twice", detector.name);
            }
        }
        network->detectors[network->count++] = detector;
    }
    qsort(network->detectors, network->count, sizeof(Detector), by_name);
    return network->count > 0 || bad_input(error, "name at least one of H1, L1, V1 and K1");
}

static bool read_times(const Config *config, Segment *segment, ChorusError *error) {
    if (config_flag(config, "zero-noise") && config_flag(config, "gaussian-noise")) {
        return config_refuse(config, "gaussian-noise", error, "zero-noise is True as well");
    }
    if (config_number(config, "n-simulation") > 1) {
        return config_refuse(config, "n-simulation", error, "a run analyses one simulation");
    }
    segment->is_simulated =
        config_flag(config, "zero-noise") || config_flag(config, "gaussian-noise");
    segment->trigger_time =
        config_has(config, "trigger-time") ? config_number(config, "trigger-time") : 0;
    segment->duration_s = config_number(config, "duration");
    segment->rate_hz = config_number(config, "sampling-frequency");
    segment->start_time = segment->trigger_time + config_number(config, "post-trigger-duration") -
                          segment->duration_s;
    const double samples = segment->duration_s * segment->rate_hz;
    if (samples > MAX_SAMPLES || samples < 2 || fabs(remainder(samples, 2)) > 1e-6) {
        return config_refuse(config, "duration", error,
                             "%g s at %g Hz is %.10g samples; it must be an even number, up to %d",
                             segment->duration_s, segment->rate_hz, samples, MAX_SAMPLES);
    }
    segment->sample_count = (int)lrint(samples);
    if (segment->start_time < EARLIEST_GPS || segment->start_time > LATEST_GPS) {
        return config_refuse(config, "trigger-time", error,
                             "the segment starts at %g, which is "
                             "no GPS time from %g to %g",
                             segment->start_time, EARLIEST_GPS, LATEST_GPS);
    }
    if (!segment->is_simulated &&
        2 * config_number(config, "tukey-roll-off") > segment->duration_s) {
        return config_refuse(config, "tukey-roll-off", error, "it is over half the duration");
    }
    return true;
}

static bool read_frequency(const Literal *value, double *frequency_hz, ChorusError *error) {
    static const Key FREQUENCY = {.type = POSITIVE_VALUE};
    *frequency_hz = value_number(value);
    return value_is_unset(value) ? bad_input(error, "expected a frequency, not None")
                                 : value_check(&FREQUENCY, value, error);
}

/* One number, or a dictionary. As in bilby_pipe, the range is that of all its entries. */
static bool read_frequencies(const Literal *value, const Network *network, double *each_hz,
                             Band *range, ChorusError *error) {
    const bool is_dict = value->kind == LITERAL_DICT;
    *range = (Band){INFINITY, 0};
    for (int i = 0; i < (is_dict ? value->count : 1); i++) {
        const Literal *entry = is_dict ? &value->items[i] : value;
        Detector known;
        double frequency_hz = 0;
        if (is_dict && !same_name(entry->key, "waveform") &&
            !detector_named(entry->key, &known, error)) {
            return false;
        }
        if (!read_frequency(entry, &frequency_hz, error)) {
            return false;
        }
        *range = (Band){MIN(range->minimum_hz, frequency_hz), MAX(range->maximum_hz, frequency_hz)};
    }
    for (int i = 0; i < network->count; i++) {
        const Literal *entry = is_dict ? literal_find(value, network->detectors[i].name) : value;
        if (!entry) {
            return bad_input(error, "it has no entry for %s", network->detectors[i].name);
        }
        each_hz[i] = value_number(entry);
    }
    return true;
}

static bool read_bands(const Config *config, const Network *network, Segment *segment,
                       ChorusError *error) {
    const double nyquist_hz = segment->rate_hz / 2;
    double minimum_hz[MAX_DETECTORS] = {0};
    double maximum_hz[MAX_DETECTORS] = {nyquist_hz, nyquist_hz, nyquist_hz, nyquist_hz};
    Band minima;
    Band maxima = {nyquist_hz, nyquist_hz};
    if (!read_frequencies(config_value(config, "minimum-frequency"), network, minimum_hz, &minima,
                          error)) {
        return config_blame(config, "minimum-frequency", error);
    }
    if (config_has(config, "maximum-frequency") &&
        !read_frequencies(config_value(config, "maximum-frequency"), network, maximum_hz, &maxima,
                          error)) {
        return config_blame(config, "maximum-frequency", error);
    }
    segment->model_band = (Band){minima.minimum_hz, MIN(maxima.maximum_hz, nyquist_hz)};
    for (int i = 0; i < network->count; i++) {
        const Band band = {minimum_hz[i], MIN(maximum_hz[i], nyquist_hz)};
        if (band.minimum_hz >= band.maximum_hz ||
            first_bin_from(band.minimum_hz, segment->duration_s) >=
                end_bin_after(band.maximum_hz, segment->duration_s)) {
            return config_refuse(config, "minimum-frequency", error,
                                 "the band of %s is empty: it runs from %g Hz to %g Hz, the lower "
                                 "of maximum-frequency and half the sampling-frequency",
                                 network->detectors[i].name, band.minimum_hz, band.maximum_hz);
        }
        segment->bands[i] = band;
    }
    return true;
}

bool segment_read(const Config *config, Segment *segment, Network *network, ChorusError *error) {
    if (!read_detectors(config, network, error)) {
        return config_blame(config, "detectors", error);
    }
    if (!read_times(config, segment, error) || !read_bands(config, network, segment, error)) {
        return false;
    }
    network->start_time = segment->start_time;
    network->duration_s = segment->duration_s;
    return true;
}

bool segment_holds(const Segment *segment, double gps_time) {
    return gps_time >= segment->start_time && gps_time <= segment->start_time + segment->duration_s;
}

bool check_signal_duration(const Segment *segment, double frequency_hz,
                           const Parameters *parameters, double slack_s, ChorusError *error) {
    const double duration_s = DURATION_SAFETY * XLALSimInspiralTaylorF2ReducedSpinChirpTime(
                                                    frequency_hz, parameters->mass_1 * LAL_MSUN_SI,
                                                    parameters->mass_2 * LAL_MSUN_SI, 0, -1);
    return duration_s <= segment->duration_s + slack_s ||
           bad_input(error,
                     "the signal of masses %.3g and %.3g lasts %.1f s from %g Hz, longer than the "
                     "segment's duration of %g s; enforce-signal-duration = False allows that",
                     parameters->mass_1, parameters->mass_2, duration_s, frequency_hz,
                     segment->duration_s);
}
