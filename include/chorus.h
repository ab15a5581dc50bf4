/* The C interface of chorus: multi-model inference for merging black holes.
 *
 * A function that can fail takes a ChorusError last, and returns false or NULL after filling it.
 * Any thread may call any function. Calls on one ChorusAnalysis take turns. */
#pragma once

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* The values are the program's exit statuses too. */
typedef enum {
    CHORUS_OK = 0,
    CHORUS_FAILED = 1,
    CHORUS_BAD_INPUT = 2,
    CHORUS_NOT_CONVERGED = 3,
} ChorusStatus;

typedef struct {
    ChorusStatus status;
    char message[1024];
} ChorusError;

/* What a command takes as `--name value`. */
typedef struct {
    const char *name; /* without its dashes */
    const char *value;
} ChorusOption;

typedef struct {
    int count;
    const ChorusOption *items;
} ChorusOptions;

/* A table in bilby's names and units. Any equivalent set of columns will do. */
typedef struct {
    int row_count, column_count;
    const char *const *names;
    const double *values; /* one whole column after another */
} ChorusPoints;

/* Is called now and then, by one thread at a time, with a line for people or with NULL. When it
 * returns false the work stops, with CHORUS_FAILED. It must not call into the same analysis. All
 * zero is no callback. */
typedef struct {
    bool (*report)(const char *line, void *context);
    void *context;
} ChorusProgress;

const char *chorus_version(void);

/* Analyses */

typedef struct ChorusAnalysis ChorusAnalysis;

/* How much of a configuration to load. Each serves the calls of those before it too. */
typedef enum {
    CHORUS_FOR_WAVEFORMS,   /* the models */
    CHORUS_FOR_LIKELIHOODS, /* the data */
    CHORUS_FOR_RUNS,        /* the priors */
} ChorusPurpose;

typedef struct {
    int model_count;
    const char *const *model_names;
    double duration_s;
    int frequency_count;         /* of a waveform: from 0 Hz to Nyquist, in steps of 1 / duration */
    double noise_log_likelihood; /* NaN without data */
    const char *settings;        /* as understood: a configuration for the same analysis */
    const char *notes;           /* lines that the user should see; often empty */
    const char *priors;          /* the JSON of a bilby PriorDict, or NULL */
    int result_count;
    const char *const *result_paths; /* where a run writes, the answer first */
} ChorusDescription;

/* Reads a bilby_pipe configuration, or none if `path` is NULL, and lays the keys over it. */
ChorusAnalysis *chorus_analysis_load(const char *path, ChorusOptions keys, ChorusPurpose purpose,
                                     ChorusError *error);
void chorus_analysis_free(ChorusAnalysis *analysis);

/* It lives as long as the analysis. */
const ChorusDescription *chorus_analysis_describe(const ChorusAnalysis *analysis);

/* As `chorus run`. The last line of progress is the summary. After CHORUS_NOT_CONVERGED the files
 * are written all the same. */
bool chorus_run(ChorusAnalysis *analysis, ChorusProgress progress, ChorusError *error);

/* As `chorus waveform`, for the model at that place in `model_names`. `strain` is an array
 * [row_count][2][frequency_count] of complex doubles: plus, then cross. NaN where the model fails.
 */
bool chorus_waveforms(ChorusAnalysis *analysis, int model, const ChorusPoints *points,
                      ChorusProgress progress, double *strain, ChorusError *error);

/* As `chorus loglike`: ln of the ratio to noise for each row, -inf where the model fails. */
bool chorus_log_likelihoods(ChorusAnalysis *analysis, int model, const ChorusPoints *points,
                            ChorusProgress progress, double *values, ChorusError *error);

/* The analysis's own prior on models at each row, as [model_count][row_count]. The rows
 * need an inclination, on which `model-prior = exact` depends. */
bool chorus_model_probabilities(ChorusAnalysis *analysis, const ChorusPoints *points,
                                double *probabilities, ChorusError *error);

/* Accuracy */

typedef struct ChorusWeigher ChorusWeigher;

/* Takes the options of `chorus weights`. */
ChorusWeigher *chorus_weigher_create(ChorusOptions options, ChorusError *error);
void chorus_weigher_free(ChorusWeigher *weigher);

/* NULL past the last model. */
const char *chorus_weigher_model(const ChorusWeigher *weigher, int model);

/* As `chorus weights`. Both arrays are [models][row_count]. */
bool chorus_weights(const ChorusWeigher *weigher, const ChorusPoints *points, double *mismatches,
                    double *weights, ChorusError *error);

/* As `chorus mismatch`, with its options. A row where a model fails gets NaN, and a line of
 * progress. */
bool chorus_mismatches(const ChorusPoints *points, ChorusOptions options, ChorusProgress progress,
                       double *means, double *deviations, ChorusError *error);

/* Posteriors */

typedef struct ChorusResult ChorusResult;

/* A bilby result, FILE:LABEL of a PESummary file, or a table. */
ChorusResult *chorus_result_read(const char *source, ChorusError *error);
ChorusResult *chorus_result_from_points(const ChorusPoints *samples, ChorusError *error);
void chorus_result_free(ChorusResult *result);

/* What these return belongs to the result. A result serves one thread at a time. */

/* All of a bilby result but its posterior, as JSON. */
const char *chorus_result_fields(ChorusResult *result);
int chorus_result_row_count(const ChorusResult *result);
/* NULL past the last column. */
const char *chorus_result_column_name(const ChorusResult *result, int column);
/* A quantity that is not stored is derived, if it can be. */
const double *chorus_result_numbers(ChorusResult *result, const char *name, ChorusError *error);
/* NULL for a column of numbers. */
const char *const *chorus_result_texts(ChorusResult *result, const char *name);

/* As `chorus score`, for each of `count` parameters. `truth` is one row, or NULL for the result's
 * injection. `prior_file` is NULL for the result's own prior; without one the widths are NaN. */
bool chorus_scores(ChorusResult *samples, const ChorusPoints *truth, const char *prior_file,
                   int count, const char *const *parameters, double *scores, double *widths,
                   ChorusError *error);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif
