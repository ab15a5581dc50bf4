#include "judging/combination.h"

#include <math.h>

#include "sampler/weights.h"

/* Weighs an ingredient's samples, which together would have `share` but for the prior on models. */
static void weigh(const Ingredient *ingredients, int count, int index, double share,
                  const ModelPrior *prior, double *weights, Combination *sums) {
    const Ingredient *ingredient = &ingredients[index];
    for (int row = 0; row < ingredient->count; row++) {
        weights[row] = share / ingredient->count;
        if (prior) {
            /* The fits do not depend on the spins' frame, so any reference frequency serves. */
            Binary binary;
            View view;
            binary_from_parameters(&ingredient->parameters[row], 20, &binary, &view);
            double chances[MAX_MODELS];
            const bool inside = model_prior_weights(prior, &binary, view.iota, chances);
            weights[row] *= count * chances[index];
            for (int i = 0; i < count; i++) {
                sums->mean_prior_weight[i] += weights[row] * chances[i];
            }
            sums->share_outside_fits += inside ? 0 : weights[row];
        }
        sums->probability[index] += weights[row];
    }
}

/* `weights` holds the ingredients' one after another. */
static void pick(const Ingredient *ingredients, const double *weights, int weight_count,
                 Random *random, Combination *result) {
    result->rows = g_new(int, result->count);
    result->order = g_new0(int, result->count);
    weights_resample(weight_count, weights, random, result->count, result->rows);
    for (int n = 0, ingredient = 0, first = 0; n < result->count; n++) {
        while (result->rows[n] >= first + ingredients[ingredient].count) {
            first += ingredients[ingredient++].count;
        }
        result->rows[n] -= first;
        result->pick_counts[ingredient]++;
        const int place = random_index(random, n + 1);
        result->order[n] = result->order[place];
        result->order[place] = n;
    }
}

void combination_clear(Combination *combination) {
    g_free(combination->rows);
    g_free(combination->order);
}

/* The evidence under the prior on models, or with the models equally likely. */
static void set_evidence(const Ingredient *ingredients, int count, const double *masses,
                         double log_unit, Combination *result) {
    double total = 0;
    double variance = 0;
    for (int i = 0; i < count; i++) {
        total += masses[i];
        variance += pow(masses[i] * ingredients[i].log_evidence_error, 2);
    }
    result->log_bayes_factor = log_unit + log(total / count);
    result->log_evidence_error = sqrt(variance) / total;
}

bool combine(const Ingredient *ingredients, int count, Weighting weighting, const ModelPrior *prior,
             Random random, Combination *result, ChorusError *error) {
    *result = (Combination){0};
    double log_unit = -INFINITY;
    int rows = 0;
    for (int i = 0; i < count; i++) {
        log_unit = fmax(log_unit, ingredients[i].log_bayes_factor);
        rows += ingredients[i].count;
    }
    g_autofree double *weights = g_new0(double, rows);
    double evidences[MAX_MODELS];
    double total = 0;
    double squares = 0;
    double squares_with_repeats = 0;
    double *own = weights;
    for (int i = 0; i < count; own += ingredients[i++].count) {
        evidences[i] = exp(ingredients[i].log_bayes_factor - log_unit);
        weigh(ingredients, count, i, weighting == EQUALLY_WEIGHTED ? 1 : evidences[i],
              weighting == CHOSEN_PRIOR ? prior : NULL, own, result);
        total += result->probability[i];
        for (int row = 0; row < ingredients[i].count; row++) {
            squares += own[row] * own[row];
            squares_with_repeats +=
                own[row] * own[row] * ingredients[i].count / ingredients[i].effective_samples;
        }
    }
    if (!(squares > 0)) {
        return bad_input(error, "the prior on models gives no weight to any of these samples");
    }
    set_evidence(ingredients, count, weighting == CHOSEN_PRIOR ? result->probability : evidences,
                 log_unit, result);
    for (int i = 0; i < count; i++) {
        result->probability[i] /= total;
        result->mean_prior_weight[i] /= total;
    }
    result->share_outside_fits /= total;
    result->effective_samples = total * total / squares_with_repeats;
    /* No fewer rows than an input has, so that their kernel estimates are smoothed alike. */
    int fewest = ingredients[0].count;
    for (int i = 1; i < count; i++) {
        fewest = MIN(fewest, ingredients[i].count);
    }
    result->count = MAX(fewest, (int)lround(total * total / squares));
    for (int row = 0; row < rows; row++) {
        weights[row] /= total;
    }
    pick(ingredients, weights, rows, &random, result);
    return true;
}
