#include <math.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "io/text/number.h"

static void assert_same_double(double found, double wanted) {
    assert_int_equal(!signbit(found), !signbit(wanted));
    assert_true(found == wanted || (isnan(found) && isnan(wanted)));
}

static void assert_reads_back(double number) {
    double found = 0;
    assert_true(text_to_number(decimal(number).digits, &found));
    assert_same_double(found, number);
    assert_same_double(strtod(decimal(number).digits, NULL), number);
}

static void assert_prints_as_printf(double number) {
    char wanted[32];
    for (int digit_count = 15; digit_count <= 17; digit_count++) {
        snprintf(wanted, sizeof wanted, "%.*g", digit_count, number);
        if (strtod(wanted, NULL) == number) {
            break;
        }
    }
    assert_string_equal(decimal(number).digits, wanted);
    snprintf(wanted, sizeof wanted, "%.9g", number);
    assert_string_equal(rounded_decimal(number, 9).digits, wanted);
    assert_reads_back(number);
}

static void numbers_print_as_printf_has_them(void **state) {
    (void)state;
    const double special[] = {0, NAN, INFINITY, 1e-4, 1e5, 1e15, 1e16, 1e17, 1126259462.4, 0x1p53};
    for (size_t i = 0; i < G_N_ELEMENTS(special); i++) {
        assert_prints_as_printf(special[i]);
        assert_prints_as_printf(-special[i]);
    }
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 50000; i++) {
        const int reach = i % 2 ? 20 : 290;
        const double number =
            g_rand_double_range(random, -1, 1) * pow(10, g_rand_int_range(random, -reach, reach));
        assert_prints_as_printf(number);
        assert_prints_as_printf(round(number));
    }
}

/* Doubles are unevenly spaced there. */
static void powers_of_two_read_back(void **state) {
    (void)state;
    for (int exponent = -1074; exponent <= 1023; exponent++) {
        assert_reads_back(ldexp(1, exponent));
        assert_reads_back(-nextafter(ldexp(1, exponent), 0));
    }
}

static void words_read_as_strtod_has_them(void **state) {
    (void)state;
    g_auto(GStrv) words = g_strsplit(
        "|1|+1|-0| 1|1 |1.|.5|.|-|+-1|1e|1E+3|1d3|1,5|007|0x1p-2|0x|1e999|-1e999|1e-999|5e-324|"
        "2e-324|nan|-NaN|nan(1)|nan(|inf|+Inf|-Infinity|infinit|None|9007199254740993|"
        "9007199254740993.00000000000000000000000001|1.7976931348623159e308",
        "|", -1);
    for (char **word = words; *word; word++) {
        char *end = NULL;
        const double wanted = strtod(*word, &end);
        double found = 0;
        assert_int_equal(text_to_number(*word, &found), end != *word && *end == '\0');
        assert_same_double(found, wanted);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_print_as_printf_has_them),
        cmocka_unit_test(powers_of_two_read_back),
        cmocka_unit_test(words_read_as_strtod_has_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
