/* HTTP, with the retries of the `gwosc` Python client. Only for one thread at a time. */
#pragma once

#include <jansson.h>

#include "base/error.h"

/* The "results" of every page of a listing, as one array. Errors name the address. */
json_t *download_listing(const char *url, ChorusError *error);

/* The file appears at `path` whole, and only if `accept` passes it. */
bool download_file(const char *url, const char *path, bool (*accept)(const char *path),
                   ChorusError *error);
