#include "sampler/mixture.h"

#include <glib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/vector.h"
#include "sampler/weights.h"

/* The components are fitted as Gaussians, and then given tails with these degrees of freedom. */
enum { FREEDOM = 12 };
enum { FIT_POINTS = 96 * CHUNK, SEED_POINTS = FIT_POINTS / 3, FIT_PARTS = 4, FIT_STEPS = 12 };
/* A component's covariance is pulled towards that of all, as by this many points. */
static const double PULL = 8;
static const double EFFECTIVE_POINTS_A_COMPONENT = 40;
static const double FIRST_VARIANCE = 0.5;

static int monomial_count(int dimension) {
    return padded_to_lanes((dimension + 1) * (dimension + 2) / 2);
}

/* Of coordinates i >= j, where coordinate -1 is the constant 1. */
static int monomial_index(int i, int j) {
    return (i + 1) * (i + 2) / 2 + j + 1;
}

static inline void fill_monomials(const Ellipsoid *whole, const Position *position,
                                  float *monomials) {
    double ball[MAX_DIMENSION + 1] = {1};
    ellipsoid_to_ball(whole, position->at, ball + 1);
    for (int i = 0; i <= whole->dimension; i++) {
        for (int j = 0; j <= i; j++) {
            *monomials++ = (float)(ball[i] * ball[j]);
        }
    }
}

static void expand_component(Mixture *mixture, int k) {
    const Ellipsoid *component = &mixture->components[k];
    const int dimension = component->dimension;
    /* The map to the ball, with its constant term first. */
    double affine[MAX_DIMENSION][MAX_DIMENSION + 1];
    double constant[MAX_DIMENSION];
    ellipsoid_to_ball(component, (double[MAX_DIMENSION]){0}, constant);
    for (int row = 0; row < dimension; row++) {
        affine[row][0] = constant[row];
        memcpy(affine[row] + 1, component->inverse_root[row], sizeof component->inverse_root[row]);
    }
    for (int i = -1; i < dimension; i++) {
        for (int j = -1; j <= i; j++) {
            double sum = 0;
            for (int row = MAX(i, 0); row < dimension; row++) {
                sum += affine[row][i + 1] * affine[row][j + 1];
            }
            mixture->distance[monomial_index(i, j)][k] = (float)(i == j ? sum : 2 * sum);
        }
    }
    mixture->log_height[k] = (float)(log(mixture->shares[k]) - component->log_volume);
}

/* Replaces ln of each component's term by its share, and returns ln of their sum. */
static inline float share_out(float *terms) {
    float best = -INFINITY;
#pragma omp simd reduction(max : best)
    for (int k = 0; k < COMPONENTS; k++) {
        best = larger(terms[k], best);
    }
    float sums[LANES] = {0};
    for (int first = 0; first < COMPONENTS; first += LANES) {
#pragma omp simd
        for (int k = 0; k < LANES; k++) {
            /* Bounded well above the denormal floats, which are slow to multiply. */
            terms[first + k] = expf(larger(terms[first + k] - best, -30));
            sums[k] += terms[first + k];
        }
    }
    const float sum = lanes_sum(sums);
#pragma omp simd
    for (int k = 0; k < COMPONENTS; k++) {
        terms[k] *= 1 / sum;
    }
    return best + logf(sum);
}

/* Each component's sum of each monomial over the points that it is responsible for. */
typedef double Moments[COMPONENTS][MAX_MONOMIALS];

VECTORISED static void add_moments(const Mixture *mixture, const float *monomials,
                                   Moments moments) {
    const int width = monomial_count(mixture->whole.dimension);
    float shares[CHUNK][COMPONENTS];
    matrix_multiply(CHUNK, width, COMPONENTS, (MatrixView){monomials, width, 1},
                    mixture->distance[0], shares[0]);
    for (int n = 0; n < CHUNK; n++) {
#pragma omp simd
        for (int k = 0; k < COMPONENTS; k++) {
            shares[n][k] = mixture->log_height[k] - shares[n][k] / 2;
        }
        share_out(shares[n]);
    }
    float sums[COMPONENTS * MAX_MONOMIALS];
    matrix_multiply(COMPONENTS, CHUNK, width, (MatrixView){shares[0], 1, COMPONENTS}, monomials,
                    sums);
    for (int k = 0; k < COMPONENTS; k++) {
#pragma omp simd
        for (int i = 0; i < width; i++) {
            moments[k][i] += sums[k * width + i];
        }
    }
}

/* Summed in fixed parts, so that the threads change no digit. */
static void find_moments(const Mixture *mixture, const float *monomials, int threads,
                         Moments moments) {
    const long width = monomial_count(mixture->whole.dimension);
    g_autofree Moments *parts = g_new0(Moments, FIT_PARTS);
#pragma omp parallel for num_threads(threads)
    for (int part = 0; part < FIT_PARTS; part++) {
        for (long first = (long)part * CHUNK; first < FIT_POINTS;
             first += (long)FIT_PARTS * CHUNK) {
            add_moments(mixture, monomials + first * width, parts[part]);
        }
    }
    for (int part = 0; part < FIT_PARTS; part++) {
        for (int k = 0; k < COMPONENTS; k++) {
            for (int i = 0; i < width; i++) {
                moments[k][i] += parts[part][k][i];
            }
        }
    }
}

static double scatter(const double *moments, int i, int j) {
    return moments[monomial_index(i, j)] -
           moments[monomial_index(i, -1)] * moments[monomial_index(j, -1)] / moments[0];
}

/* `pull` is in the same points as the moments, which resampling has repeated. */
static void update_components(Mixture *mixture, Moments moments, double pull) {
    const int dimension = mixture->whole.dimension;
    double pooled[MAX_DIMENSION][MAX_DIMENSION] = {{0}};
    for (int k = 0; k < mixture->count; k++) {
        for (int i = 0; i < dimension; i++) {
            for (int j = 0; j <= i; j++) {
                pooled[i][j] += scatter(moments[k], i, j) / FIT_POINTS + (i == j ? 1e-5 : 0);
            }
        }
    }
    for (int k = 0; k < mixture->count; k++) {
        double mean[MAX_DIMENSION];
        double covariance[MAX_DIMENSION][MAX_DIMENSION];
        for (int i = 0; i < dimension; i++) {
            mean[i] = moments[k][monomial_index(i, -1)] / moments[k][0];
            for (int j = 0; j <= i; j++) {
                covariance[i][j] =
                    (scatter(moments[k], i, j) + pull * pooled[i][j]) / (moments[k][0] + pull);
            }
        }
        ellipsoid_set(&mixture->components[k], dimension, mean,
                      (const double (*)[MAX_DIMENSION])covariance);
        mixture->shares[k] = (moments[k][0] + PULL) / (FIT_POINTS + mixture->count * PULL);
        expand_component(mixture, k);
    }
}

/* Each component starts at a point far from those before it, so that a small far mode gets its own
 * (Arthur and Vassilvitskii 2007, with the fourth power of the distance). */
VECTORISED static void start_components(Mixture *mixture, const float *monomials, Random *random) {
    const int dimension = mixture->whole.dimension;
    const long width = monomial_count(dimension);
    double covariance[MAX_DIMENSION][MAX_DIMENSION] = {{0}};
    float seeds[MAX_DIMENSION][SEED_POINTS];
    for (int i = 0; i < dimension; i++) {
        covariance[i][i] = FIRST_VARIANCE;
        for (long n = 0; n < SEED_POINTS; n++) {
            seeds[i][n] = monomials[n * (FIT_POINTS / SEED_POINTS) * width + monomial_index(i, -1)];
        }
    }
    float nearest[SEED_POINTS];
    for (int k = 0, seed = random_index(random, SEED_POINTS); k < mixture->count; k++) {
        double mean[MAX_DIMENSION];
        float squares[SEED_POINTS] = {0};
        for (int i = 0; i < dimension; i++) {
            mean[i] = seeds[i][seed];
            for (int n = 0; n < SEED_POINTS; n++) {
                squares[n] += (seeds[i][n] - seeds[i][seed]) * (seeds[i][n] - seeds[i][seed]);
            }
        }
        ellipsoid_set(&mixture->components[k], dimension, mean,
                      (const double (*)[MAX_DIMENSION])covariance);
        mixture->shares[k] = 1.0 / mixture->count;
        expand_component(mixture, k);
        double total = 0;
        for (int n = 0; n < SEED_POINTS; n++) {
            nearest[n] = k == 0 ? squares[n] : smaller(nearest[n], squares[n]);
            total += nearest[n] * nearest[n];
        }
        double rest = total * random_uniform(random);
        for (seed = 0; seed + 1 < SEED_POINTS && rest > nearest[seed] * nearest[seed]; seed++) {
            rest -= nearest[seed] * nearest[seed];
        }
    }
}

void mixture_fit(Mixture *mixture, const Space *space, int count, const Position *positions,
                 const double *weights, int threads, Random *random) {
    memset(mixture, 0, sizeof *mixture);
    ellipsoid_fit(&mixture->whole, space, count, positions, weights);
    int chosen[FIT_POINTS];
    weights_resample(count, weights, random, FIT_POINTS, chosen);
    const long width = monomial_count(space->dimension);
    float *monomials = floats_create(FIT_POINTS * width);
    for (int n = 0; n < FIT_POINTS; n++) {
        fill_monomials(&mixture->whole, &positions[chosen[n]], monomials + n * width);
    }
    const double effective_count = weights_effective_count(count, weights);
    mixture->count = (int)CLAMP(effective_count / EFFECTIVE_POINTS_A_COMPONENT, 1, COMPONENTS);
    for (int k = mixture->count; k < COMPONENTS; k++) {
        mixture->log_height[k] = -INFINITY;
    }
    start_components(mixture, monomials, random);
    const double pull = PULL * (1 + FIT_POINTS / effective_count);
    for (int step = 0; step < FIT_STEPS; step++) {
        Moments moments = {{0}};
        find_moments(mixture, monomials, threads, moments);
        update_components(mixture, moments, pull);
    }
    g_aligned_free(monomials);
}

bool mixture_draw(const Mixture *mixture, Random *random, Position *position) {
    int k = 0;
    for (double rest = random_uniform(random); k + 1 < mixture->count && rest > mixture->shares[k];
         k++) {
        rest -= mixture->shares[k];
    }
    double product = 1;
    for (int i = 0; i < FREEDOM / 2; i++) {
        product *= random_uniform(random);
    }
    const double stretch = sqrt(FREEDOM / (-2 * log(product)));
    double standard[MAX_DIMENSION];
    double in_whole[MAX_DIMENSION];
    float normals[LANES];
    random_normals(random, normals);
    for (int i = 0; i < mixture->whole.dimension; i++) {
        standard[i] = stretch * normals[i];
    }
    ellipsoid_from_ball(&mixture->components[k], standard, in_whole);
    return ellipsoid_from_ball(&mixture->whole, in_whole, position->at);
}

VECTORISED void mixture_log_density(const Mixture *mixture, int count, const Position *positions,
                                    double *log_density) {
    const int dimension = mixture->whole.dimension;
    const long width = monomial_count(dimension);
    float monomials[CHUNK * MAX_MONOMIALS];
    memset(monomials, 0, CHUNK * width * sizeof *monomials);
    for (int n = 0; n < count; n++) {
        fill_monomials(&mixture->whole, &positions[n], monomials + n * width);
    }
    float terms[CHUNK][COMPONENTS];
    matrix_multiply(padded_to_row_group(count), (int)width, COMPONENTS,
                    (MatrixView){monomials, (int)width, 1}, mixture->distance[0], terms[0]);
    const float power = (float)(FREEDOM + dimension) / 2;
    const double log_scale = log(tgamma((FREEDOM + dimension) / 2.0) / tgamma(FREEDOM / 2.0)) -
                             dimension * log(FREEDOM * M_PI) / 2 - mixture->whole.log_volume;
    for (int n = 0; n < count; n++) {
#pragma omp simd
        for (int k = 0; k < COMPONENTS; k++) {
            terms[n][k] =
                mixture->log_height[k] - power * logf(1 + larger(terms[n][k], 0) / FREEDOM);
        }
        log_density[n] = log_scale + share_out(terms[n]);
    }
}
