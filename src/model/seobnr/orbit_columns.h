/* Points of an orbit, stored column by column so that loops over them vectorise. */
#pragma once

#include "base/vector.h"

enum {
    ORBIT_RADIUS,
    ORBIT_PHASE,
    ORBIT_P_R, /* the tortoise momentum */
    ORBIT_P_PHI,
    ORBIT_ENERGY,
    ORBIT_FREQUENCY,
    ORBIT_CIRCULAR_FREQUENCY, /* what the frequency would be without p_r */
    ORBIT_CHI_1,              /* along the normal to the orbit */
    ORBIT_CHI_2,
    ORBIT_COLUMNS,
};

typedef struct {
    int count, stride;
    double *values;
} Columns;

/* Loops over points take whole vectors: a remainder, done one by one, would cost as much as the
 * rest. */
static inline int columns_padded_count(Columns columns) {
    return (columns.count + DOUBLE_LANES - 1) / DOUBLE_LANES * DOUBLE_LANES;
}

static inline double *column_of(Columns columns, int column) {
    return columns.values + (long)column * columns.stride;
}

/* Fills the last vector with copies of the last point. */
static inline void columns_pad(Columns columns, int column) {
    double *values = column_of(columns, column);
    for (int i = columns.count; i < columns_padded_count(columns); i++) {
        values[i] = values[columns.count - 1];
    }
}
