/* A key's value, checked against the table of keys. */
#pragma once

#include "io/config/keys.h"
#include "io/text/literal.h"

/* The value as typed in a file or on the command line, parsed and checked. */
Literal *value_parse(const Key *key, const char *typed, ChorusError *error);

/* Refuses a value of the wrong type, and a refused key's unless it is the default. */
bool value_check(const Key *key, const Literal *value, ChorusError *error);

/* Whether it is missing, None, `{}` or `[None]`. */
bool value_is_unset(const Literal *value);

/* A number or a flag, in quotes or not. NaN for anything else. */
double value_number(const Literal *value);

/* The words of a list, however it is written. Free them with g_strfreev(). */
GStrv value_words(const Literal *value);

/* How to write it in a configuration. Free with g_free(). */
char *value_as_text(const Key *key, const Literal *value);
