/* The variables that mismatches are fitted in, and the region in which a fit may be trusted. */
#pragma once

#include <stdbool.h>

#include "binary/binary.h"

/* The first body is the heavier. Masses are in the detector frame. */
typedef enum {
    FIT_MASS_RATIO,
    FIT_TOTAL_MASS,
    FIT_A_1,
    FIT_A_2,
    FIT_CHI_1,
    FIT_CHI_2,
    FIT_CHI_PERP,
    FIT_CHI_PAR,
    FIT_CHI_EFF,
    FIT_VARIABLE_COUNT,
} FitVariable;

typedef struct {
    double value[FIT_VARIABLE_COUNT];
} FitPoint;

/* An unbounded side is infinite. */
typedef struct {
    double minimum[FIT_VARIABLE_COUNT], maximum[FIT_VARIABLE_COUNT];
} Domain;

/* The names of FIT_CHI_PAR and FIT_CHI_EFF, and then NULL. */
extern const char *const PARALLEL_SPINS[];

const char *fit_variable_name(FitVariable variable);

FitPoint fit_point(const Binary *binary);

Domain domain_unbounded(void);

bool domain_holds(const Domain *domain, const Binary *binary);

/* Clips the masses and the spins' magnitudes first, and then the projections that follow. */
FitPoint domain_nearest(const Domain *domain, const Binary *binary);
