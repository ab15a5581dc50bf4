#include "io/consistency/cutoffs.h"

#include <math.h>

#include "io/text/literal.h"
#include "io/text/number.h"
#include "io/text/text.h"

static bool read_cutoff(const char *word, Cutoff *cutoff, ChorusError *error) {
    *cutoff = (Cutoff){.frequency_hz = NAN};
    while (cutoff->rule < CUTOFF_RULES && !same_name(word, cutoff_name(cutoff->rule))) {
        cutoff->rule++;
    }
    if (cutoff->rule < CUTOFF_RULES) {
        g_strlcpy(cutoff->name, cutoff_name(cutoff->rule), sizeof cutoff->name);
        return true;
    }
    if (!text_to_number(word, &cutoff->frequency_hz) || !isnormal(cutoff->frequency_hz) ||
        cutoff->frequency_hz < 0) {
        return bad_input(error,
                         "--cutoff: %s is none of schwarzschild, kerr, adiabatic or a "
                         "frequency in Hz",
                         word);
    }
    g_strlcpy(cutoff->name, decimal(cutoff->frequency_hz).digits, sizeof cutoff->name);
    return true;
}

bool cutoffs_read(const char *list, Cutoffs *cutoffs, ChorusError *error) {
    g_auto(GStrv) words = text_words(list);
    cutoffs->count = (int)g_strv_length(words);
    if (cutoffs->count == 0 || cutoffs->count > MAX_CUTOFFS) {
        return bad_input(error, "--cutoff takes 1 to %d cutoffs", MAX_CUTOFFS);
    }
    for (int i = 0; i < cutoffs->count; i++) {
        if (!read_cutoff(words[i], &cutoffs->items[i], error)) {
            return false;
        }
    }
    return true;
}

bool add_cutoff_columns(Table *points, ChorusError *error) {
    const double reference_frequency_hz = 20; /* the remnant's fits do not depend on it */
    g_autofree Parameters *binaries =
        table_parameters(points, PART_SPINS, reference_frequency_hz, NULL, error);
    if (!binaries) {
        return false;
    }
    const int count = table_row_count(points);
    g_autofree double *values = g_new(double, count + 1);
    for (Quantity quantity = FINAL_MASS; quantity <= FINAL_SPIN; quantity++) {
        for (int row = 0; row < count; row++) {
            values[row] = quantity_value(quantity, &binaries[row]);
        }
        table_set_numbers(points, quantity_name(quantity), values);
    }
    for (CutoffRule rule = 0; rule < CUTOFF_RULES; rule++) {
        for (int row = 0; row < count; row++) {
            values[row] = cutoff_hz(rule, &binaries[row]);
        }
        g_autofree char *name = g_strconcat(cutoff_name(rule), "_hz", NULL);
        table_set_numbers(points, name, values);
    }
    return true;
}
