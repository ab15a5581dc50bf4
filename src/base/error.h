/* A function that can fail takes a ChorusError last, and returns false or NULL after filling it. */
#pragma once

#include <stdbool.h>

#include "chorus.h"

/* Each returns false, so that a caller can write `return bad_input(error, ...)`. */
bool bad_input(ChorusError *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool failure(ChorusError *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
bool not_converged(ChorusError *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* Puts a place, such as a file and line, and a colon before the message. */
bool error_within(ChorusError *error, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
