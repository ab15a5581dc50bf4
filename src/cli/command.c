#include "cli/command.h"

#include <glib.h>
#include <stdio.h>
#include <string.h>

#include "base/suggest.h"
#include "io/config/keys.h"

typedef struct {
    GPtrArray *operands;
    GArray *options, *keys;
    GStringChunk *names;
} Sorted;

static bool print_progress(const char *line, G_GNUC_UNUSED void *context) {
    if (line) {
        fprintf(stderr, "%s\n", line);
    }
    return true;
}

const ChorusProgress PROGRESS_ON_STDERR = {print_progress, NULL};

static void print_help(const Command *command) {
    printf("Usage: chorus %s %s%s\n\n%s.\n", command->name, command->operands,
           command->takes_keys ? " [--KEY VALUE]..." : "", command->summary);
    for (const OptionHelp *option = command->options; option && option->name; option++) {
        printf("\n  --%s %s\n      %s\n", option->name, option->value ? option->value : "",
               option->help);
    }
    if (!command->takes_keys) {
        return;
    }
    puts("\nAn option overrides the configuration's key. These are honoured, with these defaults;\n"
         "`chorus keys` lists the others.\n");
    for (const Key *key = CONFIGURATION_KEYS; key->name; key++) {
        if (key->kind == HONOURED) {
            printf("  --%s %s\n      %s\n", key->name, key->fallback, key->help);
        }
    }
}

static bool is_option(const char *word) {
    return g_str_has_prefix(word, "--");
}

static bool refuse_option(const Command *command, const char *name, ChorusError *error) {
    Suggestion suggestion = {.typed = name};
    suggestion_offer(&suggestion, "help");
    for (const OptionHelp *option = command->options; option && option->name; option++) {
        suggestion_offer(&suggestion, option->name);
    }
    return bad_input(error, "%s has no option --%s; the nearest is --%s", command->name, name,
                     suggestion.nearest);
}

/* A key that is True or False may stand alone, even before an operand. */
static bool is_value_of(const OptionHelp *own, const Key *key, const char *word) {
    if (!word || is_option(word)) {
        return false;
    }
    if (own) {
        return own->value != NULL;
    }
    const bool is_flag = key->type == FLAG_VALUE;
    return !is_flag || (strcmp(word, "-") != 0 && !g_file_test(word, G_FILE_TEST_EXISTS));
}

/* Takes `--name=value`, `--name value` or a flag from the front of a list that ends with NULL. */
static bool take_option(const Command *command, char ***words, Sorted *sorted, ChorusError *error) {
    const char *word = *(*words)++ + strlen("--");
    const char *sign = strchrnul(word, '=');
    Option option = {g_string_chunk_insert_len(sorted->names, word, sign - word), "True"};
    const OptionHelp *own = option_described(command->options, option.name);
    if (!own && !command->takes_keys) {
        return refuse_option(command, option.name, error);
    }
    const Key *key = own ? NULL : key_find(CONFIGURATION_KEYS, option.name, error);
    if (!own && !key) {
        return error_within(error, "the command line");
    }
    if (*sign && own && !own->value) {
        return bad_input(error, "--%s takes no value", option.name);
    }
    if (*sign) {
        option.value = sign + 1;
    } else if (is_value_of(own, key, **words)) {
        option.value = *(*words)++;
    } else if (own ? own->value != NULL : key->kind == HONOURED && key->type != FLAG_VALUE) {
        return bad_input(error, "--%s needs a value", option.name);
    }
    g_array_append_val(own ? sorted->options : sorted->keys, option);
    return true;
}

static Options as_options(const GArray *array) {
    return (Options){(int)array->len, (const Option *)array->data};
}

bool command_run(const Command *command, char **words, ChorusError *error) {
    g_autoptr(GPtrArray) operands = g_ptr_array_new();
    g_autoptr(GArray) options = g_array_new(FALSE, FALSE, sizeof(Option));
    g_autoptr(GArray) keys = g_array_new(FALSE, FALSE, sizeof(Option));
    g_autoptr(GStringChunk) names = g_string_chunk_new(256);
    Sorted sorted = {operands, options, keys, names};
    while (*words) {
        if (strcmp(*words, "--help") == 0 || strcmp(*words, "-h") == 0) {
            print_help(command);
            return true;
        }
        if (!is_option(*words)) {
            g_ptr_array_add(operands, *words++);
        } else if (!take_option(command, &words, &sorted, error)) {
            return false;
        }
    }
    const Arguments arguments = {(int)operands->len, (const char *const *)operands->pdata,
                                 as_options(options), as_options(keys)};
    if (arguments.count < command->least_operands ||
        (command->most_operands != ANY_NUMBER && arguments.count > command->most_operands)) {
        return bad_input(error, "usage: chorus %s %s; see `chorus %s --help`", command->name,
                         command->operands, command->name);
    }
    return command->run(&arguments, error);
}
