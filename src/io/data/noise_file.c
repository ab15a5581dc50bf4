#include "io/data/noise_file.h"

#include <math.h>
#include <string.h>

#include "io/data/digest.h"
#include "io/data/rows.h"

/* At their best, detectors have powers near 1e-46 and amplitudes near 1e-23. */
static const double POWER_OR_AMPLITUDE = 1e-30;

/* No detector is this noisy: such a power is a filler, for frequencies outside a curve's band. */
static const double FILLER_POWER = 1e-20;

enum { MAX_CURVE_ROWS = 1U << 23U };

static const char *const SITES[][2] = {
    {"H1", "HANFORD"}, {"L1", "LIVINGSTON"}, {"V1", "VIRGO"}, {"K1", "KAGRA"}};

/* Where the text names that detector, or NULL. */
static const char *find_site(const char *text, size_t site) {
    const char *place = strcasestr(text, SITES[site][0]);
    return place ? place : strcasestr(text, SITES[site][1]);
}

static int count_sites(const char *text) {
    int count = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(SITES); i++) {
        count += find_site(text, i) != NULL;
    }
    return count;
}

/* Whether a line heads a column of frequencies and one for each of several detectors. */
static bool heads_several_curves(const char *line) {
    const char *cells = line + strspn(line, "#% \t");
    g_auto(GStrv) heads =
        g_regex_split_simple(strpbrk(cells, ",;\t") ? "[,;\t]+" : " +", cells, G_REGEX_RAW, 0);
    int named = 0;
    for (char **head = heads; *head; head++) {
        if (**head && count_sites(*head) != (head > heads)) {
            return false;
        }
        named += head > heads && **head;
    }
    return named > 1;
}

/* The detector's column if the line names as many detectors as there are curves, or else 0. */
static int column_in_line(const char *line, const char *detector, int curves) {
    const char *places[G_N_ELEMENTS(SITES)];
    const char *own = NULL;
    for (size_t i = 0; i < G_N_ELEMENTS(SITES); i++) {
        places[i] = find_site(line, i);
        own = g_strcmp0(detector, SITES[i][0]) == 0 ? places[i] : own;
    }
    int column = 0;
    for (size_t i = 0; own && i < G_N_ELEMENTS(SITES); i++) {
        column += places[i] && places[i] <= own;
    }
    return count_sites(line) == curves ? column : 0;
}

static bool choose_column(const Rows *rows, const char *detector, int *column, ChorusError *error) {
    if (rows->columns < 2) {
        return bad_input(error, "it needs frequencies and a second column");
    }
    g_auto(GStrv) lines = g_strsplit(rows->header->str, "\n", -1);
    for (int i = (int)g_strv_length(lines) - 1; i >= 0; i--) {
        if (rows->columns == 2 && heads_several_curves(lines[i])) {
            return bad_input(error,
                             "line %d names a column for each of several detectors, but line %d "
                             "has only one curve; if that serves them all, remove the names",
                             i + 1, rows->line);
        }
        *column = rows->columns > 2 ? column_in_line(lines[i], detector, rows->columns - 1) : 0;
        if (*column > 0) {
            return true;
        }
    }
    *column = 1;
    return rows->columns == 2 ||
           bad_input(error, "it has %d columns, and no header says which is that of %s",
                     rows->columns, detector ? detector : "the curve");
}

static bool check_row(const GArray *frequencies, double frequency_hz, double value,
                      ChorusError *error) {
    const guint count = frequencies->len;
    if (count == MAX_CURVE_ROWS) {
        return bad_input(error, "a curve may have at most %d rows", MAX_CURVE_ROWS);
    }
    if (!isfinite(frequency_hz) ||
        (count > 0 && frequency_hz < g_array_index(frequencies, double, count - 1))) {
        return bad_input(error,
                         "the frequencies must increase, in the first column, and %g does not",
                         frequency_hz);
    }
    return !(value < 0) || bad_input(error, "a spectral density cannot be %g", value);
}

static bool read_columns(const char *path, const char *detector, GArray *frequencies,
                         GArray *values, ChorusError *error) {
    g_auto(Rows) rows = {0};
    int column = 0;
    if (!rows_open(path, &rows, error) || !rows_next(&rows, error) ||
        !choose_column(&rows, detector, &column, error)) {
        return false;
    }
    for (double last_hz = NAN; !rows.has_ended;) {
        if (!check_row(frequencies, rows.values[0], rows.values[column], error)) {
            return error_within(error, "line %d", rows.line);
        }
        if (rows.values[0] != last_hz) { /* frequencies printed with few digits repeat */
            g_array_append_val(frequencies, rows.values[0]);
            g_array_append_val(values, rows.values[column]);
        }
        last_hz = rows.values[0];
        if (!rows_next(&rows, error)) {
            return false;
        }
    }
    return values->len > 1 || bad_input(error, "a curve needs at least two rows");
}

static bool convert_to_power(double *values, int count, Density density, ChorusError *error) {
    double least = INFINITY;
    for (int i = 0; i < count; i++) {
        least = values[i] > 0 ? MIN(least, values[i]) : least;
        const double power = density == POWER_DENSITY ? values[i] : values[i] * values[i];
        values[i] = power == 0 || power > FILLER_POWER ? INFINITY : power;
    }
    if (least > sqrt(FILLER_POWER)) {
        return bad_input(error, "it holds no value as small as a detector's noise");
    }
    if (density == POWER_DENSITY && least > POWER_OR_AMPLITUDE) {
        return bad_input(error,
                         "its least value, %g, is that of an amplitude spectral density "
                         "(ASD), not a PSD: square it, or give it as asd-dict",
                         least);
    }
    if (density == AMPLITUDE_DENSITY && least < POWER_OR_AMPLITUDE) {
        return bad_input(error,
                         "its least value, %g, is that of a power spectral density (PSD), "
                         "not an ASD: give it as psd-dict",
                         least);
    }
    return true;
}

bool noise_file_read(const char *path, const char *detector, Density density, NoiseCurve *curve,
                     ChorusError *error) {
    if (!g_file_test(path, G_FILE_TEST_EXISTS) && noise_curve_design(path, curve)) {
        return true;
    }
    g_autoptr(GArray) frequencies = g_array_new(FALSE, FALSE, sizeof(double));
    g_autoptr(GArray) values = g_array_new(FALSE, FALSE, sizeof(double));
    if (!read_columns(path, detector, frequencies, values, error) ||
        !convert_to_power((double *)values->data, (int)values->len, density, error)) {
        return error_within(error, "%s", path);
    }
    curve->count = (int)values->len;
    curve->frequency_hz = g_array_steal(frequencies, NULL);
    curve->psd = g_array_steal(values, NULL);
    return true;
}

void digest_noise_curve(GChecksum *digest, const NoiseCurve *curve) {
    digest_numbers(digest, curve->frequency_hz, curve->count);
    digest_numbers(digest, curve->psd, curve->count);
}
