/* What a user may have meant by a word that we do not know. */
#pragma once

/* Offer it each known word in turn. Start from `(Suggestion){.typed = word}`. */
typedef struct {
    const char *typed;
    const char *nearest; /* NULL until a word is offered */
    int distance;
} Suggestion;

/* Keeps the pointer if `known` is the nearest so far, by edit distance, ignoring letter case. */
void suggestion_offer(Suggestion *suggestion, const char *known);
