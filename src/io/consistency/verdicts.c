#include "io/consistency/verdicts.h"

#include "io/table/ledger.h"

static const char *verdict_text(const TestRow *row) {
    if (!row->converged || row->consistency.verdict == TOO_QUIET) {
        return "undecided";
    }
    return row->consistency.verdict == CONSISTENT ? "True" : "False";
}

Table *verdicts_table(const GArray *rows) {
    g_autoptr(Ledger) ledger = ledger_create();
    for (guint i = 0; i < rows->len; i++) {
        const TestRow *row = &g_array_index(rows, TestRow, i);
        ledger_next_row(ledger);
        ledger_text(ledger, "model", row->model);
        ledger_text(ledger, "cutoff", row->cutoff.name);
        ledger_number(ledger, "cutoff_hz", row->cutoff.frequency_hz);
        ledger_number(ledger, "inspiral_snr", row->snr[INSPIRAL]);
        ledger_number(ledger, "ringdown_snr", row->snr[RINGDOWN]);
        ledger_number(ledger, "mass_deviation", row->consistency.mass.mean);
        ledger_number(ledger, "mass_deviation_std", row->consistency.mass.deviation);
        ledger_number(ledger, "spin_deviation", row->consistency.spin.mean);
        ledger_number(ledger, "spin_deviation_std", row->consistency.spin.deviation);
        ledger_number(ledger, "d2d", row->consistency.d2d);
        ledger_text(ledger, "consistent", verdict_text(row));
    }
    return ledger_table(ledger);
}

bool check_tests_converged(const GArray *rows, ChorusError *error) {
    for (guint i = 0; i < rows->len; i++) {
        const TestRow *row = &g_array_index(rows, TestRow, i);
        if (!row->converged) {
            return not_converged(error,
                                 "no verdict for %s at the %s cutoff: a run is not converged",
                                 row->model, row->cutoff.name);
        }
    }
    return true;
}
