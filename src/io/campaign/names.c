#include "io/campaign/names.h"

#include <string.h>

/* It leaves room in a file's name for a cutoff, a model and an ending. */
enum { MAX_NAME_BYTES = 120 };

static bool is_campaigns_own(const char *name) {
    return g_regex_match_simple("^(jobs|figures)$|\\.(tsv|json|ini|html)$", name, G_REGEX_CASELESS,
                                0);
}

static bool check_name(const char *name, GHashTable *seen, ChorusError *error) {
    if (!g_utf8_validate(name, -1, NULL) || strlen(name) > MAX_NAME_BYTES ||
        !g_regex_match_simple("^[^./'\"[:cntrl:] ][^/[:cntrl:]]*$", name, 0, 0)) {
        return bad_input(error,
                         "the name `%.*s` cannot be a folder's: it takes 1 to %d bytes of UTF-8, "
                         "with no `/`, and no dot or quote in front",
                         MAX_NAME_BYTES, name, MAX_NAME_BYTES);
    }
    if (is_campaigns_own(name)) {
        return bad_input(error, "the name %s is kept for the campaign's own files", name);
    }
    /* Some file systems ignore letter case. */
    return g_hash_table_add(seen, g_utf8_casefold(name, -1)) ||
           bad_input(error, "the name %s is that of an earlier row", name);
}

GStrv row_names(const Table *points, ChorusError *error) {
    const int count = table_row_count(points);
    if (count < 1 || count > MAX_CAMPAIGN_ROWS) {
        bad_input(error, "%s: a campaign takes 1 to %d rows, not %d", table_source(points),
                  MAX_CAMPAIGN_ROWS, count);
        return NULL;
    }
    g_auto(GStrv) names = g_new0(char *, count + 1);
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    const char *const *given = table_texts(points, "name");
    for (int row = 0; row < count; row++) {
        names[row] = given ? g_strdup(given[row]) : g_strdup_printf("row_%03d", row);
        if (!check_name(names[row], seen, error)) {
            table_error_at(points, row, error);
            return NULL;
        }
    }
    return g_steal_pointer(&names);
}
