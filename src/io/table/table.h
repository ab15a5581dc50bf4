/* Tables with a header: points, samples, and what the commands print. */
#pragma once

#include <glib.h>
#include <stdio.h>

#include "binary/quantity.h"
#include "model/model.h"

typedef struct Table Table;

/* `-` is standard input. The separator may be tabs, commas, semicolons or spaces. */
Table *table_read(const char *path, ChorusError *error);

/* A table with no columns yet. `source` names it in messages. */
Table *table_create(const char *source, int row_count);

/* A copy of some rows. */
Table *table_of_rows(const Table *table, int first, int count);

void table_free(Table *table);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Table, table_free)

const char *table_source(const Table *table);
int table_row_count(const Table *table);
int table_column_count(const Table *table);
const char *table_column_name(const Table *table, int column);

/* Names match in any letter case, and with `-` for `_`. */
bool table_has(const Table *table, const char *name);

/* A column as numbers, owned by the table. Refuses a missing column or a cell that is no number. */
const double *table_numbers(Table *table, const char *name, ChorusError *error);

/* Only those rows of it, which spares converting the rest of a long text. False where
 * table_numbers() would refuse them. */
bool table_numbers_at(const Table *table, const char *name, const int *rows, int count,
                      double *numbers);

/* A cell as it was read or set. NULL if the column is missing or was set as numbers. */
const char *table_text(const Table *table, const char *name, int row);

/* Every cell of such a column, or NULL. */
const char *const *table_texts(const Table *table, const char *name);

/* Each copies a value for every row into a new last column, or over the column of that name. */
void table_set_numbers(Table *table, const char *name, const double *values);
void table_set_texts(Table *table, const char *name, const char *const *texts);

/* The same for numbers that are yet to be found: the caller fills the column. */
double *table_new_numbers(Table *table, const char *name);

/* Puts the source and the row's line before the message, and returns false. */
bool table_error_at(const Table *table, int row, ChorusError *error);

/* As TSV, with numbers that read back exactly. */
bool table_write(const Table *table, FILE *stream, ChorusError *error);

/* The same as text. Free it with g_free(). */
char *table_as_text(const Table *table);

/* The binary of each row, from any equivalent set of columns. Parameters up to `last_needed` must
 * follow from them: PART_SPINS for a binary alone, PART_VIEW for its waveform but for the distance,
 * PART_PLACE for all 15. Later ones that do not follow are NaN, but for the angles that
 * binary_from_parameters() takes, which are set. The cosmology serves tables of redshifts or
 * source-frame masses; NULL is the default one. Free with g_free(). */
Parameters *table_parameters(Table *table, Part last_needed, double reference_frequency_hz,
                             const Cosmology *cosmology, ChorusError *error);

/* The same at a model's reference frequency. A simulation supplies the mass ratio and the spins. */
Parameters *table_parameters_for(Table *table, Part last_needed, const ModelSettings *model,
                                 const Cosmology *cosmology, ChorusError *error);

/* As table_parameters(), but parameters that do not follow are left NaN, and none has to. */
Parameters *table_known_parameters(Table *table, double reference_frequency_hz,
                                   const Cosmology *cosmology, ChorusError *error);
