#include "analysis/outcome.h"

#include <glib.h>

void outcome_free(Outcome *outcome) {
    for (int i = 0; i < outcome->posterior_count; i++) {
        g_free(outcome->posteriors[i].samples);
        g_free(outcome->posteriors[i].curves);
    }
}
