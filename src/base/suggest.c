#include "base/suggest.h"

#include <glib.h>
#include <string.h>

/* Longer words are compared by their beginnings. */
enum { MAX_LETTERS = 64 };

/* Levenshtein's distance, one row of the table at a time. */
static int edit_distance(const char *first, const char *second) {
    const int rows = (int)strnlen(first, MAX_LETTERS);
    const int columns = (int)strnlen(second, MAX_LETTERS);
    int row[MAX_LETTERS + 1] = {0};
    for (int j = 0; j <= columns; j++) {
        row[j] = j;
    }
    for (int i = 0; i < rows; i++) {
        int diagonal = row[0]++;
        for (int j = 0; j < columns; j++) {
            const int change = diagonal + (g_ascii_tolower(first[i]) != g_ascii_tolower(second[j]));
            const int gap = MIN(row[j], row[j + 1]) + 1;
            diagonal = row[j + 1];
            row[j + 1] = MIN(change, gap);
        }
    }
    return row[columns];
}

void suggestion_offer(Suggestion *suggestion, const char *known) {
    const int distance = edit_distance(suggestion->typed, known);
    if (!suggestion->nearest || distance < suggestion->distance) {
        suggestion->nearest = known;
        suggestion->distance = distance;
    }
}

const char *nearest_word(const char *typed, const char *const *known) {
    Suggestion suggestion = {.typed = typed};
    for (; *known; known++) {
        suggestion_offer(&suggestion, *known);
    }
    return suggestion.nearest;
}
