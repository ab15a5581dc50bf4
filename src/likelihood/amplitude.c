#include "likelihood/amplitude.h"

#include "likelihood/geometry.h"

/* Steps of a Kronecker sequence, in units of 2^-32: the fractional parts of sqrt 2 and sqrt 3. */
static const uint32_t PSI_STEP = 0x6a09e667U;
static const uint32_t DISTANCE_STEP = 0xbb67ae85U;
/* Stands in for the prior on distance, which keeps a faint polarisation from being amplified. */
static const float AMPLITUDE_RIDGE = 3;
/* Around this squared SNR, draws change from following the prior to following the likelihood. */
static const float TURNING_SNR_SQUARED = 22;
static const float TINY = 1e-12F;
static const Span ALL_LANES = {0, LANES};

/* ln L = u . data - u . form . u / 2, for u = loudness (cos 2psi, sin 2psi) / distance. */
typedef struct {
    float data_c[LANES], data_s[LANES];
    float form_cc[LANES], form_cs[LANES], form_ss[LANES];
    float loudness_mpc[LANES];
} Gaussian;

/* Student's t with two degrees of freedom: safe tails, and a quantile in closed form. */
static inline float t2_density(float t) {
    return 1 / ((2 + t * t) * sqrtf(2 + t * t));
}

/* Counted from the median. */
static inline float t2_chance(float t) {
    return t / (2 * sqrtf(2 + t * t));
}

static inline float t2_quantile(float chance) {
    return 2 * chance / sqrtf(larger(1e-9F, 0.5F - 2 * chance * chance));
}

/* `loudest` is the most SNR that the prior on distance allows. */
static inline float share_from_prior(float snr, float loudest) {
    const float ratio = snr * smaller(snr, 2 * loudest) / TURNING_SNR_SQUARED;
    return 0.03F + 0.8F / (1 + ratio * ratio * ratio);
}

static inline float sequence(uint32_t start, uint32_t step, int lane) {
    return ((float)(int32_t)((start + step * (uint32_t)lane) >> 9U) + 0.5F) * 0x1p-23F;
}

static inline Gaussian gaussian_of(int detector_count, const Tensor *tensors, const Batch *batch) {
    Gaussian g = {0};
    for (int d = 0; d < detector_count; d++) {
#pragma omp simd
        for (int i = 0; i < LANES; i++) {
            const Pattern pattern = antenna_pattern(&tensors[d], batch->direction[0][i],
                                                    batch->direction[1][i], batch->direction[2][i]);
            const LinearInPsi data =
                data_in_psi(pattern, batch->data[d][PLUS][i], batch->data[d][CROSS][i]);
            const QuadraticInPsi form = form_in_psi(pattern, batch->forms[d][0][i],
                                                    batch->forms[d][1][i], batch->forms[d][2][i]);
            g.data_c[i] += data.c;
            g.data_s[i] += data.s;
            g.form_cc[i] += form.cc;
            g.form_cs[i] += form.cs;
            g.form_ss[i] += form.ss;
        }
    }
#pragma omp simd
    for (int i = 0; i < LANES; i++) {
        g.loudness_mpc[i] = sqrtf(larger(TINY, g.form_cc[i] + g.form_ss[i]));
        const float scale = 1 / g.loudness_mpc[i];
        g.data_c[i] = g.data_c[i] * scale + 1e-5F;
        g.data_s[i] *= scale;
        g.form_cc[i] *= scale * scale;
        g.form_cs[i] *= scale * scale;
        g.form_ss[i] *= scale * scale;
    }
    return g;
}

/* Draws u's direction along the line through the Gaussian's peak on which the SNR is stationary. */
static inline void draw_psi(const Gaussian *g, float nearest_mpc, uint32_t start, Batch *batch) {
#pragma omp simd
    for (int i = 0; i < LANES; i++) {
        const float vc = g->data_c[i];
        const float vs = g->data_s[i];
        const float cs = g->form_cs[i];
        const float length_squared = vc * vc + vs * vs;
        const float rough_snr_squared =
            length_squared * length_squared /
            (vc * vc * g->form_cc[i] + 2 * vc * vs * cs + vs * vs * g->form_ss[i] + TINY);
        const float ridge = AMPLITUDE_RIDGE / (rough_snr_squared + 4);
        const float cc = g->form_cc[i] + ridge;
        const float ss = g->form_ss[i] + ridge;
        const float determinant = cc * ss - cs * cs;
        const float peak_c = (ss * vc - cs * vs) / determinant;
        const float peak_s = (cc * vs - cs * vc) / determinant;
        const float snr_squared = peak_c * vc + peak_s * vs;
        const float norm = 1 / sqrtf(snr_squared * determinant);
        const float side_c = -vs * norm;
        const float side_s = vc * norm;

        const float share = share_from_prior(sqrtf(snr_squared), g->loudness_mpc[i] / nearest_mpc);
        const float uniform = sequence(start, PSI_STEP, i);
        const float t = t2_quantile((uniform - share) / (1 - share) - 0.5F);
        const float angle = (float)(2 * M_PI) * (smaller(1, uniform / share) - 0.5F);
        const float blind_c = sinf((float)M_PI_2 - fabsf(angle));
        const float blind_s = sinf(angle);
        const float along_c = uniform < share ? blind_c : peak_c + t * side_c;
        const float along_s = uniform < share ? blind_s : peak_s + t * side_s;
        const float shrink = 1 / sqrtf(along_c * along_c + along_s * along_s);
        const float c = batch->cos_2psi[i] = along_c * shrink;
        const float s = batch->sin_2psi[i] = along_s * shrink;

        const float facing = c * vc + s * vs;
        const float reach = snr_squared / larger(facing, 1e-9F);
        const float offset =
            reach * (c * (cc * side_c + cs * side_s) + s * (cs * side_c + ss * side_s));
        const float line_density = t2_density(offset) * reach * reach / (snr_squared * norm);
        batch->weight[i] /=
            share + (facing > 1e-9F ? (1 - share) * (float)(2 * M_PI) * line_density : 0);
    }
}

/* Draws 1/distance around the likelihood's peak, or the distance with a density that grows as it
 * does. */
static inline void draw_distance(const DistancePrior *prior, const float *data, const float *power,
                                 uint32_t start, Batch *batch) {
    const float nearest = prior->nearest_mpc;
    const float farthest = prior->farthest_mpc;
    const float area = farthest * farthest - nearest * nearest;
#pragma omp simd
    for (int i = 0; i < LANES; i++) {
        const float centre = smaller(1 / nearest, larger(1 / farthest, data[i] / power[i]));
        const float sharpness = sqrtf(power[i]) + fabsf(data[i] - power[i] * centre);
        const float below = t2_chance((1 / farthest - centre) * sharpness);
        const float inside = t2_chance((1 / nearest - centre) * sharpness) - below;
        const float share =
            share_from_prior(larger(0, data[i]) / sqrtf(power[i]), sqrtf(power[i]) / nearest);
        const float uniform = sequence(start, DISTANCE_STEP, i);
        const float t = t2_quantile(below + inside * (uniform - share) / (1 - share));
        const float drawn = uniform < share ? sqrtf(nearest * nearest + area * uniform / share)
                                            : 1 / larger(TINY, centre + t / sharpness);
        const float distance = batch->distance_mpc[i] = smaller(farthest, larger(nearest, drawn));

        const float peak_density = t2_density((1 / distance - centre) * sharpness) * sharpness /
                                   (inside * distance * distance * distance);
        const float place = larger(0, logf(distance) - prior->log_nearest) * prior->knots_per_log;
        const int knot = (int)smaller(place, DISTANCE_KNOTS - 1);
        const float lower = prior->density_over_distance[knot];
        const float upper = prior->density_over_distance[knot + 1];
        batch->weight[i] *= (lower + (place - (float)knot) * (upper - lower)) /
                            (share * 2 / area + (1 - share) * peak_density);
    }
}

VECTORISED void amplitude_draw(const Network *network, const ExtrinsicPrior *prior,
                               double given_psi, Random *random, int batch_count, Batch *batches) {
    Tensor tensors[MAX_DETECTORS];
    for (int d = 0; d < network->count; d++) {
        tensors[d] = tensor_of(&network->detectors[d]);
    }
    uint32_t psi_start = (uint32_t)random_bits(random);
    uint32_t distance_start = (uint32_t)random_bits(random);
    for (Batch *batch = batches; batch < batches + batch_count; batch++) {
        const Gaussian g = gaussian_of(network->count, tensors, batch);
        if (prior->given[PSI]) {
            fill_lanes(batch->cos_2psi, ALL_LANES, (float)cos(2 * given_psi));
            fill_lanes(batch->sin_2psi, ALL_LANES, (float)sin(2 * given_psi));
        } else {
            draw_psi(&g, prior->distance.nearest_mpc, psi_start += PSI_STEP * LANES, batch);
        }
        float data[LANES];
        float power[LANES];
#pragma omp simd
        for (int i = 0; i < LANES; i++) {
            const float c = batch->cos_2psi[i] * g.loudness_mpc[i];
            const float s = batch->sin_2psi[i] * g.loudness_mpc[i];
            data[i] = c * g.data_c[i] + s * g.data_s[i];
            power[i] = larger(TINY, c * c * g.form_cc[i] + 2 * c * s * g.form_cs[i] +
                                        s * s * g.form_ss[i]);
        }
        if (prior->distance.fixed) {
            fill_lanes(batch->distance_mpc, ALL_LANES, prior->distance.nearest_mpc);
        } else {
            draw_distance(&prior->distance, data, power, distance_start += DISTANCE_STEP * LANES,
                          batch);
        }
#pragma omp simd
        for (int i = 0; i < LANES; i++) {
            const float nearness = 1 / batch->distance_mpc[i];
            const float log_weight = nearness * (data[i] - nearness * power[i] / 2) +
                                     logf(larger(1e-37F, batch->weight[i]));
            batch->log_weight[i] = batch->weight[i] > 0 ? log_weight : -INFINITY;
        }
    }
}
