/* Names as users type them. */
#pragma once

#include <glib.h>
#include <stdbool.h>

/* Whether two names agree, taking `-` for `_` and ignoring letter case. */
bool same_name(const char *first, const char *second);

/* The same for any of a list that ends with NULL. */
bool name_among(const char *name, const char *const *names);

/* `Uniform` of `bilby.core.prior.Uniform`. */
const char *without_module(const char *name);

/* Adds a name to a list with commas, for a message. */
void list_name(GString *list, const char *name);
