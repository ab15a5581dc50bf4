/* The columns of a run's result. */
#pragma once

#include "analysis/outcome.h"
#include "io/table/table.h"

Table *posterior_table(const Analysis *analysis, const Posterior *posterior);
