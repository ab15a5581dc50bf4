#include <stdlib.h>

#include "api/arguments.h"
#include "io/result/samples.h"

struct ChorusResult {
    Result result;
    char *fields; /* made when first asked for */
};

ChorusResult *chorus_result_read(const char *source, ChorusError *error) {
    ChorusResult *self = g_new0(ChorusResult, 1);
    bool done = false;
#pragma omp critical(chorus_files)
    done = result_read(source, &self->result, error);
    if (!done) {
        g_clear_pointer(&self, chorus_result_free);
    }
    return self;
}

ChorusResult *chorus_result_from_points(const ChorusPoints *samples, ChorusError *error) {
    if (samples->row_count == 0) {
        bad_input(error, "there are no samples");
        return NULL;
    }
    Table *table = table_from_points(samples, "the samples", error);
    if (!table) {
        return NULL;
    }
    ChorusResult *self = g_new0(ChorusResult, 1);
    self->result = (Result){json_object(), table};
    return self;
}

void chorus_result_free(ChorusResult *result) {
    if (result) {
        result_clear(&result->result);
        free(result->fields);
        g_free(result);
    }
}

const char *chorus_result_fields(ChorusResult *result) {
    if (!result->fields) {
        result->fields = json_dumps(result->result.fields, 0);
    }
    return result->fields ? result->fields : "{}";
}

int chorus_result_row_count(const ChorusResult *result) {
    return table_row_count(result->result.posterior);
}

const char *chorus_result_column_name(const ChorusResult *result, int column) {
    const Table *table = result->result.posterior;
    return column >= 0 && column < table_column_count(table) ? table_column_name(table, column)
                                                             : NULL;
}

/* A stored column is given as it is, even where it is not finite. */
const double *chorus_result_numbers(ChorusResult *result, const char *name, ChorusError *error) {
    Table *table = result->result.posterior;
    return table_has(table, name) ? table_numbers(table, name, error)
                                  : result_column(&result->result, name, error);
}

const char *const *chorus_result_texts(ChorusResult *result, const char *name) {
    Table *table = result->result.posterior;
    return table_numbers(table, name, &(ChorusError){0}) ? NULL : table_texts(table, name);
}

static Table *truth_table(const Result *samples, const ChorusPoints *truth, ChorusError *error) {
    if (truth && truth->row_count != 1) {
        bad_input(error, "the truth must be one row, not %d", truth->row_count);
        return NULL;
    }
    Table *table = truth ? table_from_points(truth, "the truth", error) : result_injection(samples);
    if (!truth && !table) {
        bad_input(error, "%s: there is no injection, so give the truth",
                  table_source(samples->posterior));
    }
    return table;
}

bool chorus_scores(ChorusResult *samples, const ChorusPoints *truth, const char *prior_file,
                   int count, const char *const *parameters, double *scores, double *widths,
                   ChorusError *error) {
    Result *result = &samples->result;
    g_auto(Result) known = {json_incref(result->fields), truth_table(result, truth, error)};
    if (!known.posterior) {
        return false;
    }
    Prior *prior =
        prior_of_samples((Options){1, &(Option){"prior-file", prior_file}}, result, error);
    const bool done = (prior || !prior_file) && score_samples(result, &known, 0, prior, count,
                                                              parameters, scores, widths, error);
    prior_free(prior);
    return done;
}
