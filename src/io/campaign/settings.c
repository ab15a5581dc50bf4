#include "io/campaign/settings.h"

#include <string.h>

#include "io/campaign/cells.h"
#include "io/campaign/files.h"
#include "io/campaign/overrides.h"
#include "io/config/config.h"
#include "judging/ranks.h"
#include "model/simulation/simulation.h"

static char *campaign_seed(const Config *config) {
    if (config_has(config, "sampling-seed")) {
        return g_strdup_printf("%.0f", config_number(config, "sampling-seed"));
    }
    json_auto_t *earlier =
        folder_read_json(config_text(config, "outdir"), PLAN_FILE, &(ChorusError){0});
    return earlier ? g_strdup(text_in(earlier, "seed"))
                   : g_strdup_printf("%d", g_random_int_range(1, INT_MAX));
}

Job *campaign_load(const char *path, Options overrides, const Table *points, ChorusError *error) {
    Config *config = config_read(path, overrides, error);
    if (!config) {
        return NULL;
    }
    g_autofree char *seed = campaign_seed(config);
    g_autoptr(GArray) keys = keys_create(overrides);
    add_key(keys, "sampling-seed", seed);
    if (!config_has(config, "generation-seed")) {
        add_key(keys, "generation-seed", seed);
    }
    const bool has_models = !points || has_key_column(points, MODEL_KEY);
    const bool has_simulations = points && has_key_column(points, SIMULATION_KEY);
    if (!config_has(config, MODEL_KEY) && (has_models || has_simulations)) {
        add_key(keys, MODEL_KEY, SIMULATION_MODEL_NAME);
    }
    if (!config_has(config, SIMULATION_KEY) && (has_models || has_simulations)) {
        add_key(keys, SIMULATION_KEY, FROM_ROW);
    }
    config_free(config);
    add_key(keys, "injection-dict", "None");
    add_key(keys, "injection-file", FROM_ROW);
    add_key(keys, "injection-numbers", "None");
    g_autoptr(Job) job = analysis_load(path, options_of(keys), LOAD_ALL_BUT_STRAIN, error);
    if (job && has_simulations && strstr(job->settings, "numerical_relativity_file")) {
        bad_input(error, "%s: the waveform arguments name a simulation, but each row has its own",
                  path);
        return NULL;
    }
    return g_steal_pointer(&job);
}

Job *pp_load(const char *path, Options overrides, ChorusError *error) {
    g_autoptr(GArray) keys = keys_create(overrides);
    add_key(keys, "zero-noise", "False");
    add_key(keys, "gaussian-noise", "True");
    add_key(keys, MODEL_KEY, "None");
    g_autoptr(Job) job = campaign_load(path, options_of(keys), NULL, error);
    /* The test is valid only if the signals are made just as the analysis assumes. */
    static const char KEY[] = "injection-waveform-arguments";
    if (job && config_has(job->config, KEY)) {
        config_refuse(job->config, KEY, error, "a P-P test injects the models that it analyses");
        return NULL;
    }
    return g_steal_pointer(&job);
}

Table *pp_draw(const Job *job, int count) {
    const Analysis *analysis = &job->analysis;
    const Random stream = {(uint64_t)config_number(job->config, "generation-seed")};
    g_autofree double *columns = g_new(double, (size_t)count *PARAMETER_COUNT);
    g_autofree const char **models = g_new(const char *, count);
    g_auto(GStrv) names = g_new0(char *, count + 1);
    for (int row = 0; row < count; row++) {
        Random random = random_branch(stream, row);
        const Parameters parameters = prior_draw(analysis->prior, &random);
        for (int i = 0; i < PARAMETER_COUNT; i++) {
            columns[i * count + row] = quantity_value(i, &parameters);
        }
        models[row] = analysis->models[draw_model(analysis, &parameters, &random)].name;
        names[row] = g_strdup_printf("signal_%03d", row);
    }
    Table *table = table_create("the signals", count);
    table_set_texts(table, "name", (const char *const *)names);
    table_set_texts(table, "injection_waveform_approximant", models);
    for (int i = 0; i < PARAMETER_COUNT; i++) {
        table_set_numbers(table, quantity_name(i), &columns[(size_t)i * count]);
    }
    return table;
}
