#include <glib.h>
#include <math.h>

#include <cmocka.h>

#include "io/text/number.h"

static void numbers_read_back(void **state) {
    (void)state;
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int exponent = -1074; exponent <= 1023; exponent++) {
        const double number = ldexp(g_rand_double_range(random, -2, 2), exponent);
        double found = 0;
        assert_true(text_to_number(decimal(number).digits, &found));
        assert_true(found == number);
    }
    assert_string_equal(decimal(1126259462.4).digits, "1126259462.4");
}

static void only_a_whole_word_is_a_number(void **state) {
    (void)state;
    const char *const words[] = {"", "1 ", "1e", "1,5", "None", "-"};
    double found = 0;
    for (size_t i = 0; i < G_N_ELEMENTS(words); i++) {
        assert_false(text_to_number(words[i], &found));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_read_back),
        cmocka_unit_test(only_a_whole_word_is_a_number),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
