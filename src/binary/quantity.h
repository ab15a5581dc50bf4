/* Every named number that describes a binary, and the conversions between them. */
#pragma once

#include "base/error.h"
#include "binary/binary.h"
#include "binary/cosmology.h"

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
    CHI_EFF,
    CHI_P,
    CHI_PERP,
    CHI_PAR,
    CHI_1_IN_PLANE,
    CHI_2_IN_PLANE,
    IOTA,
    SPIN_1X,
    SPIN_1Y,
    SPIN_1Z,
    SPIN_2X,
    SPIN_2Y,
    SPIN_2Z,
    REDSHIFT,
    COMOVING_DISTANCE,
    MASS_1_SOURCE,
    MASS_2_SOURCE,
    CHIRP_MASS_SOURCE,
    TOTAL_MASS_SOURCE,
    FINAL_MASS,
    FINAL_SPIN,
    QUANTITY_COUNT,
} Quantity;

/* The first quantities are the fields of Parameters, in their order. */
enum { PARAMETER_COUNT = GEOCENT_TIME + 1 };

/* What a quantity describes. Each depends only on its own part and those before it. */
typedef enum {
    PART_MASSES,
    PART_SPINS,
    PART_INCLINATION,
    PART_VIEW,  /* with `phase` and the reference frequency */
    PART_PLACE, /* the distance, and where and when the signal arrives */
} Part;

typedef struct {
    const char *name;  /* bilby's */
    const char *label; /* LaTeX */
    Part part;
    double minimum, maximum; /* the physical bounds */
    double period;           /* or zero */
    /* NULL where it takes more than Parameters: a reference frequency or a cosmology. */
    double (*from_parameters)(const Parameters *parameters);
} QuantityInfo;

const QuantityInfo *quantity_info(Quantity quantity);

/* Some of a binary's quantities. Those not known are NaN. */
typedef struct {
    double value[QUANTITY_COUNT];
} Point;

Point point_unknown(void);

/* bilby's name. */
const char *quantity_name(Quantity quantity);

/* In any letter case, and with `-` for `_`. QUANTITY_COUNT when there is none of that name. */
Quantity quantity_named(const char *name);

/* For a message about a name that is none. */
const char *nearest_quantity_name(const char *typed);

/* The parameters that follow from a point. Those that do not follow are NaN. */
Parameters parameters_from_point(const Point *point, double reference_frequency_hz);

/* The value of a field of Parameters, or of a quantity that has `from_parameters`. */
double quantity_value(Quantity quantity, const Parameters *parameters);

/* Every quantity that follows from the parameters, of which some may be NaN. Without a cosmology,
 * the redshift and what follows from it are NaN. */
Point point_from_parameters(const Parameters *parameters, double reference_frequency_hz,
                            const Cosmology *cosmology);

/* One value of point_from_parameters(), at the least cost. */
double quantity_derived(Quantity quantity, const Parameters *parameters,
                        double reference_frequency_hz, const Cosmology *cosmology);

/* Fills in whichever of the distance and the redshift is unknown. */
void point_locate(Point *point, const Cosmology *cosmology);
