/* The Python-like values of bilby_pipe's files. Nothing is ever executed. */
#pragma once

#include <glib.h>

#include "base/error.h"
#include "base/names.h"

typedef enum {
    LITERAL_NONE,    /* None, or nothing at all */
    LITERAL_BOOLEAN, /* True or False, in any letter case; `number` is 1 or 0 */
    LITERAL_NUMBER,  /* see arithmetic.h; it may be infinite or NaN */
    LITERAL_TEXT,    /* quoted, or bare: a word, a path, or whatever else is none of the others */
    LITERAL_LIST,    /* [a, b] or (a, b) */
    LITERAL_DICT,    /* {key: a, 'key' = b}; a line's end separates entries as a comma does */
    LITERAL_CALL,    /* module.Name(a, key=b) */
} LiteralKind;

typedef struct Literal {
    LiteralKind kind;
    char *key;    /* in a dictionary, or of a keyword argument; otherwise NULL */
    char *source; /* the value as typed, less comments */
    char *text;   /* text without its quotes; a call's name with its module; otherwise as typed */
    double number;
    int line; /* where it starts, counting the text's first line as 1 */
    int count;
    struct Literal *items; /* of a list, dictionary or call, in order */
} Literal;

/* One value. `#` starts a comment. Errors quote the place, but name no file. */
Literal *literal_parse(const char *text, ChorusError *error);

/* A dictionary without its braces, as in a prior file. Errors begin with "line N". */
Literal *literal_parse_entries(const char *text, ChorusError *error);

void literal_free(Literal *literal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Literal, literal_free)

/* The last item with that key, or NULL. */
const Literal *literal_find(const Literal *literal, const char *key);

/* Blanks comments in place: from `#`, or from `;` after a space, to the end of the line. Returns
 * how many brackets stay open at the end of the text. */
int blank_comments(char *text);
