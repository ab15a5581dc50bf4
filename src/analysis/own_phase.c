#include "analysis/own_phase.h"

#include <glib.h>
#include <math.h>

#include "analysis/plain_samples.h"

/* The arrival time and a mass tell samples apart. */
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

static GPtrArray *samples_of(Outcome *outcome, int model) {
    GPtrArray *samples = g_ptr_array_new();
    for (int p = 0; p < outcome->posterior_count; p++) {
        for (int n = 0; n < outcome->posteriors[p].sample_count; n++) {
            if (outcome->posteriors[p].samples[n].model == model) {
                g_ptr_array_add(samples, &outcome->posteriors[p].samples[n]);
            }
        }
    }
    return samples;
}

bool restate_at_own_phase(const Analysis *analysis, int model, Outcome *outcome,
                          ChorusError *error) {
    g_autoptr(GPtrArray) samples = samples_of(outcome, model);
    /* The posteriors share most of their samples, and each is found once. */
    g_autofree Sample *distinct = g_new(Sample, samples->len);
    g_autoptr(GHashTable) seen = g_hash_table_new(hash_sample, same_sample);
    int count = 0;
    for (unsigned i = 0; i < samples->len; i++) {
        if (!g_hash_table_contains(seen, samples->pdata[i])) {
            distinct[count] = *(const Sample *)samples->pdata[i];
            g_hash_table_add(seen, &distinct[count++]);
        }
    }
    ModelSettings settings = analysis->models[model];
    settings.at_own_phase = true;
    g_autofree PlainValue *values = plain_values_at(analysis, &settings, count, distinct, error);
    for (unsigned i = 0; values && i < samples->len; i++) {
        Sample *sample = samples->pdata[i];
        const Sample *twin = g_hash_table_lookup(seen, sample);
        if (!isnan(values[twin - distinct].log_likelihood)) {
            sample->overlaps = values[twin - distinct].overlaps;
        }
    }
    return values != NULL;
}
