#include "io/config/config.h"

#include <math.h>
#include <stdarg.h>
#include <string.h>

#include "io/text/text.h"

enum { DEFAULTED = 0, COMMAND_LINE = -1 };

typedef struct {
    Literal *value;
    int line;    /* or one of the above */
    char *typed; /* NULL for a default */
} Setting;

struct Config {
    char *source;
    GString *notes;
    GChecksum *content;
    int count;
    Setting *settings; /* in the order of CONFIGURATION_KEYS */
};

static Setting *setting_of(const Config *config, const char *name) {
    for (int i = 0; i < config->count; i++) {
        if (strcmp(CONFIGURATION_KEYS[i].name, name) == 0) {
            return &config->settings[i];
        }
    }
    g_assert_not_reached();
}

static bool blame_line(const Config *config, int line, ChorusError *error) {
    if (line == COMMAND_LINE) {
        return error_within(error, "the command line");
    }
    return line == DEFAULTED ? error_within(error, "%s", config->source)
                             : error_within(error, "%s, line %d", config->source, line);
}

static bool set(Config *config, const char *name, const char *typed, int line, ChorusError *error) {
    const Key *key = key_find(CONFIGURATION_KEYS, name, error);
    if (!key) {
        return blame_line(config, line, error);
    }
    Literal *value = value_parse(key, typed, error);
    if (!value) {
        error_within(error, "%s", key->name);
        return blame_line(config, line, error);
    }
    Setting *setting = &config->settings[key - CONFIGURATION_KEYS];
    if (line > 0 && setting->line > 0 && strcmp(setting->value->text, value->text) != 0) {
        config_note(config, "%s is set on lines %d and %d of %s; the later one holds", key->name,
                    setting->line, line, config->source);
    }
    literal_free(setting->value);
    g_free(setting->typed);
    *setting = (Setting){value, line, g_strdup(typed)};
    return true;
}

static bool opens_bracket(const char *value) {
    return *value == '{' || *value == '[';
}

static bool is_heading(const char *line) {
    return g_str_has_prefix(line, "---") ||
           (*line == '[' && line[1 + strcspn(line + 1, "[,")] == '\0');
}

static bool sets_a_key(const char *line) {
    return line && strcspn(line, "=:") < strcspn(line, "\n");
}

/* A value runs on while its bracket is open, or after a comma unless a new key follows. */
static char *read_value(const char *first, int depth, char **cursor, int *line_number) {
    GString *value = g_string_new(first);
    bool continues = g_str_has_suffix(first, ",");
    char *line = NULL;
    while ((opens_bracket(first) ? depth > 0 : continues && !sets_a_key(*cursor)) &&
           (line = text_next_line(cursor))) {
        ++*line_number;
        depth += blank_comments(line);
        continues = g_str_has_suffix(g_strstrip(line), ",");
        g_string_append_printf(value, "\n%s", line);
    }
    return g_string_free(value, FALSE);
}

static bool read_lines(Config *config, char *text, ChorusError *error) {
    int line_number = 0;
    for (char *line = NULL; (line = text_next_line(&text));) {
        const int first_line = ++line_number;
        const int depth = blank_comments(line);
        g_strstrip(line);
        if (!*line || is_heading(line)) {
            continue;
        }
        const size_t length = strcspn(line, "=: \t");
        g_autofree char *name = g_strndup(line, length);
        char *rest = g_strchug(line + length);
        const char *first = *rest ? g_strchug(rest + (*rest == '=' || *rest == ':')) : "True";
        g_autofree char *value = read_value(first, depth, &text, &line_number);
        if (opens_bracket(value) && blank_comments(value) > 0) { /* even in an ignored key */
            bad_input(error, "%.80s: a bracket is never closed", name);
            return blame_line(config, first_line, error);
        }
        if (!set(config, name, value, first_line, error)) {
            return false;
        }
    }
    return true;
}

/* As in bilby_pipe, `--detectors H1 --detectors L1` names both. */
static bool read_overrides(Config *config, Options overrides, ChorusError *error) {
    g_autoptr(GString) detectors = g_string_new(NULL);
    for (int i = 0; i < overrides.count; i++) {
        Option option = overrides.items[i];
        if (same_name(option.name, "detectors")) {
            g_string_append_printf(detectors, " %s", option.value);
            option.value = detectors->str;
        }
        if (!set(config, option.name, option.value, COMMAND_LINE, error)) {
            return false;
        }
    }
    return true;
}

Config *config_read(const char *path, Options overrides, ChorusError *error) {
    g_autofree char *text = path ? text_read(path, MAX_SETTINGS_MIB, error) : g_strdup("");
    if (!text) {
        return NULL;
    }
    Config *config = g_new(Config, 1);
    *config = (Config){.source = g_strdup(path ? text_name(path) : "the settings"),
                       .notes = g_string_new(NULL),
                       .content = g_checksum_new(G_CHECKSUM_SHA256)};
    while (CONFIGURATION_KEYS[config->count].name) {
        config->count++;
    }
    config->settings = g_new0(Setting, config->count);
    for (int i = 0; i < config->count; i++) {
        const Key *key = &CONFIGURATION_KEYS[i];
        config->settings[i].value = value_parse(key, key->fallback, error);
    }
    if (!read_lines(config, text, error) || !read_overrides(config, overrides, error)) {
        g_clear_pointer(&config, config_free);
    }
    return config;
}

void config_free(Config *config) {
    if (!config) {
        return;
    }
    for (int i = 0; i < config->count; i++) {
        literal_free(config->settings[i].value);
        g_free(config->settings[i].typed);
    }
    g_free(config->settings);
    g_free(config->source);
    g_string_free(config->notes, TRUE);
    g_checksum_free(config->content);
    g_free(config);
}

const Literal *config_value(const Config *config, const char *key) {
    return setting_of(config, key)->value;
}

bool config_has(const Config *config, const char *key) {
    return !value_is_unset(config_value(config, key));
}

bool config_flag(const Config *config, const char *key) {
    return config_number(config, key) == 1;
}

double config_number(const Config *config, const char *key) {
    return value_number(config_value(config, key));
}

const char *config_text(const Config *config, const char *key) {
    return config_has(config, key) ? config_value(config, key)->text : NULL;
}

bool config_is(const Config *config, const char *key, const char *choice) {
    return same_name(config_value(config, key)->text, choice);
}

const char *config_typed(const Config *config, const char *key) {
    const char *typed = setting_of(config, key)->typed;
    return typed ? typed : "None";
}

const Literal *config_entry(const Config *config, const char *key, const char *name) {
    const Literal *entry = literal_find(config_value(config, key), name);
    return value_is_unset(entry) ? NULL : entry;
}

void config_settle(Config *config, const char *key, const char *typed) {
    ChorusError error;
    if (!config_has(config, key) && !set(config, key, typed, DEFAULTED, &error)) {
        g_assert_not_reached();
    }
}

bool config_blame(const Config *config, const char *key, ChorusError *error) {
    error_within(error, "%s", key);
    return blame_line(config, setting_of(config, key)->line, error);
}

bool config_refuse(const Config *config, const char *key, ChorusError *error, const char *format,
                   ...) {
    va_list arguments;
    va_start(arguments, format);
    g_autofree char *cause = g_strdup_vprintf(format, arguments);
    va_end(arguments);
    bad_input(error, "%s", cause);
    return config_blame(config, key, error);
}

void config_note(Config *config, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    g_string_append(config->notes, "Note: ");
    g_string_append_vprintf(config->notes, format, arguments);
    g_string_append(config->notes, ".\n");
    va_end(arguments);
}

GString *config_notes(Config *config) {
    return config->notes;
}

GChecksum *config_content(Config *config) {
    return config->content;
}

char *config_as_text(const Config *config) {
    GString *text = g_string_new(NULL);
    for (int i = 0; i < config->count; i++) {
        const Key *key = &CONFIGURATION_KEYS[i];
        if (key->kind == HONOURED) {
            g_autofree char *value = value_as_text(key, config->settings[i].value);
            g_string_append_printf(text, "%s = %s\n", key->name, value);
        }
    }
    return g_string_free(text, FALSE);
}
