#include "analysis/own_phase.h"

#include <glib.h>

/* The posteriors share most of their samples. The arrival time and a mass tell them apart. */
static guint hash_sample(const void *sample) {
    const Parameters *parameters = &((const Sample *)sample)->parameters;
    return g_double_hash(&parameters->geocent_time) ^ g_double_hash(&parameters->mass_1);
}

static gboolean same_sample(const void *first, const void *second) {
    for (Quantity quantity = 0; quantity <= GEOCENT_TIME; quantity++) {
        if (quantity_value(quantity, &((const Sample *)first)->parameters) !=
            quantity_value(quantity, &((const Sample *)second)->parameters)) {
            return false;
        }
    }
    return true;
}

static bool restate(const Analysis *analysis, int model, const GPtrArray *samples,
                    ChorusError *error) {
    ModelSettings settings = analysis->models[model];
    settings.at_own_phase = true;
    g_autoptr(GPtrArray) models = g_ptr_array_new_with_free_func((GDestroyNotify)model_free);
    for (int thread = 0; thread < analysis->threads; thread++) {
        g_ptr_array_add(models, model_create(&settings, error));
        if (!models->pdata[thread]) {
            return false;
        }
    }
#pragma omp parallel for num_threads(analysis->threads)
    for (int thread = 0; thread < analysis->threads; thread++) {
        PlainLikelihood *plain = plain_likelihood_create(&analysis->network);
        for (unsigned i = thread; i < samples->len; i += analysis->threads) {
            Sample *sample = samples->pdata[i];
            Overlaps overlaps = {0};
            if (plain_overlaps(plain, models->pdata[thread], &sample->parameters, &overlaps)) {
                sample->overlaps = overlaps;
            }
        }
        plain_likelihood_free(plain);
    }
    return true;
}

bool restate_at_own_phase(const Analysis *analysis, int model, Outcome *outcome,
                          ChorusError *error) {
    g_autoptr(GHashTable) seen = g_hash_table_new(hash_sample, same_sample);
    g_autoptr(GPtrArray) distinct = g_ptr_array_new();
    g_autoptr(GPtrArray) repeated = g_ptr_array_new();
    for (int p = 0; p < outcome->posterior_count; p++) {
        for (int n = 0; n < outcome->posteriors[p].sample_count; n++) {
            Sample *sample = &outcome->posteriors[p].samples[n];
            if (sample->model == model) {
                const bool is_new =
                    !g_hash_table_contains(seen, sample) && g_hash_table_add(seen, sample);
                g_ptr_array_add(is_new ? distinct : repeated, sample);
            }
        }
    }
    if (!restate(analysis, model, distinct, error)) {
        return false;
    }
    for (unsigned i = 0; i < repeated->len; i++) {
        Sample *sample = repeated->pdata[i];
        sample->overlaps = ((const Sample *)g_hash_table_lookup(seen, sample))->overlaps;
    }
    return true;
}
