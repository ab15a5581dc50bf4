#include "io/campaign/averages.h"

#include <math.h>
#include <string.h>

#include "io/campaign/files.h"

/* The groups are these two, and each whole Q. The paper's overall averages stop at Q = 4. */
enum { EVERY_ROW = -1, UP_TO_FOUR = 0, PAPER_LIMIT = 4 };

typedef struct {
    double sum;
    int count, unconverged;
} Tally;

typedef struct {
    char *measure, *parameter;
    int group, arrival;
    json_t *methods; /* places in `tallies` */
    GArray *tallies;
} Line;

struct Averages {
    GHashTable *lines;
    int largest_group;
};

static void line_free(void *item) {
    Line *line = item;
    g_free(line->measure);
    g_free(line->parameter);
    json_decref(line->methods);
    g_array_unref(line->tallies);
    g_free(line);
}

Averages *averages_create(void) {
    Averages *averages = g_new0(Averages, 1);
    averages->lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, line_free);
    return averages;
}

void averages_free(Averages *averages) {
    g_hash_table_unref(averages->lines);
    g_free(averages);
}

static Tally *tally_of(Averages *averages, Averaged what, int group) {
    g_autofree char *key = g_strdup_printf("%s %d %s", what.measure, group, what.parameter);
    Line *line = g_hash_table_lookup(averages->lines, key);
    if (!line) {
        line = g_new(Line, 1);
        *line = (Line){g_strdup(what.measure),
                       g_strdup(what.parameter),
                       group,
                       (int)g_hash_table_size(averages->lines),
                       json_object(),
                       g_array_new(FALSE, TRUE, sizeof(Tally))};
        g_hash_table_insert(averages->lines, g_steal_pointer(&key), line);
    }
    if (!json_object_get(line->methods, what.method)) {
        json_object_set_new(line->methods, what.method, json_integer(line->tallies->len));
        g_array_set_size(line->tallies, line->tallies->len + 1);
    }
    return &g_array_index(line->tallies, Tally, (int)number_in(line->methods, what.method));
}

void averages_add(Averages *averages, Averaged what, double mass_ratio, bool converged,
                  double value) {
    const int own = (int)fmin(INT_MAX, round(fmax(mass_ratio, 1 / mass_ratio)));
    const int groups[] = {EVERY_ROW, own, UP_TO_FOUR};
    averages->largest_group = MAX(averages->largest_group, own);
    for (int i = 0; i < (own <= PAPER_LIMIT ? 3 : 2); i++) {
        Tally *tally = tally_of(averages, what, groups[i]);
        tally->sum += value;
        tally->count++;
        tally->unconverged += !converged;
    }
}

static int compare_lines(const void *first, const void *second) {
    const Line *one = first;
    const Line *other = second;
    const int by_measure = strcmp(one->measure, other->measure);
    if (by_measure) {
        return by_measure;
    }
    return one->group == other->group ? one->arrival - other->arrival
                                      : (one->group > other->group) - (one->group < other->group);
}

static void add_line(Ledger *ledger, const Line *line) {
    const Tally *tallies = (const Tally *)line->tallies->data;
    ledger_next_row(ledger);
    ledger_text(ledger, "measure", line->measure);
    if (line->group > UP_TO_FOUR) {
        ledger_number(ledger, "Q", line->group);
    } else {
        ledger_text(ledger, "Q", line->group == EVERY_ROW ? "all" : "1 to 4");
    }
    ledger_text(ledger, "parameter", line->parameter);
    ledger_number(ledger, "runs", tallies->count);
    ledger_number(ledger, "unconverged", tallies->unconverged);
    const char *method = NULL;
    json_t *place = NULL;
    json_object_foreach(line->methods, method, place) {
        const Tally *tally = &tallies[json_integer_value(place)];
        ledger_number(ledger, method, tally->sum / tally->count);
    }
}

Ledger *averages_ledger(const Averages *averages) {
    g_autoptr(GPtrArray) lines = g_hash_table_get_values_as_ptr_array(averages->lines);
    g_ptr_array_sort_values(lines, compare_lines);
    Ledger *ledger = ledger_create();
    for (guint i = 0; i < lines->len; i++) {
        const Line *line = lines->pdata[i];
        if (line->group != UP_TO_FOUR || averages->largest_group > PAPER_LIMIT) {
            add_line(ledger, line);
        }
    }
    return ledger;
}
