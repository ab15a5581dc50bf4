/* Every named number that describes a binary, and the conversions between them. */
#pragma once

#include "base/error.h"
#include "binary/binary.h"

typedef enum {
    MASS_1,
    MASS_2,
    A_1,
    A_2,
    TILT_1,
    TILT_2,
    PHI_12,
    PHI_JL,
    THETA_JN,
    PHASE,
    PSI,
    RA,
    DEC,
    LUMINOSITY_DISTANCE,
    GEOCENT_TIME,
    CHIRP_MASS,
    MASS_RATIO,
    TOTAL_MASS,
    SYMMETRIC_MASS_RATIO,
    CHI_1,
    CHI_2,
    COS_TILT_1,
    COS_TILT_2,
    COS_THETA_JN,
    QUANTITY_COUNT,
} Quantity;

/* Some of a binary's quantities. Those not known are NaN. */
typedef struct {
    double value[QUANTITY_COUNT];
} Point;

Point point_unknown(void);

/* bilby's name. */
const char *quantity_name(Quantity quantity);

/* QUANTITY_COUNT when there is none of that name. */
Quantity quantity_named(const char *name);

/* The parameters that follow from a point. Those that do not follow are NaN. */
Parameters parameters_from_point(const Point *point, double reference_frequency_hz);
