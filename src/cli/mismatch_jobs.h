/* `mismatch --scheduler`: a long table in pieces. */
#pragma once

#include "cli/command.h"
#include "io/table/table.h"

bool submit_mismatches(const Table *points, Options options, ChorusError *error);
