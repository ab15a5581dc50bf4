/* A table that grows a row at a time. A cell that is never set reads "nan". */
#pragma once

#include <jansson.h>

#include "io/table/table.h"

typedef struct Ledger Ledger;

Ledger *ledger_create(void);
void ledger_free(Ledger *ledger);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Ledger, ledger_free)

void ledger_next_row(Ledger *ledger);

/* Each sets a cell of the last row. Columns come in the order of their first cells. */
void ledger_text(Ledger *ledger, const char *column, const char *text);
void ledger_number(Ledger *ledger, const char *column, double number);

/* A cell for each text or number of an object, in the column named by the prefix and its key. */
void ledger_entries(Ledger *ledger, const char *prefix, json_t *object);

Table *ledger_table(const Ledger *ledger);
