/* Strain as text: GWOSC's one column under a header, or gwpy's times and values. */
#include <limits.h>
#include <math.h>
#include <string.h>

#include "io/data/rows.h"
#include "io/data/stretch.h"

static const double HIGHEST_RATE_HZ = 1e6;

typedef struct {
    double start_time, rate_hz;
} Clock;

/* The number in the pattern's group, or NaN. */
static double header_number(const Rows *rows, const char *pattern) {
    g_autoptr(GRegex) regex = g_regex_new(pattern, G_REGEX_RAW, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(regex, rows->header->str, 0, &match)) {
        return NAN;
    }
    g_autofree char *digits = g_match_info_fetch(match, 1);
    return g_ascii_strtod(digits, NULL);
}

static bool clock_from_header(const Rows *rows, Clock *clock, ChorusError *error) {
    *clock = (Clock){header_number(rows, "(?i)starting GPS ([0-9.]+)"),
                     header_number(rows, "(?i)([0-9.]+) samples per second")};
    return !isnan(clock->start_time + clock->rate_hz) ||
           bad_input(error, "one column of strain needs GWOSC's header, with `starting GPS T` and "
                            "`N samples per second`");
}

/* Printed GPS times are too coarse for neighbours to give the rate, so this spans a second. */
static bool clock_from_times(const char *path, Clock *clock, ChorusError *error) {
    g_auto(Rows) rows = {0};
    if (!rows_open(path, &rows, error) || !rows_next(&rows, error)) {
        return false;
    }
    clock->start_time = rows.values[0];
    double span_s = 0;
    for (int steps = 0; !rows.has_ended && span_s < 1; steps++) {
        span_s = rows.values[0] - clock->start_time;
        clock->rate_hz = rint(steps / span_s);
        if (!rows_next(&rows, error)) {
            return false;
        }
    }
    return (clock->rate_hz > 0 && clock->rate_hz <= HIGHEST_RATE_HZ) ||
           bad_input(error, "its first column must hold GPS times in even steps");
}

bool stretch_read_text(Stretch *stretch, const char *path, ChorusError *error) {
    g_auto(Rows) rows = {0};
    if (!rows_open(path, &rows, error) || !rows_next(&rows, error)) {
        return false;
    }
    if (rows.columns > 2) {
        return bad_input(error, "expected times and strain, not %d columns", rows.columns);
    }
    const bool has_times = rows.columns == 2;
    Clock clock = {0};
    Share share = {0};
    if (!(has_times ? clock_from_times(path, &clock, error)
                    : clock_from_header(&rows, &clock, error)) ||
        !stretch_share(stretch, clock.start_time, clock.rate_hz, INT_MAX, &share, error)) {
        return false;
    }
    for (long i = 0; !rows.has_ended && i < share.first + share.count; i++) {
        const double place = (rows.values[0] - clock.start_time) * clock.rate_hz;
        if (has_times && !(fabs(place - (double)i) < 0.25)) {
            return bad_input(error, "line %d: the time %.6f breaks the even steps of 1/%g s",
                             rows.line, rows.values[0], clock.rate_hz);
        }
        if (i >= share.first) {
            share.samples[i - share.first] = rows.values[has_times];
        }
        if (!rows_next(&rows, error)) {
            return false;
        }
    }
    return true;
}
