/* LAL's multiple-scale (MSA) angles and its single-spin (NNLO) ones. */
#pragma once

#include "model/phenomx/angles.h"

typedef struct {
    LalBinary *binary;
    LalOpaque precession;
    bool single_spin;
} ClosedForm;

/* For the angles that the dictionary names. As in LAL, the single-spin ones stand in where the
 * others break down. Sets the source's final spin, and the direction of J. */
bool closed_form_prepare(ClosedForm *form, Angles *angles, Source *source, LALDict *dictionary);

/* Prepares them, and fills the table. */
bool angles_in_closed_form(Angles *angles, Source *source, LALDict *dictionary);
