#include "io/campaign/collection.h"

#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

#include "io/campaign/averages.h"
#include "io/campaign/files.h"
#include "io/campaign/pp_test.h"

enum { ROWS_TO_NAME = 20 };

typedef struct {
    Collection *collection;
    Ledger *runs, *scores;
    Ledger *injected, *consistency; /* NULL until a row has some */
    Averages *averages;
    PpTest *test; /* or NULL */
} Collector;

static void collector_clear(Collector *collector) {
    ledger_free(collector->runs);
    ledger_free(collector->scores);
    g_clear_pointer(&collector->injected, ledger_free);
    g_clear_pointer(&collector->consistency, ledger_free);
    averages_free(collector->averages);
    g_clear_pointer(&collector->test, pp_test_free);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Collector, collector_clear)

typedef struct {
    const char *name, *folder, *status;
    json_t *outcome; /* or NULL */
    double mass_ratio;
    bool converged;
} Row;

void collection_clear(Collection *collection) {
    table_free(collection->answer);
    if (collection->notes) {
        g_string_free(collection->notes, TRUE);
    }
}

static Ledger *opened(Ledger **ledger) {
    *ledger = *ledger ? *ledger : ledger_create();
    return *ledger;
}

static void begin_line(Ledger *ledger, const Row *row) {
    ledger_next_row(ledger);
    ledger_text(ledger, "name", row->name);
    ledger_text(ledger, "status", row->status);
}

static void add_score(Collector *collector, const Row *row, const char *method,
                      const char *parameter, const json_t *score) {
    static const char *const MEASURES[] = {"score", "width"};
    begin_line(collector->scores, row);
    ledger_number(collector->scores, "mass_ratio", row->mass_ratio);
    ledger_text(collector->scores, "method", method);
    ledger_text(collector->scores, "parameter", parameter);
    for (size_t i = 0; i < G_N_ELEMENTS(MEASURES); i++) {
        const double value = number_in(score, MEASURES[i]);
        ledger_number(collector->scores, MEASURES[i], value);
        if (score) {
            averages_add(collector->averages, (Averaged){MEASURES[i], parameter, method},
                         row->mass_ratio, row->converged, value);
        }
    }
}

static void add_scores(Collector *collector, const Row *row) {
    const char *method = NULL;
    json_t *parameters = NULL;
    json_object_foreach(json_object_get(row->outcome, "scores"), method, parameters) {
        const char *parameter = NULL;
        json_t *score = NULL;
        json_object_foreach(parameters, parameter, score) {
            add_score(collector, row, method, parameter, score);
        }
    }
}

static bool add_consistency(Collector *collector, const Row *row, ChorusError *error) {
    g_autofree char *path = g_build_filename(row->folder, CONSISTENCY_FILE, NULL);
    g_autoptr(Table) test = table_read(path, error);
    const double *d2d = test ? table_numbers(test, "d2d", error) : NULL;
    for (int line = 0; d2d && line < table_row_count(test); line++) {
        begin_line(opened(&collector->consistency), row);
        ledger_number(collector->consistency, "mass_ratio", row->mass_ratio);
        for (int i = 0; i < table_column_count(test); i++) {
            const char *column = table_column_name(test, i);
            ledger_text(collector->consistency, column, table_text(test, column, line));
        }
        const Averaged what = {"d2d", table_text(test, "cutoff", line),
                               table_text(test, "model", line)};
        averages_add(collector->averages, what, row->mass_ratio, row->converged, d2d[line]);
    }
    return d2d;
}

static void add_injected(Collector *collector, const Row *row) {
    json_t *values = json_object_get(row->outcome, "injected");
    if (values) {
        ledger_next_row(opened(&collector->injected));
        ledger_text(collector->injected, "name", row->name);
        ledger_entries(collector->injected, "", values);
    }
}

static void note_shortfall(Collection *collection, const Row *row) {
    const bool has_results = outcome_has_results(row->outcome);
    collection->missing += !has_results;
    collection->unconverged += has_results;
    if (collection->missing + collection->unconverged <= ROWS_TO_NAME) {
        g_string_append_printf(collection->notes, "%s: %s%s%s\n", row->name, row->status,
                               row->outcome ? ": " : "", text_in(row->outcome, "message"));
    }
}

static bool add_row(Collector *collector, const char *outdir, const char *name,
                    ChorusError *error) {
    g_autofree char *folder = g_build_filename(outdir, name, NULL);
    json_auto_t *outcome = row_outcome(folder);
    json_t *summary = json_object_get(outcome, "summary");
    const char *status = outcome ? text_in(outcome, "status") : "unfinished";
    const Row row = {name,
                     folder,
                     status,
                     outcome,
                     number_in(summary, "mass_ratio"),
                     strcmp(status, "converged") == 0};
    begin_line(collector->runs, &row);
    ledger_entries(collector->runs, "", summary);
    ledger_entries(collector->runs, "probability_", json_object_get(outcome, "probabilities"));
    if (collector->test) {
        ledger_entries(collector->runs, "rank_", json_object_get(outcome, "ranks"));
    }
    ledger_text(collector->runs, "message",
                row.converged || !outcome ? "-" : text_in(outcome, "message"));
    add_injected(collector, &row);
    if (!row.converged) {
        note_shortfall(collector->collection, &row);
    }
    if (!outcome_has_results(outcome)) {
        add_score(collector, &row, "-", "-", NULL);
        return true;
    }
    add_scores(collector, &row);
    if (collector->test) {
        pp_test_add(collector->test, outcome);
    }
    return !json_object_get(json_object_get(outcome, "task"), "cutoffs") ||
           add_consistency(collector, &row, error);
}

/* Without a ledger, it removes the table of an earlier collection. */
static bool keep(const Ledger *ledger, const char *outdir, const char *name, ChorusError *error) {
    if (ledger) {
        g_autoptr(Table) table = ledger_table(ledger);
        return folder_write_table(outdir, name, table, error);
    }
    g_autofree char *path = g_build_filename(outdir, name, NULL);
    g_unlink(path);
    return true;
}

static bool write_tables(const Collector *collector, const char *outdir, ChorusError *error) {
    Collection *collection = collector->collection;
    const bool any = collection->missing < collection->rows;
    const PpTest *test = any ? collector->test : NULL;
    g_autoptr(Ledger) averages = any ? averages_ledger(collector->averages) : NULL;
    g_autoptr(Ledger) p_values = test ? pp_test_p_values(test, collection->notes) : NULL;
    g_autoptr(Ledger) models = test ? pp_test_models(test, collection->notes) : NULL;
    collection->answer = any ? ledger_table(test ? p_values : averages) : NULL;
    return keep(collector->runs, outdir, "runs.tsv", error) &&
           keep(collector->scores, outdir, "scores.tsv", error) &&
           keep(collector->injected, outdir, "injected.tsv", error) &&
           keep(averages, outdir, "averages.tsv", error) &&
           keep(collector->consistency, outdir, "consistency.tsv", error) &&
           keep(p_values, outdir, "p_values.tsv", error) &&
           keep(models, outdir, "models.tsv", error);
}

bool campaign_collect(const char *outdir, Collection *collection, ChorusError *error) {
    json_auto_t *plan = folder_read_json(outdir, PLAN_FILE, error);
    if (!plan) {
        return error_within(error, "%s holds no campaign", outdir);
    }
    const json_t *names = json_object_get(plan, "names");
    *collection = (Collection){.notes = g_string_new(NULL), .rows = (int)json_array_size(names)};
    g_auto(Collector)
        collector = {.collection = collection,
                     .runs = ledger_create(),
                     .scores = ledger_create(),
                     .averages = averages_create(),
                     .test = strcmp(text_in(plan, "kind"), "pp") == 0 ? pp_test_create() : NULL};
    for (int row = 0; row < collection->rows; row++) {
        if (!add_row(&collector, outdir, json_string_value(json_array_get(names, row)), error)) {
            return false;
        }
    }
    if (number_in(plan, "likelihood_scale") != 1) {
        g_string_append_printf(collection->notes, "ln L was scaled by %g on purpose.\n",
                               number_in(plan, "likelihood_scale"));
    }
    return write_tables(&collector, outdir, error);
}
