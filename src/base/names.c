#include "base/names.h"

#include <string.h>

static int plain_letter(char letter) {
    return letter == '-' ? '_' : g_ascii_tolower(letter);
}

bool same_name(const char *first, const char *second) {
    while (*first && plain_letter(*first) == plain_letter(*second)) {
        first++;
        second++;
    }
    return *first == *second;
}

bool name_among(const char *name, const char *const *names) {
    while (*names && !same_name(*names, name)) {
        names++;
    }
    return *names != NULL;
}

const char *without_module(const char *name) {
    const char *dot = strrchr(name, '.');
    return dot ? dot + 1 : name;
}

void list_name(GString *list, const char *name) {
    g_string_append_printf(list, "%s%s", list->len ? ", " : "", name);
}
