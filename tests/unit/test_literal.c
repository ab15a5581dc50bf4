#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <string.h>

#include <cmocka.h>

#include "base/random.h"
#include "base/suggest.h"
#include "io/text/arithmetic.h"
#include "io/text/literal.h"
#include "io/text/number.h"

static void arithmetic_follows_python(void **state) {
    (void)state;
    const struct {
        const char *text;
        double value;
    } cases[] = {{"2 * np.pi", 2 * M_PI}, {"-2**2", -4},          {"2**-1", 0.5},
                 {"2**3**2", 512},        {"1 - 2 - 3", -4},      {"(1 + 2) / 4 * 2", 1.5},
                 {"np.sqrt(1e2)", 10},    {"-np.inf", -INFINITY}, {"np.float64(.5)", 0.5}};
    for (size_t i = 0; i < G_N_ELEMENTS(cases); i++) {
        double value = NAN;
        assert_true(arithmetic_value(cases[i].text, &value));
        assert_true(value == cases[i].value);
    }
    const char *const others[] = {"", "4s", "1 2", "pipe", "(1", "2 *", "info.txt", "1,5"};
    for (size_t i = 0; i < G_N_ELEMENTS(others); i++) {
        double value = NAN;
        assert_false(arithmetic_value(others[i], &value));
    }
}

static void a_dictionary_holds_calls_paths_and_lists(void **state) {
    (void)state;
    ChorusError error;
    g_autoptr(Literal) dict = literal_parse(
        "{a-1 = bilby.Uniform(0, maximum=np.pi, latex_label='$\\theta_{1,2}#$'), # it's {\n"
        " 'H1': /Ann's data/H1:x[0-9]*.gwf\n modes: [(2, -2), None], H0: 67.9 km / (Mpc s),}",
        &error);
    assert_int_equal(dict->count, 4);
    const Literal *call = literal_find(dict, "A_1");
    assert_int_equal(call->kind, LITERAL_CALL);
    assert_string_equal(call->text, "bilby.Uniform");
    assert_null(call->items[0].key);
    assert_true(literal_find(call, "maximum")->number == M_PI);
    assert_string_equal(literal_find(call, "latex_label")->text, "$\\theta_{1,2}#$");
    assert_string_equal(literal_find(dict, "H1")->text, "/Ann's data/H1:x[0-9]*.gwf");
    const Literal *modes = literal_find(dict, "modes");
    assert_int_equal(modes->line, 3);
    assert_true(modes->items[0].items[1].number == -2);
    assert_int_equal(modes->items[1].kind, LITERAL_NONE);
    assert_string_equal(literal_find(dict, "H0")->text, "67.9 km / (Mpc s)");
}

static void entries_name_the_line_of_a_fault(void **state) {
    (void)state;
    ChorusError error;
    assert_null(literal_parse_entries("a = 1\n\nb = Sine(]\n", &error));
    assert_true(g_str_has_prefix(error.message, "line 3: "));
    assert_null(literal_parse_entries("a = 1\nb\nc = 2", &error));
    assert_true(g_str_has_prefix(error.message, "line 2: "));
}

/* What is accepted reads the same from its own source. */
static void any_text_is_read_or_refused(void **state) {
    (void)state;
    static const char LETTERS[] = "{{}}[]()()'\"\\,,::=# \nra1-*";
    Random random = {1};
    int accepted = 0;
    for (int trial = 0; trial < 100000; trial++) {
        char text[16] = {0};
        for (int i = random_index(&random, sizeof text) - 1; i >= 0; i--) {
            text[i] = LETTERS[random_index(&random, sizeof LETTERS - 1)];
        }
        ChorusError error = {0};
        g_autoptr(Literal) value = literal_parse(text, &error);
        if (!value) {
            assert_int_equal(error.status, CHORUS_BAD_INPUT);
            continue;
        }
        g_autoptr(Literal) again = literal_parse(value->source, &error);
        assert_non_null(again);
        assert_int_equal(again->count, value->count);
        assert_string_equal(again->text, value->text);
        accepted++;
    }
    assert_true(accepted > 10000);
}

static void decimals_read_back_exactly(void **state) {
    (void)state;
    assert_string_equal(decimal(0.1).digits, "0.1");
    Random random = {2};
    for (int trial = 0; trial < 1000; trial++) {
        const double value = exp(50 * random_normal(&random));
        double read = NAN;
        assert_true(text_to_number(decimal(value).digits, &read) && read == value);
    }
}

static const char *nearest_word(const char *typed, const char *const *known) {
    Suggestion suggestion = {.typed = typed};
    for (; *known; known++) {
        suggestion_offer(&suggestion, *known);
    }
    return suggestion.nearest;
}

static void the_nearest_word_needs_the_fewest_edits(void **state) {
    (void)state;
    const char *const words[] = {"psd-length", "duration", "psd-dict", NULL};
    assert_string_equal(nearest_word("PSD_dcit", words), "psd-dict");
    assert_string_equal(nearest_word("uration", words), "duration");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(arithmetic_follows_python),
        cmocka_unit_test(a_dictionary_holds_calls_paths_and_lists),
        cmocka_unit_test(entries_name_the_line_of_a_fault),
        cmocka_unit_test(any_text_is_read_or_refused),
        cmocka_unit_test(decimals_read_back_exactly),
        cmocka_unit_test(the_nearest_word_needs_the_fewest_edits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
