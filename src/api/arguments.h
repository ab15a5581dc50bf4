/* From what callers of chorus.h hand over to what the library takes. */
#pragma once

#include "io/table/table.h"

/* `source` names it in messages. */
Table *table_from_points(const ChorusPoints *points, const char *source, ChorusError *error);
