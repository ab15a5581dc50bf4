/* The two formats of a result. Each maps a file to and from a tree of fields and a table. */
#pragma once

#include "io/result/result.h"

GBytes *result_as_hdf5(const Result *result, ChorusError *error);
GBytes *result_as_json(const Result *result, ChorusError *error);

/* These read bilby's layout, or the analysis of a PESummary file that pesummary_label() picks. */
bool result_from_hdf5(const char *path, const char *label, Result *result, ChorusError *error);
bool result_from_json(const char *path, const char *label, Result *result, ChorusError *error);

/* JSON as Python writes it, with NaN and Infinity. NULL if it is not that. */
json_t *python_json_parse(const char *text);

#define PESUMMARY_SAMPLES "posterior_samples"

/* The label asked for, or the only one there is. `labels` is an array of those in the file. */
const char *pesummary_label(json_t *labels, const char *label, ChorusError *error);

/* bilby's fields, from those of one analysis in a PESummary file. */
json_t *fields_from_pesummary(json_t *analysis);
