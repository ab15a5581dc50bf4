#include "io/campaign/pp_test.h"

#include <math.h>
#include <string.h>

#include "io/campaign/files.h"
#include "judging/ranks.h"

static const char MODEL[] = "waveform_approximant";
static const double PASS_MARK = 0.01;

/* Each of the first two holds an array of numbers under a name. */
struct PpTest {
    json_t *ranks, *probabilities;
    json_t *injected; /* a count under a model's name */
};

PpTest *pp_test_create(void) {
    PpTest *test = g_new(PpTest, 1);
    *test = (PpTest){json_object(), json_object(), json_object()};
    return test;
}

void pp_test_free(PpTest *test) {
    json_decref(test->ranks);
    json_decref(test->probabilities);
    json_decref(test->injected);
    g_free(test);
}

static void append_each(json_t *arrays, json_t *numbers) {
    const char *name = NULL;
    json_t *number = NULL;
    json_object_foreach(numbers, name, number) {
        if (!json_object_get(arrays, name)) {
            json_object_set_new(arrays, name, json_array());
        }
        json_array_append(json_object_get(arrays, name), number);
    }
}

static json_int_t times_injected(const PpTest *test, const char *model) {
    return json_integer_value(json_object_get(test->injected, model));
}

void pp_test_add(PpTest *test, json_t *outcome) {
    const char *model = text_in(json_object_get(outcome, "summary"), "injected_model");
    append_each(test->ranks, json_object_get(outcome, "ranks"));
    append_each(test->probabilities, json_object_get(outcome, "probabilities"));
    json_object_set_new(test->injected, model, json_integer(times_injected(test, model) + 1));
}

static double *numbers_of(const json_t *array) {
    double *numbers = g_new0(double, json_array_size(array));
    for (size_t i = 0; i < json_array_size(array); i++) {
        numbers[i] = json_number_value(json_array_get(array, i));
    }
    return numbers;
}

static void add_line(Ledger *ledger, const char *name, double p_value, double coverage) {
    ledger_next_row(ledger);
    ledger_text(ledger, "parameter", name);
    ledger_number(ledger, "p_value", p_value);
    ledger_number(ledger, "coverage", coverage);
}

static const char *verdict(double p_value) {
    return p_value > PASS_MARK ? "passes" : "FAILS";
}

Ledger *pp_test_p_values(const PpTest *test, GString *notes) {
    Ledger *ledger = ledger_create();
    g_autofree double *p_values = g_new(double, json_object_size(test->ranks));
    double coverages = 0;
    int count = 0;
    const char *name = NULL;
    json_t *array = NULL;
    json_object_foreach(test->ranks, name, array) {
        const int signals = (int)json_array_size(array);
        g_autofree double *ranks = numbers_of(array);
        const double p_value = uniformity_p_value(ranks, signals);
        const bool is_model = strcmp(name, MODEL) == 0;
        const double coverage = is_model ? NAN : interval_coverage(ranks, signals);
        add_line(ledger, name, p_value, coverage);
        if (is_model) {
            g_string_append_printf(notes, "The test of the model probabilities %s: p = %.3g.\n",
                                   verdict(p_value), p_value);
        } else {
            p_values[count++] = p_value;
            coverages += coverage;
        }
    }
    const double combined = combined_p_value(p_values, count);
    add_line(ledger, "combined", combined, coverages / count);
    g_string_append_printf(notes,
                           "The test of %d parameters %s: their combined p-value is %.3g, and the "
                           "mark is %g. The 90%% intervals hold %.1f%% of the truths.\n",
                           count, verdict(combined), combined, PASS_MARK, 100 * coverages / count);
    return ledger;
}

Ledger *pp_test_models(const PpTest *test, GString *notes) {
    Ledger *ledger = json_object_size(test->probabilities) ? ledger_create() : NULL;
    const char *model = NULL;
    json_t *array = NULL;
    json_object_foreach(test->probabilities, model, array) {
        g_autofree double *probabilities = numbers_of(array);
        double expected = 0;
        double variance = 0;
        for (size_t i = 0; i < json_array_size(array); i++) {
            expected += probabilities[i];
            variance += probabilities[i] * fmax(0, 1 - probabilities[i]);
        }
        const double injected = (double)times_injected(test, model);
        ledger_next_row(ledger);
        ledger_text(ledger, "model", model);
        ledger_number(ledger, "injected", injected);
        ledger_number(ledger, "expected", expected);
        ledger_number(ledger, "expected_std", sqrt(variance));
        g_string_append_printf(notes, "%s made %.0f signals; the posteriors expect %.1f +- %.1f.\n",
                               model, injected, expected, sqrt(variance));
    }
    return ledger;
}
