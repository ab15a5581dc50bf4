/* Feeds one parser mutations of some files, for the sanitizers to watch. Each input is written to
 * INPUT first, so after a fault that file holds the cause. */
#include <glib.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "io/accuracy/fit_file.h"
#include "io/data/envelope_file.h"
#include "io/data/noise_file.h"
#include "io/prior/json.h"
#include "io/prior/reader.h"
#include "io/run/analysis_load.h"
#include "io/table/table.h"
#include "model/lal_settings.h"

enum { MOST_KEPT = 500, LARGEST_KEPT = 1U << 14U, HANG_SECONDS = 60 };

static bool parse_configuration(const char *path, ChorusError *error) {
    g_autoptr(Job) job = analysis_load(path, (Options){0}, CHECK_SETTINGS, error);
    return job != NULL;
}

static bool parse_prior(const char *path, ChorusError *error) {
    const PriorSettings settings = {
        .file = path, .time_reference = "H1", .trigger_time = 1e9, .delta_t_s = 0.2};
    Prior *prior = prior_read(&settings, error);
    if (!prior) {
        return false;
    }
    const Parameters draw = prior_draw(prior, &(Random){0});
    prior_log_density(prior, &draw);
    g_free(prior_as_text(prior));
    prior_free(prior);
    return true;
}

static bool parse_table(const char *path, ChorusError *error) {
    g_autoptr(Table) table = table_read(path, error);
    g_autofree Parameters *rows =
        table ? table_parameters(table, PART_PLACE, 20, NULL, error) : NULL;
    return rows != NULL;
}

static bool parse_fit(const char *path, ChorusError *error) {
    FitSet *set = fit_file_read(path, error);
    if (!set) {
        return false;
    }
    free(fit_set_to_json(set));
    fit_set_free(set);
    return true;
}

static bool parse_noise(const char *path, ChorusError *error) {
    NoiseCurve curve = {0};
    if (!noise_file_read(path, "L1", POWER_DENSITY, &curve, error)) {
        return false;
    }
    noise_curve_at(&curve, 30);
    noise_curve_clear(&curve);
    return true;
}

static bool parse_envelope(const char *path, ChorusError *error) {
    Calibration calibration = {.knot_count = 10, .minimum_hz = 20, .maximum_hz = 500};
    return envelope_file_read(path, CORRECTS_DATA, &calibration, error);
}

typedef struct {
    const char *name;
    bool (*parse)(const char *path, ChorusError *error);
} Parser;

static const Parser PARSERS[] = {{"configuration", parse_configuration},
                                 {"prior", parse_prior},
                                 {"table", parse_table},
                                 {"fit", parse_fit},
                                 {"noise", parse_noise},
                                 {"envelope", parse_envelope}};

/* Between bars. */
static const char TOKENS[] = "(|)|[|]|{|}|,|:|=|'|\"|#|;|\\|\n|\r|\t| "
                             "|-|+|*|**|/|.|e|%s|\xef\xbb\xbf|\xff|None|True|null|[]|"
                             "{}|''|0|-1|1|0.5|3|33|1e-9|1e-320|1e9|1e308|-1e308|2147483648|1e19|"
                             "nan|inf|-inf|np.pi|np.sqrt(";

static const char WORD_LETTERS[] = G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "._-";

static gssize word_length(const char *text) {
    return (gssize)strspn(text, WORD_LETTERS);
}

/* Where a word starts, or with `numeric` a number; the text's end if there is none further on. */
static gssize word_start(const GString *text, bool numeric, Random *random) {
    gssize at = random_index(random, (int)text->len + 1);
    at += numeric ? (gssize)strcspn(text->str + at, G_CSET_DIGITS) : 0;
    while (at > 0 && strchr(WORD_LETTERS, text->str[at - 1])) {
        at--;
    }
    return at;
}

static void insert_repeated(GString *text, gssize at, const char *token, gssize count) {
    g_autoptr(GString) run = g_string_new(NULL);
    for (gssize i = 0; i < count; i++) {
        g_string_append(run, token);
    }
    g_string_insert(text, at, run->str);
}

static void mutate(GString *text, const GString *other, GStrv tokens, Random *random) {
    enum { SET_BYTE, ERASE, INSERT, REPEAT, SPLICE, SWAP_WORD, SET_WORD, SET_NUMBER, KINDS };
    const char *token = tokens[random_index(random, (int)g_strv_length(tokens))];
    const int kind = MIN(random_index(random, KINDS + 2), SET_NUMBER);
    const gssize at = kind >= SWAP_WORD ? word_start(text, kind == SET_NUMBER, random)
                                        : random_index(random, (int)text->len + 1);
    const char *borrowed = other->str + word_start(other, false, random);
    const gssize span = 1 + random_index(random, 1 + random_index(random, 200));
    if (kind >= SWAP_WORD) {
        g_string_erase(text, at, word_length(text->str + at));
    }
    switch (kind) {
    case SET_BYTE:
        g_string_overwrite_len(text, at, &(char){(char)random_bits(random)}, 1);
        break;
    case ERASE:
        g_string_erase(text, at, MIN(span, (gssize)text->len - at));
        break;
    case REPEAT:
        insert_repeated(text, at, token, span * span);
        break;
    case SPLICE:
        g_string_insert_len(text, at, borrowed, MIN(span, (gssize)strlen(borrowed)));
        break;
    case SWAP_WORD:
        g_string_insert_len(text, at, borrowed, word_length(borrowed));
        break;
    default:
        g_string_insert(text, at, token);
    }
}

static void free_text(void *text) {
    g_string_free(text, TRUE);
}

static bool try_input(const Parser *parser, const GString *text, const char *path) {
    if (!g_file_set_contents_full(path, text->str, (gssize)text->len, G_FILE_SET_CONTENTS_NONE,
                                  0666, NULL)) {
        g_error("cannot write %s", path);
    }
    alarm(HANG_SECONDS);
    ChorusError error = {0};
    const bool accepted = parser->parse(path, &error);
    if (!accepted && !*error.message) {
        g_error("%s is refused without a reason", path);
    }
    return accepted;
}

/* Inputs that are accepted join the others, so that mutations build up. */
static void fuzz(const Parser *parser, GPtrArray *kept, double seconds, Random random,
                 const char *path) {
    g_auto(GStrv) tokens = g_strsplit(TOKENS, "|", -1);
    long tried = 0;
    long accepted = 0;
    for (; (double)clock() < seconds * CLOCKS_PER_SEC; tried++) {
        const GString *parent = kept->pdata[random_index(&random, (int)kept->len)];
        GString *text = g_string_new_len(parent->str, (gssize)parent->len);
        for (int more = random_index(&random, 3); more >= 0; more--) {
            mutate(text, kept->pdata[random_index(&random, (int)kept->len)], tokens, &random);
        }
        const bool passes = try_input(parser, text, path);
        accepted += passes;
        if (passes && kept->len < MOST_KEPT && text->len < LARGEST_KEPT) {
            g_ptr_array_add(kept, text);
        } else {
            free_text(text);
        }
    }
    printf("%s: %ld inputs, of which %ld were accepted\n", parser->name, tried, accepted);
}

int main(int count, char **words) {
    const Parser *parser = NULL;
    for (size_t i = 0; count > 5 && i < G_N_ELEMENTS(PARSERS); i++) {
        parser = strcmp(words[1], PARSERS[i].name) == 0 ? &PARSERS[i] : parser;
    }
    if (!parser) {
        fputs("usage: fuzz PARSER CPU_SECONDS SEED INPUT FILE...\n", stderr);
        return 2;
    }
    lal_quieten();
    g_log_set_always_fatal(G_LOG_LEVEL_CRITICAL);
    g_autoptr(GPtrArray) kept = g_ptr_array_new_with_free_func(free_text);
    for (int i = 5; i < count; i++) {
        char *text = NULL;
        ChorusError error = {0};
        if (!parser->parse(words[i], &error) || !g_file_get_contents(words[i], &text, NULL, NULL)) {
            g_error("%s must be a good file: %s", words[i], error.message);
        }
        g_ptr_array_add(kept, g_string_new_take(text));
    }
    fuzz(parser, kept, g_ascii_strtod(words[2], NULL),
         (Random){g_ascii_strtoull(words[3], NULL, 10)}, words[4]);
    return 0;
}
