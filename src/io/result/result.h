/* A bilby result, whatever the file that it came from or goes to. */
#pragma once

#include <jansson.h>

#include "binary/prior.h"
#include "io/table/table.h"

typedef struct {
    json_t *fields; /* bilby's top-level keys, but for the posterior */
    Table *posterior;
} Result;

void result_clear(Result *result);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Result, result_clear)

/* Reads a table, a bilby result, or FILE:LABEL of a PESummary file. A table has no fields. */
bool result_read(const char *source, Result *result, ChorusError *error);

/* Refuses a path whose ending is none of .hdf5, .h5 and .json. */
bool result_path_check(const char *path, ChorusError *error);

/* The file appears whole or not at all. */
bool result_write(const Result *result, const char *path, ChorusError *error);

/* The fields that every reader needs. It takes `priors`, a PriorDict's JSON, over. */
json_t *result_fields_create(const char *label, const char *outdir, json_t *priors);

/* Names a result's models among its waveform arguments. Several are also listed, as in bilby_nr. */
void set_model_names(json_t *arguments, const char *const *names, int count);

/* Leaves out what is NaN. */
void result_set_evidence(json_t *fields, double log_bayes_factor, double log_evidence_error,
                         double log_noise_evidence);

/* The field at a path such as "meta_data/likelihood/duration", or NULL. */
json_t *json_at(json_t *root, const char *path);

/* NaN when the field is missing or is not a number. */
double result_number(const Result *result, const char *path);

#define WAVEFORM_ARGUMENTS "meta_data/likelihood/waveform_arguments"

/* NaN when the result does not say. */
double result_reference_frequency_hz(const Result *result);

/* The injection, as a table of one row. NULL when there is none. */
Table *result_injection(const Result *result);

/* The stored prior, less its entries on anything but the binary. Free with prior_free(). */
Prior *result_prior(const Result *result, ChorusError *error);

/* A quantity or any other column, for every row. One that is not stored is derived, if it can be.
 * The result owns the values. */
const double *result_column(Result *result, const char *name, ChorusError *error);

/* Whether it is stored or can be derived. */
bool result_offers(Result *result, const char *name);

/* The model's name, or its models' names with commas between. NULL when the result does not say. */
const char *result_model_name(const Result *result);

/* Adds a column for every quantity that is not stored and follows from those that are. */
bool result_derive_all(Result *result, ChorusError *error);

/* Text that is safe to store, whatever its bytes. */
json_t *json_text(const char *text);

/* None for a number that is not finite, since JSON has no such thing. */
void json_set_number(json_t *object, const char *key, double number);
