#include "base/suggest.h"

#include <glib.h>
#include <stdbool.h>
#include <string.h>

/* Longer words are compared by their beginnings. */
enum { MAX_LETTERS = 64 };

static bool same(char first, char second) {
    return g_ascii_tolower(first) == g_ascii_tolower(second);
}

/* The fewest letters to add, drop, change or swap with a neighbour (Damerau and Levenshtein). */
static int edit_distance(const char *first, const char *second) {
    const int rows = (int)strnlen(first, MAX_LETTERS);
    const int columns = (int)strnlen(second, MAX_LETTERS);
    int edits[MAX_LETTERS + 1][MAX_LETTERS + 1] = {0};
    for (int i = 0; i <= rows; i++) {
        for (int j = 0; j <= columns; j++) {
            int fewest = i + j;
            if (i > 0 && j > 0) {
                fewest = MIN(MIN(edits[i - 1][j], edits[i][j - 1]) + 1,
                             edits[i - 1][j - 1] + !same(first[i - 1], second[j - 1]));
            }
            if (i > 1 && j > 1 && same(first[i - 1], second[j - 2]) &&
                same(first[i - 2], second[j - 1])) {
                fewest = MIN(fewest, edits[i - 2][j - 2] + 1);
            }
            edits[i][j] = fewest;
        }
    }
    return edits[rows][columns];
}

void suggestion_offer(Suggestion *suggestion, const char *known) {
    const int distance = edit_distance(suggestion->typed, known);
    if (!suggestion->nearest || distance < suggestion->distance) {
        suggestion->nearest = known;
        suggestion->distance = distance;
    }
}
