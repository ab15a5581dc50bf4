#include "io/config/calibration.h"

#include <string.h>

#include "io/data/digest.h"
#include "io/data/envelope_file.h"

static const char ENVELOPES[] = "spline-calibration-envelope-dict";
static const char *const CONSTANTS[CURVE_PARTS] = {"spline-calibration-amplitude-uncertainty-dict",
                                                   "spline-calibration-phase-uncertainty-dict"};

static bool read_correction(const Config *config, const char *detector, Correction *correction,
                            ChorusError *error) {
    static const char KEY[] = "calibration-correction-type";
    if (!config_has(config, KEY)) {
        *correction = strcmp(detector, "V1") == 0 ? CORRECTS_TEMPLATE : CORRECTS_DATA;
        return true;
    }
    const Literal *value = config_value(config, KEY);
    value = value->kind == LITERAL_DICT ? config_entry(config, KEY, detector) : value;
    if (!value) {
        return config_refuse(config, KEY, error, "it has no entry for %s", detector);
    }
    *correction = same_name(value->text, "data") ? CORRECTS_DATA : CORRECTS_TEMPLATE;
    return *correction == CORRECTS_DATA || same_name(value->text, "template") ||
           config_refuse(config, KEY, error, "expected data or template, not `%.80s`", value->text);
}

static bool read_constants(const Config *config, const char *detector, Calibration *calibration,
                           ChorusError *error) {
    for (int part = 0; part < CURVE_PARTS; part++) {
        const Literal *entry = config_entry(config, CONSTANTS[part], detector);
        if (!entry) {
            return config_refuse(config, "calibration-model", error,
                                 "%s has no entry in %s, nor in %s", detector, ENVELOPES,
                                 CONSTANTS[part]);
        }
        const double sigma = value_number(entry);
        if (!(sigma > 0 && sigma < IMPLAUSIBLE_ERROR)) {
            return config_refuse(config, CONSTANTS[part], error,
                                 "%s: expected %s above 0 and below %g, not `%.80s`", detector,
                                 part == CURVE_PHASE ? "radians" : "a fraction", IMPLAUSIBLE_ERROR,
                                 entry->text);
        }
        for (int knot = 0; knot < calibration->knot_count; knot++) {
            calibration->sigma[part * calibration->knot_count + knot] = sigma;
        }
    }
    return true;
}

static bool read_uncertainty(const Config *config, bool open_files, Detector *detector,
                             ChorusError *error) {
    const Literal *envelope = config_entry(config, ENVELOPES, detector->name);
    if (!envelope) {
        return read_constants(config, detector->name, &detector->calibration, error);
    }
    Correction correction = CORRECTS_DATA;
    if (!read_correction(config, detector->name, &correction, error)) {
        return false;
    }
    return !open_files ||
           envelope_file_read(envelope->text, correction, &detector->calibration, error) ||
           config_blame(config, ENVELOPES, error);
}

static bool check_without_model(Config *config, ChorusError *error) {
    if (config_has(config, ENVELOPES) || config_has(config, CONSTANTS[CURVE_AMPLITUDE]) ||
        config_has(config, CONSTANTS[CURVE_PHASE])) {
        config_note(config, "calibration-model is not set, so the calibration is taken as exact");
    }
    return !config_flag(config, "calibration-marginalization") ||
           config_refuse(config, "calibration-marginalization", error,
                         "it needs calibration-model = CubicSpline");
}

bool calibration_load(Config *config, const Segment *segment, bool open_files, Network *network,
                      ChorusError *error) {
    if (!config_has(config, "calibration-model")) {
        return check_without_model(config, error);
    }
    const double knot_count = config_number(config, "spline-calibration-nodes");
    if (knot_count < LEAST_KNOTS || knot_count > MAX_KNOTS) {
        return config_refuse(config, "spline-calibration-nodes", error,
                             "expected a number from %d to %d", LEAST_KNOTS, MAX_KNOTS);
    }
    for (int d = 0; d < network->count; d++) {
        network->detectors[d].calibration =
            (Calibration){.knot_count = (int)knot_count,
                          .minimum_hz = segment->bands[d].minimum_hz,
                          .maximum_hz = segment->bands[d].maximum_hz};
        if (!read_uncertainty(config, open_files, &network->detectors[d], error)) {
            return false;
        }
        const Calibration *read = &network->detectors[d].calibration;
        digest_numbers(config_content(config), read->mean, calibration_value_count(read));
        digest_numbers(config_content(config), read->sigma, calibration_value_count(read));
    }
    return true;
}
