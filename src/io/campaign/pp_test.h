/* The tables of a P-P test, from the outcomes of its rows. */
#pragma once

#include "io/table/ledger.h"

typedef struct PpTest PpTest;

PpTest *pp_test_create(void);
void pp_test_free(PpTest *test);

void pp_test_add(PpTest *test, json_t *outcome);

/* `parameter p_value coverage`. Each of these appends its gist to `notes`. */
Ledger *pp_test_p_values(const PpTest *test, GString *notes);

/* How often each model was injected, beside what the posteriors expect. NULL for one model. */
Ledger *pp_test_models(const PpTest *test, GString *notes);
