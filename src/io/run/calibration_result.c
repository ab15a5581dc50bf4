#include "io/run/calibration_result.h"

#include <math.h>

#include "io/prior/json.h"

/* After a detector's values come the frequencies of its knots, which are fixed. */
enum { KNOT_FREQUENCY = CURVE_PARTS, KINDS };

static char *parameter_name(const Detector *detector, int kind, int knot) {
    return g_strdup_printf("recalib_%s_%s_%d", detector->name,
                           kind == KNOT_FREQUENCY ? "frequency" : CURVE_PART_NAMES[kind], knot);
}

void calibration_add_columns(const Network *network, const Posterior *posterior, Table *table) {
    g_autofree double *column = g_new(double, posterior->sample_count + 1);
    for (int d = 0; d < network->count; d++) {
        const Calibration *calibration = &network->detectors[d].calibration;
        const int knot_count = calibration->knot_count;
        for (int i = 0; i < KINDS * knot_count; i++) {
            const int kind = i / knot_count;
            const int place = d * calibration_value_count(calibration) + i;
            for (int row = 0; row < posterior->sample_count; row++) {
                column[row] = kind == KNOT_FREQUENCY
                                  ? calibration_knot_hz(calibration, i % knot_count)
                                  : posterior->samples[row].curves[place];
            }
            g_autofree char *name = parameter_name(&network->detectors[d], kind, i % knot_count);
            table_set_numbers(table, name, column);
        }
    }
}

static Shape prior_of(const Calibration *calibration, int kind, int knot) {
    if (kind == KNOT_FREQUENCY) {
        const double frequency_hz = calibration_knot_hz(calibration, knot);
        return (Shape){.law = LAW_FIXED, .minimum = frequency_hz, .maximum = frequency_hz};
    }
    const int place = kind * calibration->knot_count + knot;
    return (Shape){.law = LAW_GAUSSIAN,
                   .minimum = -INFINITY,
                   .maximum = INFINITY,
                   .mu = calibration->mean[place],
                   .sigma = calibration->sigma[place]};
}

void calibration_add_priors(const Network *network, json_t *priors) {
    static const char *const SYMBOLS[KINDS] = {"A", "\\phi", "f"};
    for (int d = 0; d < network->count; d++) {
        const Detector *detector = &network->detectors[d];
        for (int kind = 0; kind < KINDS; kind++) {
            for (int knot = 0; knot < detector->calibration.knot_count; knot++) {
                const Shape shape = prior_of(&detector->calibration, kind, knot);
                g_autofree char *name = parameter_name(detector, kind, knot);
                g_autofree char *label =
                    g_strdup_printf("$%s^{%s}_{%d}$", SYMBOLS[kind], detector->name, knot);
                json_object_set_new(priors, name, named_shape_as_json(&shape, name, label));
            }
        }
    }
}
