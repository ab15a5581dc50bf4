#include "likelihood/extrinsic.h"

#include <glib.h>
#include <lal/LALConstants.h>

#include "likelihood/amplitude.h"
#include "likelihood/geometry.h"
#include "likelihood/sky.h"

/* A draw this far below the best in ln of its weight counts for nothing in a float sum. */
static const float NEGLIGIBLE_LOG_WEIGHT = 30;

/* Milliseconds for a batch, and more for each detector whose arrival time is not on a grid. */
static const double BATCH_COST = 3e-4;
static const double INTERPOLATION_COST = 8e-4;

struct Extrinsic {
    SkyContext context;
    Products products;
    Location location;
    Arrivals arrivals;
    double sidereal_angle; /* at the prior's earliest time */
    double given_psi;
    Batch *batches;
    int batch_count, batch_capacity;
    double total_weight; /* of the batches, whose weights are relative to the best */
};

Extrinsic *extrinsic_create(const Network *network, const ExtrinsicPrior *prior) {
    Extrinsic *extrinsic = g_aligned_alloc0(1, sizeof *extrinsic, LANES * sizeof(float));
    extrinsic->context = (SkyContext){.network = network,
                                      .prior = prior,
                                      .products = &extrinsic->products,
                                      .location = &extrinsic->location,
                                      .arrivals = &extrinsic->arrivals};
    extrinsic->sidereal_angle = sidereal_angle(prior->segment_start + prior->times.earliest_s);
    return extrinsic;
}

void extrinsic_free(Extrinsic *extrinsic) {
    if (extrinsic) {
        products_free(&extrinsic->products);
        location_free(&extrinsic->location);
        arrivals_free(&extrinsic->arrivals);
        g_aligned_free(extrinsic->batches);
        g_aligned_free(extrinsic);
    }
}

bool extrinsic_start(Extrinsic *extrinsic, const Compression *compression, Signal signal,
                     const Parameters *binary, double negligible, Random *random) {
    SkyContext *context = &extrinsic->context;
    const ExtrinsicPrior *prior = context->prior;
    if (!products_start(&extrinsic->products, compression, signal)) {
        return false;
    }
    locate_signal(context->network, prior, &extrinsic->products, (float)negligible,
                  &extrinsic->location);
    extrinsic->given_psi = binary->psi;
    if (prior->given[RA]) {
        const double longitude = binary->ra - extrinsic->sidereal_angle;
        context->given_direction = (Vector3){cos(binary->dec) * cos(longitude),
                                             cos(binary->dec) * sin(longitude), sin(binary->dec)};
        context->given_time_s =
            binary->geocent_time - prior->segment_start - compression->first_time_s;
    }
    Beam beams[GUIDING_DETECTORS];
    sky_point_beams(context, &extrinsic->location, beams);
    arrivals_prepare(&extrinsic->arrivals, &extrinsic->products, &extrinsic->location,
                     guiding_count(context), beams, prior->given[PHASE], random);
    return true;
}

static Parameters parameters_of(const Extrinsic *extrinsic, const Batch *batch, int lane) {
    const ExtrinsicPrior *prior = extrinsic->context.prior;
    const double time_s = extrinsic->products.compression->first_time_s + batch->time_s[lane];
    const double sidereal =
        extrinsic->sidereal_angle + 2 * M_PI * (time_s - prior->times.earliest_s) / LAL_DAYSID_SI;
    const float x = batch->direction[0][lane];
    const float y = batch->direction[1][lane];
    return (Parameters){.phase = arrivals_phase(&extrinsic->arrivals, batch->phase[lane]),
                        .psi = atan2f(batch->sin_2psi[lane], batch->cos_2psi[lane]) / 2,
                        .ra = fmod(atan2f(y, x) + sidereal, 2 * M_PI),
                        .dec = atan2f(batch->direction[2][lane], hypotf(x, y)),
                        .luminosity_distance = batch->distance_mpc[lane],
                        .geocent_time = prior->segment_start + time_s};
}

VECTORISED static float best_log_weight(const Extrinsic *extrinsic) {
    float best[LANES];
    for (int lane = 0; lane < LANES; lane++) {
        best[lane] = -INFINITY;
    }
    for (int b = 0; b < extrinsic->batch_count; b++) {
#pragma omp simd
        for (int lane = 0; lane < LANES; lane++) {
            best[lane] = larger(extrinsic->batches[b].log_weight[lane], best[lane]);
        }
    }
    for (int lane = 1; lane < LANES; lane++) {
        best[0] = larger(best[lane], best[0]);
    }
    return best[0];
}

/* The prior's shape is slow to find, so draws that cannot count are dropped first. */
static void apply_shape(Extrinsic *extrinsic) {
    float best = -INFINITY;
    for (int b = 0; b < extrinsic->batch_count; b++) {
        Batch *batch = &extrinsic->batches[b];
        for (int lane = 0; lane < LANES; lane++) {
            if (batch->log_weight[lane] > best - NEGLIGIBLE_LOG_WEIGHT) {
                const Parameters drawn = parameters_of(extrinsic, batch, lane);
                batch->log_weight[lane] +=
                    logf((float)extrinsic_prior_shape(extrinsic->context.prior, &drawn));
                best = larger(batch->log_weight[lane], best);
            } else {
                batch->log_weight[lane] = -INFINITY;
            }
        }
    }
}

VECTORISED static Marginal add_up(Extrinsic *extrinsic) {
    const float best = best_log_weight(extrinsic);
    if (!isfinite(best)) {
        return (Marginal){.log_likelihood = -INFINITY};
    }
    double sum = 0;
    double squares = 0;
    for (int b = 0; b < extrinsic->batch_count; b++) {
        Batch *batch = &extrinsic->batches[b];
#pragma omp simd
        for (int lane = 0; lane < LANES; lane++) {
            const float relative = batch->log_weight[lane] - best;
            const float weight = bounded_exp(relative);
            batch->weight[lane] = relative > -NEGLIGIBLE_LOG_WEIGHT ? weight : 0;
        }
        const double weight = lanes_sum(batch->weight);
        sum += weight;
        squares += weight * weight;
    }
    extrinsic->total_weight = sum;
    return (Marginal){.log_likelihood = best + log(sum / (extrinsic->batch_count * LANES)),
                      .variance_at_unit_effort =
                          extrinsic->batch_count * squares / (sum * sum) - 1};
}

double extrinsic_batch_cost(const Extrinsic *extrinsic) {
    const SkyContext *context = &extrinsic->context;
    const int interpolated = context->network->count - on_grid_count(context);
    return BATCH_COST + INTERPOLATION_COST * interpolated;
}

Marginal extrinsic_integrate(Extrinsic *extrinsic, int effort, Random *random) {
    if (effort > extrinsic->batch_capacity) {
        g_aligned_free(extrinsic->batches);
        extrinsic->batches = g_aligned_alloc0(effort, sizeof(Batch), LANES * sizeof(float));
        extrinsic->batch_capacity = effort;
    }
    extrinsic->batch_count = effort;
    const SkyContext *context = &extrinsic->context;
    sky_draw(context, random, effort, extrinsic->batches);
    amplitude_draw(context->network, context->prior, extrinsic->given_psi, random, effort,
                   extrinsic->batches);
    if (context->prior->shaped) {
        apply_shape(extrinsic);
    }
    return add_up(extrinsic);
}

static Pick pick_of(const Extrinsic *extrinsic, const Batch *batch, int lane) {
    const Parameters drawn = parameters_of(extrinsic, batch, lane);
    Pick pick = {.geocent_time = drawn.geocent_time,
                 .phase = (float)drawn.phase,
                 .psi = (float)drawn.psi,
                 .ra = (float)drawn.ra,
                 .dec = (float)drawn.dec,
                 .luminosity_distance = batch->distance_mpc[lane]};
    const Products *products = &extrinsic->products;
    const float c = batch->cos_2psi[lane] / pick.luminosity_distance;
    const float s = batch->sin_2psi[lane] / pick.luminosity_distance;
    for (int d = 0; d < extrinsic->context.network->count; d++) {
        const Detector *detector = &extrinsic->context.network->detectors[d];
        const Tensor tensor = tensor_of(detector);
        const Pattern pattern =
            antenna_pattern(&tensor, batch->direction[0][lane], batch->direction[1][lane],
                            batch->direction[2][lane]);
        const float plus = pattern.plus * c + pattern.cross * s;
        const float cross = pattern.cross * c - pattern.plus * s;
        const double place[LANES] = {batch_arrival_s(batch, lane, detector) /
                                     products->compression->time_step_s};
        float row[1][MAX_ROW_WIDTH];
        products_rows_at(products, d, 1, place, row);
        float complex data[POLARISATIONS];
        for (int p = 0; p < POLARISATIONS; p++) {
            data[p] =
                arrivals_at_phase(&extrinsic->arrivals, products, row[0], p, batch->phase[lane]);
        }
        pick.data_signal[d] = conjf(plus * data[PLUS] + cross * data[CROSS]);
        pick.signal_signal[d] = plus * plus * batch->forms[d][0][lane] +
                                2 * plus * cross * batch->forms[d][1][lane] +
                                cross * cross * batch->forms[d][2][lane];
    }
    return pick;
}

void extrinsic_pick(Extrinsic *extrinsic, Random *random, int count, Pick *picks) {
    /* Evenly spaced in weight, so that they differ; started anywhere, so that each is fair. */
    const int first = random_index(random, count);
    const double spacing = extrinsic->total_weight * (1 - 1e-6) / count;
    double ahead = spacing * random_uniform(random);
    int picked = 0;
    for (int b = 0; b < extrinsic->batch_count && picked < count; b++) {
        const Batch *batch = &extrinsic->batches[b];
        for (int lane = 0; lane < LANES; lane++) {
            ahead -= batch->weight[lane];
            while (ahead < 0 && picked < count) {
                ahead += spacing;
                picks[(first + picked++) % count] = pick_of(extrinsic, batch, lane);
            }
        }
    }
}

void pick_apply(const Pick *pick, const ExtrinsicPrior *prior, Random *random,
                Parameters *parameters, Overlaps *overlaps) {
    const bool *given = prior->given;
    const Distribution *distance = prior_distribution(prior->prior, LUMINOSITY_DISTANCE);
    const Distribution *time = prior_distribution(prior->prior, GEOCENT_TIME);
    parameters->phase = given[PHASE] ? parameters->phase : pick->phase;
    parameters->psi = given[PSI] ? parameters->psi : pick->psi;
    parameters->ra = given[RA] ? parameters->ra : pick->ra;
    parameters->dec = given[DEC] ? parameters->dec : pick->dec;
    /* Rounding to a float may have moved these past an end of their prior. */
    if (!given[GEOCENT_TIME]) {
        parameters->geocent_time = pick->geocent_time;
        const double delay_s = prior_time_delay_s(prior->prior, parameters);
        parameters->geocent_time = CLAMP(pick->geocent_time, distribution_minimum(time) - delay_s,
                                         distribution_maximum(time) - delay_s);
    }
    parameters->luminosity_distance = CLAMP(
        pick->luminosity_distance, distribution_minimum(distance), distribution_maximum(distance));
    extrinsic_prior_unwrap(prior, random, parameters);
    for (int d = 0; d < MAX_DETECTORS; d++) {
        overlaps->data_signal[d] = pick->data_signal[d];
        overlaps->signal_signal[d] = pick->signal_signal[d];
    }
}
