/* Running the rows of a campaign on this machine. */
#pragma once

#include <glib.h>

#include "base/error.h"

/* Each row has a process of its own, so that even a crash stops no other. False only if one cannot
 * be started or recorded. */
bool run_rows(const GPtrArray *folders, int threads, ChorusError *error);
