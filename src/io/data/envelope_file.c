#include "io/data/envelope_file.h"

#include <math.h>

#include "base/spline.h"
#include "io/data/rows.h"

enum { FREQUENCY = 0, MEDIAN = 1, LOWER = 3, UPPER = 5, ENVELOPE_COLUMNS = 7 };
enum { LEAST_ENVELOPE_ROWS = 4, MAX_ENVELOPE_ROWS = 1U << 20U };

/* An envelope's end values hold this far beyond it, in ln f. */
static const double REACH_BEYOND_ENDS = 0.1;

typedef struct {
    double log_frequency;
    double mean[CURVE_PARTS], sigma[CURVE_PARTS];
} Entry;

/* A correction of the data is the inverse of one of the template. */
static Entry entry_from(const double *row, Correction correction) {
    const double sign = correction == CORRECTS_DATA ? -1 : 1;
    const double *magnitude = row + CURVE_AMPLITUDE;
    const double *phase = row + CURVE_PHASE;
    return (Entry){log(row[FREQUENCY]),
                   {pow(magnitude[MEDIAN], sign) - 1, sign * phase[MEDIAN]},
                   {fabs(pow(magnitude[UPPER], sign) - pow(magnitude[LOWER], sign)) / 2,
                    fabs(phase[UPPER] - phase[LOWER]) / 2}};
}

static bool add_row(const Rows *rows, Correction correction, GArray *entries, ChorusError *error) {
    const double *row = rows->values;
    if (rows->columns != ENVELOPE_COLUMNS) {
        return bad_input(error,
                         "expected %d columns, not %d: the frequency, and the magnitude and phase "
                         "at the median, at -1 sigma and at +1 sigma",
                         ENVELOPE_COLUMNS, rows->columns);
    }
    if (entries->len == MAX_ENVELOPE_ROWS) {
        return bad_input(error, "an envelope may have at most %d rows", MAX_ENVELOPE_ROWS);
    }
    if (row[FREQUENCY] == 0 && entries->len == 0) { /* it has no place on an axis of ln f */
        return true;
    }
    for (int column = 0; column < ENVELOPE_COLUMNS; column++) {
        const bool is_phase = column > FREQUENCY && column % 2 == 0;
        if (!isfinite(row[column]) || (!is_phase && row[column] <= 0)) {
            return bad_input(error, "column %d cannot be %g", column + 1, row[column]);
        }
    }
    const Entry entry = entry_from(row, correction);
    if (entries->len > 0 &&
        entry.log_frequency <= g_array_index(entries, Entry, entries->len - 1).log_frequency) {
        return bad_input(error, "the frequencies must increase, and %g does not", row[FREQUENCY]);
    }
    g_array_append_val(entries, entry);
    return true;
}

static bool read_entries(const char *path, Correction correction, GArray *entries,
                         ChorusError *error) {
    g_auto(Rows) rows = {0};
    if (!rows_open(path, &rows, error)) {
        return false;
    }
    while (rows_next(&rows, error)) {
        if (rows.has_ended) {
            return entries->len >= LEAST_ENVELOPE_ROWS ||
                   bad_input(error, "an envelope needs at least %d rows", LEAST_ENVELOPE_ROWS);
        }
        if (!add_row(&rows, correction, entries, error)) {
            return error_within(error, "line %d", rows.line);
        }
    }
    return false;
}

static bool interpolate(const Entry *entries, int count, Calibration *calibration,
                        ChorusError *error) {
    const double first = entries[0].log_frequency;
    const double last = entries[count - 1].log_frequency;
    if (log(calibration->minimum_hz) < first - REACH_BEYOND_ENDS ||
        log(calibration->maximum_hz) > last + REACH_BEYOND_ENDS) {
        return bad_input(error,
                         "it covers %g to %g Hz, but the band is %g to %g Hz; see "
                         "minimum-frequency and maximum-frequency",
                         exp(first), exp(last), calibration->minimum_hz, calibration->maximum_hz);
    }
    Spline spline = spline_create(2 * CURVE_PARTS, count);
    spline.count = count;
    for (int i = 0; i < count; i++) {
        spline.knots[i] = entries[i].log_frequency;
        for (int part = 0; part < CURVE_PARTS; part++) {
            spline_column(&spline, part)[i] = entries[i].mean[part];
            spline_column(&spline, CURVE_PARTS + part)[i] = entries[i].sigma[part];
        }
    }
    spline_fit(&spline, SPLINE_NOT_A_KNOT);
    for (int i = 0; i < calibration_value_count(calibration); i++) {
        const int part = i / calibration->knot_count;
        const double at = log(calibration_knot_hz(calibration, i % calibration->knot_count));
        calibration->mean[i] = spline_at(&spline, part, 0, CLAMP(at, first, last));
        calibration->sigma[i] = spline_at(&spline, CURVE_PARTS + part, 0, CLAMP(at, first, last));
    }
    spline_free(&spline);
    return true;
}

static bool check_sizes(const Calibration *calibration, ChorusError *error) {
    for (int i = 0; i < calibration_value_count(calibration); i++) {
        const int part = i / calibration->knot_count;
        if (!(calibration->sigma[i] > 0 && calibration->sigma[i] < IMPLAUSIBLE_ERROR &&
              fabs(calibration->mean[i]) < IMPLAUSIBLE_ERROR)) {
            return bad_input(error,
                             "at %g Hz it gives an error in %s of %g +/- %g. Magnitudes are near "
                             "1, phases are in radians, and the two bounds must differ",
                             calibration_knot_hz(calibration, i % calibration->knot_count),
                             CURVE_PART_NAMES[part], calibration->mean[i], calibration->sigma[i]);
        }
    }
    return true;
}

bool envelope_file_read(const char *path, Correction correction, Calibration *calibration,
                        ChorusError *error) {
    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(Entry));
    return (read_entries(path, correction, entries, error) &&
            interpolate((const Entry *)entries->data, (int)entries->len, calibration, error) &&
            check_sizes(calibration, error)) ||
           error_within(error, "%s", path);
}
