/* Gathering the rows of a campaign or a P-P test into the tables of its folder. */
#pragma once

#include "io/table/table.h"

typedef struct {
    Table *answer;  /* the averages, or the p-values; NULL if no row has results */
    GString *notes; /* for people: the rows that fell short, and what the answer says */
    int rows, missing, unconverged;
} Collection;

void collection_clear(Collection *collection);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Collection, collection_clear)

/* Writes the tables, whatever has become of the rows. */
bool campaign_collect(const char *outdir, Collection *collection, ChorusError *error);
