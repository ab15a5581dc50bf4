/* From what callers of chorus.h hand over to what the library takes. */
#pragma once

#include "io/table/table.h"

/* `source` names it in messages. */
Table *table_from_points(const ChorusPoints *points, const char *source, ChorusError *error);

/* Refuses an option that is not in `known`, a list that ends with NULL. */
bool check_option_names(ChorusOptions options, const char *const *known, ChorusError *error);
