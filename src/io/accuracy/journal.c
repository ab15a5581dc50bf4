#include "io/accuracy/journal.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "io/text/number.h"
#include "io/text/text.h"

static const char TITLE[] = "# chorus mismatch: finished rows";

struct Journal {
    char *path;
    FILE *file;
    GHashTable *entries;
};

/* A line that was cut short lacks its last word, and is passed over. */
static void read_entry(Journal *journal, const char *line) {
    g_auto(GStrv) words = g_strsplit(line, "\t", -1);
    Mismatch mismatch;
    if (g_strv_length(words) == 4 && strcmp(words[3], "done") == 0 &&
        text_to_number(words[1], &mismatch.mean) && text_to_number(words[2], &mismatch.deviation)) {
        g_hash_table_insert(journal->entries, g_strdup(words[0]),
                            g_memdup2(&mismatch, sizeof mismatch));
    }
}

static bool read_entries(Journal *journal, ChorusError *error) {
    g_autofree char *text = text_read(journal->path, MAX_TABLE_MIB, error);
    if (!text) {
        return false;
    }
    if (*text && !g_str_has_prefix(text, TITLE)) {
        return bad_input(error, "%s exists, and is not a file to resume from", journal->path);
    }
    char *cursor = text;
    for (const char *line = text_next_line(&cursor); line; line = text_next_line(&cursor)) {
        read_entry(journal, line);
    }
    return true;
}

static bool append(Journal *journal, const char *text) {
    return fputs(text, journal->file) >= 0 && fflush(journal->file) == 0;
}

static bool start(Journal *journal, ChorusError *error) {
    if (g_file_test(journal->path, G_FILE_TEST_EXISTS) && !read_entries(journal, error)) {
        return false;
    }
    journal->file = fopen(journal->path, "a");
    return (journal->file && (ftell(journal->file) > 0 || append(journal, TITLE))) ||
           bad_input(error, "%s: %s", journal->path, g_strerror(errno));
}

Journal *journal_open(const char *path, ChorusError *error) {
    Journal *journal = g_new0(Journal, 1);
    journal->path = g_strdup(path);
    journal->entries = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    if (!start(journal, error)) {
        g_clear_pointer(&journal, journal_close);
    }
    return journal;
}

void journal_close(Journal *journal) {
    g_clear_pointer(&journal->file, fclose);
    g_hash_table_unref(journal->entries);
    g_free(journal->path);
    g_free(journal);
}

bool journal_find(const Journal *journal, const char *digest, Mismatch *mismatch) {
    const Mismatch *found = g_hash_table_lookup(journal->entries, digest);
    if (found) {
        *mismatch = *found;
    }
    return found;
}

bool journal_add(Journal *journal, const char *digest, Mismatch mismatch, ChorusError *error) {
    g_autofree char *line =
        g_strdup_printf("\n%s\t%s\t%s\tdone", digest, decimal(mismatch.mean).digits,
                        decimal(mismatch.deviation).digits);
    return append(journal, line) || failure(error, "%s: %s", journal->path, g_strerror(errno));
}
