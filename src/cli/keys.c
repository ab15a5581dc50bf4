/* docs/keys.md is this command's output. */
#include <glib.h>
#include <stdio.h>
#include <string.h>

#include "cli/command.h"
#include "io/config/keys.h"

static bool go_together(const Key *key, const Key *other) {
    return other->name && key->help == other->help && key->kind == other->kind &&
           strcmp(key->fallback, other->fallback) == 0 &&
           g_strcmp0(key->choices, other->choices) == 0;
}

static void print_choices(const Key *key) {
    g_auto(GStrv) words = g_strsplit(key->choices, " ", -1);
    const bool are_values = key->type == TEXT_VALUE;
    for (char **word = words; *word; word++) {
        const char *lead = are_values ? ". One of" : ". Read by";
        printf("%s `%s%s`", word == words ? lead : ",", *word, are_values ? "" : "*");
    }
}

static void print_table(const Key *table, KeyKind kind) {
    static const char *const HEADS[] = {
        [HONOURED] = "Honoured | Default | Meaning |\n| --- | --- | --- |",
        [IGNORED] = "Ignored | Why |\n| --- | --- |",
        [REFUSED] = "Refused | Unless it is | Why |\n| --- | --- | --- |",
    };
    printf("\n| %s\n", HEADS[kind]);
    for (const Key *key = table; key->name; key++) {
        if (key->kind != kind) {
            continue;
        }
        printf("| `%s`", key->name);
        while (go_together(key, key + 1)) {
            printf(", `%s`", (++key)->name);
        }
        if (kind != IGNORED) {
            printf(" | `%s`", key->fallback);
        }
        printf(" | %s", key->help);
        if (key->choices) {
            print_choices(key);
        }
        puts(" |");
    }
}

static void print_tables(const char *title, const Key *table) {
    printf("\n## %s\n", title);
    print_table(table, HONOURED);
    print_table(table, REFUSED);
    print_table(table, IGNORED);
}

static bool keys(const Arguments *arguments, ChorusError *error) {
    (void)arguments;
    (void)error;
    puts(
        "# Keys\n\n"
        "`chorus keys` prints this page. A key is honoured; or it cannot change the posterior and\n"
        "is ignored; or it would change it, is not supported, and is refused unless it has its\n"
        "default. Any other key is refused, with the nearest known one.");
    print_tables("In a configuration", CONFIGURATION_KEYS);
    print_tables("In `waveform-arguments-dict` and `injection-waveform-arguments`", WAVEFORM_KEYS);
    return true;
}

const Command KEYS_COMMAND = {
    .name = "keys",
    .operands = "",
    .summary = "List the keys of a configuration that are honoured, refused and ignored",
    .run = keys,
};
