/* Keys that a campaign lays over a configuration, in an array of Option. */
#pragma once

#include <glib.h>

#include "io/text/options.h"

#define SIMULATION_KEY "numerical-relativity-file"
#define MODEL_KEY "injection-waveform-approximant"

/* Stands in the shared settings for what each row gives. */
#define FROM_ROW "POINTS"

/* It begins with those. */
static inline GArray *keys_create(Options first) {
    return g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(Option)), first.items, first.count);
}

static inline void add_key(GArray *keys, const char *name, const char *value) {
    g_array_append_vals(keys, &(Option){name, value}, 1);
}

static inline Options options_of(const GArray *keys) {
    return (Options){(int)keys->len, (const Option *)keys->data};
}
