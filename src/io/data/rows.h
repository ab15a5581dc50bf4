/* Text files of numbers in columns, with or without a header, read a row at a time. */
#pragma once

#include "io/text/text.h"

enum { MAX_COLUMNS = 8 };

typedef struct {
    TextFile *file;
    GString *header; /* the lines above the first row, comments too */
    int line;
    int columns; /* the same in every row */
    bool has_ended;
    double values[MAX_COLUMNS];
} Rows;

/* Errors name the line, but not the file. */
bool rows_open(const char *path, Rows *rows, ChorusError *error);
void rows_close(Rows *rows);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Rows, rows_close)

/* Reads the next row into `values`, or sets `has_ended`. */
bool rows_next(Rows *rows, ChorusError *error);
