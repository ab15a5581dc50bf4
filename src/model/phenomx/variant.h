/* Which member of the IMRPhenomX family a model's settings ask for. */
#pragma once

#include "model/phenomx/modes.h"

typedef enum { NO_PRECESSION, CLOSED_FORM_ANGLES, SPIN_TAYLOR_ANGLES, TUNED_ANGLES } Precession;

typedef struct {
    Precession precession;
    bool evolved_remnant;
    bool wanted[PHENOM_MODE_COUNT];
    int lowest_order, highest_order;
} Variant;

/* LAL's values of PhenomXPrecVersion. */
enum { VERSION_NNLO = 102, VERSION_MSA = 223, VERSION_DEFAULT = 300, VERSION_SPIN_TAYLOR = 320 };

/* False for settings that we do not reproduce. */
bool variant_of(const ModelSettings *settings, Variant *variant);
