/* The modes' amplitudes and phases on a hundred or so times, and splines through them. */
#pragma once

#include "base/spline.h"
#include "model/phenomt/ansatz.h"
#include "model/time_domain/time_domain.h"

typedef struct {
    int mode_count;
    const Mode *modes;
    int time_count;
    double *times; /* the knots of any binary are a run of these */
    Spline spline;
    double *orbital_frequency; /* at the knots */
    double *sampled;
} ModeTable;

/* Borrows the modes. */
ModeTable mode_table_create(int mode_count, const Mode *modes);
void mode_table_free(ModeTable *table);

/* From `start_time` until the ringdown has died, with the orbit's phase zero at `reference_time`.
 */
void mode_table_fill(ModeTable *table, const Ansatz *ansatz, double reference_time,
                     double start_time);

static inline double mode_table_silent_time(const ModeTable *table) {
    return table->spline.knots[table->spline.count - 1];
}

/* The angular frequency of the fastest ringdown in the co-precessing frame. */
double mode_table_highest_frequency(const ModeTable *table);

/* Fills the stretch's modes from sample `first`, at these times of its. */
enum { MOST_TIMES_AT_ONCE = 512 };
void mode_table_sample(ModeTable *table, int count, const double *times, const Stretch *stretch,
                       int first);
