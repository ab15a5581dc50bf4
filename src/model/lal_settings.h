/* A model's settings in the form that LAL takes. */
#pragma once

#include <lal/LALDict.h>

#include "model/model.h"

/* Keeps LAL from printing and GSL from aborting, in the whole process. Call it before threads
 * start: LAL swaps GSL's handler without a lock, which is harmless only once that is off. */
void lal_quieten(void);

/* The arguments and modes, as bilby hands them over. NULL for one that LAL cannot take. */
LALDict *lal_dictionary(const ModelSettings *settings, ChorusError *error);

/* Whether the library that was loaded is the release whose private structures we read. With
 * another, the Phenom models are left to LAL's own calls. */
bool lal_is_known_release(void);
