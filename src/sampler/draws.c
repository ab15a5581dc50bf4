#include "sampler/draws.h"

#include <glib.h>
#include <math.h>

#include "sampler/weights.h"

void draws_extend(Draws *draws, int more) {
    draws->count += more;
    draws->positions = g_renew(Position, draws->positions, draws->count);
    draws->log_prior = g_renew(double, draws->log_prior, draws->count);
    draws->log_likelihood = g_renew(double, draws->log_likelihood, draws->count);
    draws->log_intensity = g_renew(double, draws->log_intensity, draws->count);
    draws->log_own_intensity = g_renew(double, draws->log_own_intensity, draws->count);
    draws->payloads = g_realloc_n(draws->payloads, draws->count, draws->payload_size);
}

void draws_free(Draws *draws) {
    g_free(draws->positions);
    g_free(draws->log_prior);
    g_free(draws->log_likelihood);
    g_free(draws->log_intensity);
    g_free(draws->log_own_intensity);
    g_free(draws->payloads);
}

double draws_weights(const Draws *draws, double beta, double *weights) {
    for (int i = 0; i < draws->count; i++) {
        weights[i] =
            isfinite(draws->log_likelihood[i])
                ? draws->log_prior[i] + beta * draws->log_likelihood[i] - draws->log_intensity[i]
                : -INFINITY;
    }
    return weights_normalise(draws->count, weights);
}

double draws_mean_log_likelihood(const Draws *draws, const double *weights) {
    double mean = 0;
    for (int i = 0; i < draws->count; i++) {
        mean += weights[i] > 0 ? weights[i] * draws->log_likelihood[i] : 0;
    }
    return mean;
}
