/* Which of LAL's approximants describe merging black holes, and what each needs from its caller. */
#pragma once

#include <lal/LALSimInspiral.h>
#include <stdbool.h>

#include "base/suggest.h"
#include "model/model.h"

typedef struct {
    const char *name;
    Approximant approximant;
    bool unsound; /* LAL's own call is never made */
    /* It keeps no state between calls. The others write to static variables, or may. */

    bool reentrant;
    /* Its call for a list of frequencies gives what its call for a grid gives. */
    bool takes_any_frequencies;
    /* The least Nyquist frequency at which it converges, where that is above its ringdown. */
    double nyquist_hz;
    ModelRange allowed, trained; /* zeros for a model with no limits */
    const char *data_file, *data_source;
} LalEntry;

/* bilby_nr's name for IMRPhenomXPHM with the SpinTaylor angles. */
#define SPIN_TAYLOR_NAME "IMRPhenomXPHMST"

/* Ignores letter case. False if there is none of that name. */
bool lal_find(const char *name, LalEntry *entry);

void lal_offer_names(Suggestion *suggestion);
