/* The names of a campaign's rows, which are those of their folders. */
#pragma once

#include "io/table/table.h"

enum { MAX_CAMPAIGN_ROWS = 100000 };

/* The column `name`, or else row_000, row_001 and so on. Refuses names that repeat or cannot name a
 * folder. Free them with g_strfreev(). */
GStrv row_names(const Table *points, ChorusError *error);
