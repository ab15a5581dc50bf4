/* The table of consistency tests. Each of these takes an array of TestRow. */
#pragma once

#include "io/consistency/parts.h"

Table *verdicts_table(const GArray *rows);

bool check_tests_converged(const GArray *rows, ChorusError *error);
