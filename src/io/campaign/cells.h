/* What a row of a campaign's table gives: keys of its own, and a binary. An empty cell or `None`
 * gives nothing. */
#pragma once

#include "io/table/table.h"

/* Whether a column is named for that key. */
bool has_key_column(const Table *points, const char *key);

/* Refuses two columns for one key or parameter. */
bool check_columns(const Table *points, ChorusError *error);

/* A table of one row, with a column for each cell that gives something. */
Table *row_cells(const Table *points, int row);

/* Appends the keys among those cells to an array of Option, which borrows their text. */
void add_row_keys(const Table *cells, GArray *keys);

/* For a binary that is to be moved: any distance will do, unless its masses depend on one. */
void supply_distance(Table *cells);
