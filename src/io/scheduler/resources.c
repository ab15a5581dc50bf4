#include "io/scheduler/resources.h"

#include <math.h>

enum { MIB_IN_GIB = 1024, MAX_GIB = 1000000, MAX_CPUS = 1024 };

/* A run of three models takes under half of this. */
static const double DEFAULT_MEMORY_GIB = 2, DEFAULT_DISK_GIB = 1;

/* HTCondor's files have no quoting, so what goes into them is kept to these forms. */
static const char NAME[] = "^[[:alnum:]_][[:alnum:]_.@+-]*$";
static const char IDENTIFIER[] = "^[[:alpha:]_][[:alnum:]_]*$";

static bool read_value(const Config *config, const char *key, ValueType type, Literal **value,
                       ChorusError *error) {
    const Key typed = {.name = key, .kind = HONOURED, .type = type, .fallback = "None"};
    *value = value_parse(&typed, config_typed(config, key), error);
    return *value || config_blame(config, key, error);
}

static bool read_number(const Config *config, const char *key, double least, double most,
                        double *number, ChorusError *error) {
    g_autoptr(Literal) value = NULL;
    if (!read_value(config, key, NUMBER_VALUE, &value, error)) {
        return false;
    }
    *number = value_is_unset(value) ? *number : value_number(value);
    return (*number >= least && *number <= most) ||
           config_refuse(config, key, error, "expected a number from %g to %g", least, most);
}

static bool read_text(const Config *config, const char *key, const char *form, const char *example,
                      char **text, ChorusError *error) {
    g_autoptr(Literal) value = NULL;
    if (!read_value(config, key, TEXT_VALUE, &value, error)) {
        return false;
    }
    *text = value_is_unset(value) ? NULL : g_strdup(value->text);
    return !*text || g_regex_match_simple(form, *text, G_REGEX_CASELESS | G_REGEX_RAW, 0) ||
           config_refuse(config, key, error, "expected one word such as %s, not `%.80s`", example,
                         *text);
}

static bool read_amounts(const Config *config, Resources *resources, ChorusError *error) {
    double cpus = 1;
    double priority = 0;
    double memory_gib = DEFAULT_MEMORY_GIB;
    double disk_gib = DEFAULT_DISK_GIB;
    if (!read_number(config, "threads", 1, MAX_CPUS, &cpus, error) ||
        !read_number(config, "request-cpus", 1, MAX_CPUS, &cpus, error) ||
        !read_number(config, "condor-job-priority", -INT_MAX, INT_MAX, &priority, error) ||
        !read_number(config, "request-memory", 0.001, MAX_GIB, &memory_gib, error) ||
        !read_number(config, "request-disk", 0.001, MAX_GIB, &disk_gib, error)) {
        return false;
    }
    resources->cpus = (int)cpus;
    resources->priority = (int)priority;
    resources->memory_mib = (int)ceil(memory_gib * MIB_IN_GIB);
    resources->disk_mib = (int)ceil(disk_gib * MIB_IN_GIB);
    return true;
}

/* bilby_pipe's form is `partition=main qos=long`. The dashes may be typed too. */
static bool read_slurm_arguments(const Config *config, Resources *resources, ChorusError *error) {
    static const char KEY[] = "scheduler-args";
    g_autofree char *text = NULL;
    g_autoptr(GError) cause = NULL;
    if (!read_text(config, KEY, "", "", &text, error)) {
        return false;
    }
    if (text && !g_shell_parse_argv(text, NULL, &resources->slurm_arguments, &cause)) {
        return config_refuse(config, KEY, error, "%s", cause->message);
    }
    for (char **word = resources->slurm_arguments; word && *word; word++) {
        g_autofree char *typed = *word;
        *word = g_strconcat(*typed == '-' ? "" : "--", typed, NULL);
    }
    return true;
}

static bool export(GString *setup, const char *name, const char *value, ChorusError *error) {
    if (!g_regex_match_simple(IDENTIFIER, name, G_REGEX_RAW, 0)) {
        return bad_input(error, "`%.80s` is not the name of a variable", name);
    }
    g_autofree char *quoted = value ? g_shell_quote(value) : NULL;
    if (quoted) {
        g_string_append_printf(setup, "export %s=%s\n", name, quoted);
    }
    return true;
}

static bool read_setup(const Config *config, GString *setup, ChorusError *error) {
    static const char VARIABLES[] = "environment-variables";
    g_autoptr(Literal) modules = NULL;
    g_autoptr(Literal) inherited = NULL;
    g_autoptr(Literal) variables = NULL;
    if (!read_value(config, "scheduler-module", WORDS_VALUE, &modules, error) ||
        !read_value(config, "getenv", WORDS_VALUE, &inherited, error) ||
        !read_value(config, VARIABLES, DICT_VALUE, &variables, error)) {
        return false;
    }
    g_auto(GStrv) module_names = value_words(modules);
    for (char **name = module_names; *name; name++) {
        g_autofree char *quoted = g_shell_quote(*name);
        g_string_append_printf(setup, "module load %s\n", quoted);
    }
    export(setup, "LAL_DATA_PATH", g_getenv("LAL_DATA_PATH"), error); /* the surrogates' files */
    g_auto(GStrv) names = value_words(inherited);
    for (char **name = names; *name; name++) {
        if (!export(setup, *name, g_getenv(*name), error)) {
            return config_blame(config, "getenv", error);
        }
    }
    for (int i = 0; !value_is_unset(variables) && i < variables->count; i++) {
        if (!export(setup, variables->items[i].key, variables->items[i].text, error)) {
            return config_blame(config, VARIABLES, error);
        }
    }
    return true;
}

bool resources_read(const Config *config, Resources *resources, ChorusError *error) {
    Resources *r = resources;
    r->setup = g_string_new(NULL);
    return read_amounts(config, r, error) &&
           read_text(config, "accounting", NAME, "ligo.dev.o4.cbc.pe.bilby", &r->accounting,
                     error) &&
           read_text(config, "accounting-user", NAME, "marie.curie", &r->accounting_user, error) &&
           read_text(config, "queue", IDENTIFIER, "Online_PE", &r->queue, error) &&
           read_text(config, "email", NAME, "name@example.org", &r->email, error) &&
           read_text(config, "notification", "^(always|complete|error|never)$",
                     "Always, Complete, Error or Never", &r->notification, error) &&
           read_text(config, "scheduler-analysis-time", "^([0-9]+-)?[0-9]+(:[0-9]+){0,2}$",
                     "7-00:00:00", &r->time_limit, error) &&
           read_slurm_arguments(config, r, error) && read_setup(config, r->setup, error);
}

void resources_clear(Resources *resources) {
    g_free(resources->accounting);
    g_free(resources->accounting_user);
    g_free(resources->queue);
    g_free(resources->email);
    g_free(resources->notification);
    g_free(resources->time_limit);
    g_strfreev(resources->slurm_arguments);
    g_string_free(resources->setup, TRUE);
}
