/* The one file of C++. Its <charconv> is as exact as printf and strtod, and several times as fast.
 */
#include "io/text/number.h"

#include <charconv>
#include <cmath>
#include <cstring>

bool text_to_number(const char *word, double *number) {
    const char *last = word + std::strlen(word);
    const std::from_chars_result read = std::from_chars(word, last, *number);
    if (read.ec == std::errc() && read.ptr == last) {
        return true;
    }
    /* That takes no plus sign, leading blank or hexadecimal, and nothing beyond a double's range.
     */
    char *end = nullptr;
    *number = g_ascii_strtod(word, &end);
    return end != word && end == last;
}

namespace {
template <typename... Format> Decimal written(double number, Format... format) {
    Decimal result = {};
    std::to_chars(result.digits, result.digits + sizeof result.digits - 1, number, format...);
    return result;
}
} // namespace

Decimal decimal(double number) {
    const double size = std::fabs(number);
    if (size == 0 || (size >= 1e-4 && size < 1e15)) {
        return written(number, std::chars_format::fixed);
    }
    const Decimal result = written(number, std::chars_format::scientific);
    if (size >= 1e15 && size < 1e17) {
        /* Whole numbers of 16 or 17 significant digits need no exponent. */
        const size_t digit_count = std::strcspn(result.digits, "e") - (number < 0 ? 2 : 1);
        if (digit_count >= (size < 1e16 ? 16U : 17U)) {
            return written(number, std::chars_format::fixed);
        }
    }
    return result;
}

Decimal rounded_decimal(double number, int digit_count) {
    return written(number, std::chars_format::general, digit_count);
}
