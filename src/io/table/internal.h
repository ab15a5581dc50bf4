/* The inside of a Table, for the code that reads one from text. */
#pragma once

#include <glib.h>

#include "io/table/table.h"

/* A column read from text becomes numbers only when it is asked for. */
typedef struct {
    char *name;
    const char **texts; /* NULL for a column set as numbers */
    double *numbers;
    bool repeated; /* another column has this name */
} Column;

struct Table {
    char *source;
    int row_count;
    GArray *columns;
    GStringChunk *strings;
    char *file_text;    /* cut up in place into cells */
    int *lines;         /* of each row, for a table read from text */
    bool decimal_comma; /* whether a comma in a cell can be a decimal point */
};

/* The first column of that name, or NULL. */
Column *table_column(const Table *table, const char *name);

/* The table takes the column over, in place of any of that name. */
void table_set_column(Table *table, Column column);
