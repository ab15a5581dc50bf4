/* A stretch of one detector's strain, pieced together from files. */
#pragma once

#include "detector/series.h"

typedef struct {
    const char *detector;
    const char *channel; /* with the detector's prefix; NULL if none is named */
    double start_time, duration_s;
    Series series; /* the first file sets its rate, and its start: the sample at or before */
} Stretch;

/* The samples of a file that belong to the stretch. */
typedef struct {
    long first, count; /* in the file; the count may be 0 */
    double *samples;   /* where they go */
} Share;

bool stretch_share(Stretch *stretch, double file_start_time, double rate_hz, long file_count,
                   Share *share, ChorusError *error);

/* Refuses a stretch with a gap, a NaN, or nothing but zeros. */
bool stretch_check(const Stretch *stretch, ChorusError *error);

/* Each takes its share from one kind of file, and reads no more of it than it must. Errors do not
 * name the file. */
bool stretch_read_hdf5(Stretch *stretch, const char *path, ChorusError *error);
bool stretch_read_frames(Stretch *stretch, const char *path, ChorusError *error);
bool stretch_read_text(Stretch *stretch, const char *path, ChorusError *error);

/* Any of those, or every file that a pattern with wildcards matches. Errors name the file. */
bool stretch_read(Stretch *stretch, const char *pattern, ChorusError *error);
