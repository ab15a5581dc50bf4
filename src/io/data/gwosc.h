/* Open data from the Gravitational Wave Open Science Center, through version 2 of its API. */
#pragma once

#include "io/data/stretch.h"

typedef struct {
    const char *host;    /* with its scheme */
    int rate_hz;         /* 4096 or 16384 */
    const char *dataset; /* a regular expression for the name of an event or a run; or NULL */
    int version;         /* of an event's release; 0 for any */
} OpenData;

/* Reads the files that gwpy's fetch_open_data() would choose. They are kept in the user's cache
 * folder, and so is the choice: the same stretch never needs the server again. */
bool stretch_read_open_data(Stretch *stretch, const OpenData *service, ChorusError *error);
