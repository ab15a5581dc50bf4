#include "io/config/data.h"

#include <math.h>
#include <string.h>

#include "detector/injection.h"
#include "io/config/source.h"
#include "io/data/noise_file.h"

/* A curve that stops closer than this to an end of the band is not worth a note. */
static const double UNREMARKED_GAP_HZ = 1;

/* Noise that matches its curve has a whitened power near 1 in most bins, even with a signal or a
 * glitch in it. Wrong units, or another channel, give far more than this. */
static const double IMPLAUSIBLE_POWER = 1e4;

static double estimation_duration_s(const Config *config, const Segment *segment) {
    return MIN(config_number(config, "psd-length") * segment->duration_s,
               config_number(config, "psd-maximum-duration"));
}

static const char *noise_key(const Config *config, const char *detector) {
    return config_entry(config, "asd-dict", detector) ? "asd-dict" : "psd-dict";
}

static bool check_noise_settings(const Config *config, const Segment *segment, const char *detector,
                                 ChorusError *error) {
    const Literal *psd = config_entry(config, "psd-dict", detector);
    const Literal *asd = config_entry(config, "asd-dict", detector);
    if (psd && asd) {
        return config_refuse(config, "asd-dict", error, "%s is in psd-dict too", detector);
    }
    if (psd || asd) {
        return true;
    }
    const char *key = config_has(config, "psd-dict") ? "psd-dict" : "asd-dict";
    if (config_has(config, key) && !literal_find(config_value(config, key), detector)) {
        return config_refuse(config, key, error,
                             "it has no entry for %s: give a file, or None for "
                             "the default",
                             detector);
    }
    if (!segment->is_simulated && estimation_duration_s(config, segment) < segment->duration_s) {
        return config_refuse(config, "psd-length", error,
                             "with psd-maximum-duration, it leaves less than one segment");
    }
    return segment->is_simulated || config_number(config, "psd-fractional-overlap") <= 0.99 ||
           config_refuse(config, "psd-fractional-overlap", error, "it may be at most 0.99");
}

bool data_check_settings(Config *config, const Segment *segment, const Network *network,
                         bool needs_strain, ChorusError *error) {
    if (segment->is_simulated && config_has(config, "data-dict")) {
        config_note(config, "the data is simulated, so data-dict is not read");
    }
    for (int i = 0; i < network->count; i++) {
        const char *detector = network->detectors[i].name;
        const bool has_curve = config_entry(config, noise_key(config, detector), detector) != NULL;
        const bool reads_strain = !segment->is_simulated && (needs_strain || !has_curve);
        if ((reads_strain && !source_check(config, detector, error)) ||
            !check_noise_settings(config, segment, detector, error)) {
            return false;
        }
    }
    return true;
}

static bool estimate_noise(Config *config, const Segment *segment, const char *detector,
                           NoiseCurve *curve, ChorusError *error) {
    const double duration_s = estimation_duration_s(config, segment);
    const double offset_s = config_has(config, "psd-start-time")
                                ? config_number(config, "psd-start-time")
                                : -duration_s;
    Series series = {0};
    if (!source_read(config, detector, segment->start_time + offset_s, duration_s, &series,
                     error)) {
        error_within(error, "with no psd-dict, %g s of data (psd-length) give the noise",
                     duration_s);
        return config_blame(config, source_key(config, detector), error);
    }
    const Welch welch = {
        .duration_s = segment->duration_s,
        .overlap_s = config_number(config, "psd-fractional-overlap") * segment->duration_s,
        .roll_off_s = config_number(config, "tukey-roll-off"),
        .takes_median = config_is(config, "psd-method", "median"),
    };
    *curve = series_noise_curve(&series, welch);
    series_clear(&series);
    return true;
}

static bool find_noise(Config *config, const Segment *segment, const char *detector,
                       NoiseCurve *curve, ChorusError *error) {
    const char *key = noise_key(config, detector);
    const Literal *file = config_entry(config, key, detector);
    if (file) {
        const Density density = strcmp(key, "asd-dict") == 0 ? AMPLITUDE_DENSITY : POWER_DENSITY;
        if (!noise_file_read(file->text, detector, density, curve, error)) {
            return config_blame(config, key, error);
        }
        digest_noise_curve(config_content(config), curve);
        return true;
    }
    return segment->is_simulated ? noise_curve_design(default_design(detector), curve)
                                 : estimate_noise(config, segment, detector, curve, error);
}

/* Bins where the curve says nothing get no weight, as in bilby. */
static bool weigh_band(Config *config, const NoiseCurve *curve, Band band, Network *network,
                       Detector *detector, ChorusError *error) {
    const double duration_s = network->duration_s;
    Band known = {INFINITY, 0};
    const int end_bin = end_bin_after(band.maximum_hz, duration_s);
    for (int k = first_bin_from(band.minimum_hz, duration_s); k < end_bin; k++) {
        const double frequency_hz = k / duration_s;
        const double psd = noise_curve_at(curve, frequency_hz);
        if (!(psd > 0)) {
            return bad_input(error, "the noise curve of %s is %s at %g Hz, inside the band",
                             detector->name, isnan(psd) ? "NaN" : "zero", frequency_hz);
        }
        if (isfinite(psd)) {
            detector->inverse_psd[k] = 1 / psd;
            known = (Band){MIN(known.minimum_hz, frequency_hz), frequency_hz};
            network->first_bin = MIN(network->first_bin, k);
            network->end_bin = MAX(network->end_bin, k + 1);
        }
    }
    if (known.maximum_hz == 0) {
        return bad_input(error, "the noise curve of %s covers none of its band, %g to %g Hz",
                         detector->name, band.minimum_hz, band.maximum_hz);
    }
    if (known.minimum_hz > band.minimum_hz + UNREMARKED_GAP_HZ ||
        known.maximum_hz < band.maximum_hz - UNREMARKED_GAP_HZ) {
        config_note(config,
                    "the noise curve of %s covers only %g to %g Hz of its band, %g to %g "
                    "Hz; the rest is left out",
                    detector->name, known.minimum_hz, known.maximum_hz, band.minimum_hz,
                    band.maximum_hz);
    }
    return true;
}

bool data_load_noise(Config *config, const Segment *segment, Network *network, ChorusError *error) {
    const int bin_count = segment->sample_count / 2 + 1;
    network->first_bin = bin_count;
    network->end_bin = 0;
    for (int i = 0; i < network->count; i++) {
        Detector *detector = &network->detectors[i];
        detector->strain = g_new0(double complex, bin_count);
        detector->inverse_psd = g_new0(double, bin_count);
        NoiseCurve curve = {0};
        if (!find_noise(config, segment, detector->name, &curve, error)) {
            return false;
        }
        const bool done = weigh_band(config, &curve, segment->bands[i], network, detector, error);
        noise_curve_clear(&curve);
        if (!done) {
            return config_blame(config, noise_key(config, detector->name), error);
        }
    }
    return true;
}

static bool check_level(const Network *network, const Detector *detector, ChorusError *error) {
    int counted = 0;
    int too_loud = 0;
    for (int k = network->first_bin; k < network->end_bin; k++) {
        const double power = 2 / network->duration_s * detector->inverse_psd[k] *
                             creal(detector->strain[k] * conj(detector->strain[k]));
        counted += detector->inverse_psd[k] > 0;
        too_loud += power > IMPLAUSIBLE_POWER;
    }
    return 2 * too_loud <= counted ||
           bad_input(error,
                     "over most of the band, the data of %s has over %g times the power of "
                     "its noise curve: check the channel, the units and tukey-roll-off",
                     detector->name, IMPLAUSIBLE_POWER);
}

static bool load_real_strain(Config *config, const Segment *segment, const Polarisations *signal,
                             const Parameters *injection, Network *network, ChorusError *error) {
    for (int i = 0; i < network->count; i++) {
        Detector *detector = &network->detectors[i];
        Series series = {0};
        if (!source_read(config, detector->name, segment->start_time, segment->duration_s, &series,
                         error)) {
            return config_blame(config, source_key(config, detector->name), error);
        }
        if (signal) {
            inject_into_series(&series, detector, signal, injection);
        }
        g_free(detector->strain);
        detector->strain =
            series_spectrum(&series, config_number(config, "tukey-roll-off"), network->end_bin);
        series_clear(&series);

        /* Files at different rates start on different samples. Count time from the first's. */
        network->start_time = i == 0 ? series.start_time : network->start_time;
        const double turns = (series.start_time - network->start_time) / network->duration_s;
        for (int k = 0; turns != 0 && k < network->end_bin; k++) {
            detector->strain[k] *= cexp(-2 * M_PI * I * turns * k);
        }
        if (!check_level(network, detector, error)) {
            return config_blame(config, noise_key(config, detector->name), error);
        }
    }
    return true;
}

bool data_load_strain(Config *config, const Segment *segment, const Polarisations *signal,
                      const Parameters *injection, Network *network, ChorusError *error) {
    if (!segment->is_simulated) {
        return load_real_strain(config, segment, signal, injection, network, error);
    }
    if (config_flag(config, "gaussian-noise")) {
        add_gaussian_noise(network, segment->sample_count,
                           (uint64_t)config_number(config, "generation-seed"));
    }
    if (signal) {
        inject_into_network(network, signal, injection);
    }
    return true;
}
