#include "io/data/stretch.h"

#include <errno.h>
#include <float.h>
#include <glib.h>
#include <glob.h>
#include <math.h>
#include <string.h>
#include <unistd.h>

enum { MAX_STRETCH_SAMPLES = 1U << 26U }; /* 4096 s at 16384 Hz */

/* Marks a sample that no file has given yet. NaN would not do: files hold it. */
static const double MISSING = -DBL_MAX;

static bool begin_series(Stretch *stretch, double file_start_time, double rate_hz,
                         ChorusError *error) {
    const double count = rint(stretch->duration_s * rate_hz);
    if (count < 2 || count > MAX_STRETCH_SAMPLES) {
        return bad_input(error, "%g s at its rate of %g Hz is not from 2 to %d samples",
                         stretch->duration_s, rate_hz, MAX_STRETCH_SAMPLES);
    }
    const double skipped = floor((stretch->start_time - file_start_time) * rate_hz);
    stretch->series = (Series){.start_time = file_start_time + skipped / rate_hz,
                               .rate_hz = rate_hz,
                               .count = (int)count,
                               .samples = g_new(double, (size_t)count)};
    for (int i = 0; i < stretch->series.count; i++) {
        stretch->series.samples[i] = MISSING;
    }
    return true;
}

bool stretch_share(Stretch *stretch, double file_start_time, double rate_hz, long file_count,
                   Share *share, ChorusError *error) {
    const Series *series = &stretch->series;
    *share = (Share){0};
    if (!(rate_hz > 0 && isfinite(rate_hz) && fabs(file_start_time) < 1e10)) {
        return bad_input(error, "it claims to start at GPS %g, at %g Hz", file_start_time, rate_hz);
    }
    if (file_start_time >= stretch->start_time + stretch->duration_s ||
        file_start_time + (double)file_count / rate_hz <= stretch->start_time) {
        return true;
    }
    rate_hz = fabs(rate_hz / rint(rate_hz) - 1) < 1e-9 ? rint(rate_hz) : rate_hz;
    if (!series->samples && !begin_series(stretch, file_start_time, rate_hz, error)) {
        return false;
    }
    const double place = (file_start_time - series->start_time) * rate_hz;
    if (rate_hz != series->rate_hz || fabs(place - rint(place)) > 0.1) {
        return bad_input(error,
                         "its samples, at %g Hz, do not line up with those of the file "
                         "before, at %g Hz",
                         rate_hz, series->rate_hz);
    }
    const long offset = lrint(place);
    share->first = MAX(0, -offset);
    share->count = MAX(0, MIN(file_count, series->count - offset) - share->first);
    share->samples = series->samples + MAX(0, offset);
    return true;
}

bool stretch_check(const Stretch *stretch, ChorusError *error) {
    const Series *series = &stretch->series;
    const double end_time = stretch->start_time + stretch->duration_s;
    if (!series->samples) {
        return bad_input(error, "the data does not cover GPS %.3f to %.3f, or any of it",
                         stretch->start_time, end_time);
    }
    bool all_zero = true;
    for (int i = 0; i < series->count; i++) {
        const double time = series->start_time + i / series->rate_hz;
        if (series->samples[i] == MISSING) {
            return bad_input(error, "the data does not cover GPS %.3f to %.3f: it lacks %.3f",
                             stretch->start_time, end_time, time);
        }
        if (!isfinite(series->samples[i])) {
            return bad_input(error, "the strain is %s at GPS %.3f",
                             isnan(series->samples[i]) ? "NaN" : "infinite", time);
        }
        all_zero &= series->samples[i] == 0;
    }
    return !all_zero || bad_input(error, "the strain is zero from GPS %.3f to %.3f",
                                  stretch->start_time, end_time);
}

static bool read_file(Stretch *stretch, const char *path, ChorusError *error) {
    if (access(path, R_OK) != 0) {
        return bad_input(error, "%s", g_strerror(errno));
    }
    g_autofree char *name = g_ascii_strdown(path, -1);
    if (g_str_has_suffix(name, ".gwf")) {
        return stretch_read_frames(stretch, path, error);
    }
    if (g_str_has_suffix(name, ".hdf5") || g_str_has_suffix(name, ".h5") ||
        g_str_has_suffix(name, ".hdf")) {
        return stretch_read_hdf5(stretch, path, error);
    }
    return stretch_read_text(stretch, path, error);
}

bool stretch_read(Stretch *stretch, const char *pattern, ChorusError *error) {
    if (access(pattern, F_OK) == 0 || !strpbrk(pattern, "*?[")) {
        return read_file(stretch, pattern, error) || error_within(error, "%s", pattern);
    }
    glob_t matches = {0};
    // NOLINTNEXTLINE(concurrency-mt-unsafe): it is safe without GLOB_TILDE
    const int status = glob(pattern, 0, NULL, &matches);
    bool done = status == 0 || bad_input(error, "no file matches %s", pattern);
    for (size_t i = 0; done && i < matches.gl_pathc; i++) {
        const char *path = matches.gl_pathv[i];
        done = read_file(stretch, path, error) || error_within(error, "%s", path);
    }
    globfree(&matches);
    return done;
}
