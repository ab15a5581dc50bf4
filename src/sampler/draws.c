#include "sampler/draws.h"

#include <glib.h>
#include <math.h>

#include "sampler/weights.h"

void draws_append(Draws *draws, const Space *space, int count, const Position *positions) {
    const int first = draws->count;
    draws->count += count;
    draws->positions = g_renew(Position, draws->positions, draws->count);
    draws->log_start = g_renew(double, draws->log_start, draws->count);
    draws->log_prior_ratio = g_renew(double, draws->log_prior_ratio, draws->count);
    draws->log_likelihood = g_renew(double, draws->log_likelihood, draws->count);
    draws->log_emphasis = g_renew(double, draws->log_emphasis, draws->count);
    draws->log_intensity = g_renew(double, draws->log_intensity, draws->count);
    draws->log_own_intensity = g_renew(double, draws->log_own_intensity, draws->count);
    draws->payloads = g_realloc_n(draws->payloads, draws->count, draws->payload_size);
    for (int i = first; i < draws->count; i++) {
        const Position *position = &positions[i - first];
        draws->positions[i] = *position;
        draws->log_start[i] = space->log_density(space->context, position);
        draws->log_prior_ratio[i] =
            space->log_prior_ratio ? space->log_prior_ratio(space->context, position) : 0;
        draws->log_likelihood[i] = NAN;
        draws->log_emphasis[i] = 0;
        draws->log_intensity[i] = draws->log_own_intensity[i] = -INFINITY;
    }
}

void draws_free(Draws *draws) {
    g_free(draws->positions);
    g_free(draws->log_start);
    g_free(draws->log_prior_ratio);
    g_free(draws->log_likelihood);
    g_free(draws->log_emphasis);
    g_free(draws->log_intensity);
    g_free(draws->log_own_intensity);
    g_free(draws->payloads);
}

static double log_weight(const Draws *draws, int index, double log_target) {
    return isfinite(log_target) ? draws->log_start[index] + log_target - draws->log_intensity[index]
                                : -INFINITY;
}

void draws_weights(const Draws *draws, double beta, double *weights) {
    for (int i = 0; i < draws->count; i++) {
        weights[i] = log_weight(draws, i, draws_log_aim(draws, i, beta));
    }
    weights_normalise(draws->count, weights);
}

double draws_posterior_weights(const Draws *draws, double *weights) {
    for (int i = 0; i < draws->count; i++) {
        weights[i] = log_weight(draws, i, draws_log_posterior(draws, i));
    }
    return weights_normalise(draws->count, weights);
}

double draws_best(const Draws *draws, int count, double beta) {
    double best = -INFINITY;
    for (int i = 0; i < count; i++) {
        best = fmax(best, draws_log_aim(draws, i, beta));
    }
    return best;
}

double draws_mean(const Draws *draws, double beta, const double *weights) {
    double mean = 0;
    for (int i = 0; i < draws->count; i++) {
        mean += weights[i] > 0 ? weights[i] * draws_log_aim(draws, i, beta) : 0;
    }
    return mean;
}
