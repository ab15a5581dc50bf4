/* Points of an orbit, stored column by column so that loops over them vectorise. */
#pragma once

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

static inline double *column_of(Columns columns, int column) {
    return columns.values + (long)column * columns.stride;
}
