#include "accuracy/peak.h"

#include <glib.h>

#include "base/matrix.h"
#include "base/vector.h"
#include "base/vector3.h"

/* The phase has four peaks, one for each sign and half turn, and the azimuth up to three. */
enum { AZIMUTH_STARTS = 6, PHASE_STARTS = 8, TIME_STARTS = 16, MOST_STEPS = 40 };

/* About a radian of the dominant mode's phase, along any axis. */
static const double LONGEST_STEP = 0.5;

/* A climb ends when it could gain only this share of the mismatch, or what floats blur. */
static const double TOLERANCE = 1e-3;
static const double ROUNDING = 2e-7;

/* A polarisation with less of the template's power than this is rounding error. */
static const double FAINTEST_POLARISATION = 1e-12;

/* A function of the axes, with its derivatives. */
typedef struct {
    double value, slope[PEAK_AXES], curvature[PEAK_AXES][PEAK_AXES];
} Jet;

/* weights = G^-1 overlaps: the mixture of h+ and hx that is nearest to the signal. */
static void solve_gram(const double gram[GRAM_ENTRIES], bool plus_only, const double *overlaps,
                       double *weights) {
    if (plus_only) {
        weights[PLUS] = overlaps[PLUS] / gram[PLUS_PLUS];
        weights[CROSS] = 0;
        return;
    }
    const double ridge = FAINTEST_POLARISATION * (gram[PLUS_PLUS] + gram[CROSS_CROSS]);
    const double plus = gram[PLUS_PLUS] + ridge;
    const double cross = gram[CROSS_CROSS] + ridge;
    const double mixed = gram[PLUS_CROSS];
    const double determinant = plus * cross - mixed * mixed;
    const double scale = determinant > 0 ? 1 / determinant : 0;
    weights[PLUS] = scale * (cross * overlaps[PLUS] - mixed * overlaps[CROSS]);
    weights[CROSS] = scale * (plus * overlaps[CROSS] - mixed * overlaps[PLUS]);
}

static double pair_dot(const double *first, const double *second) {
    return first[PLUS] * second[PLUS] + first[CROSS] * second[CROSS];
}

double squared_match(const double overlaps[POLARISATIONS], const double gram[GRAM_ENTRIES],
                     bool plus_only) {
    double weights[POLARISATIONS];
    solve_gram(gram, plus_only, overlaps, weights);
    return copysign(pair_dot(overlaps, weights), plus_only ? overlaps[PLUS] : 1);
}

static void chebyshev_terms(double x, float terms[3][GRAM_ROWS]) {
    double before[3] = {x, 1, 0}; /* T_-1 = T_1 */
    double now[3] = {1, 0, 0};
    for (int n = 0; n < TIME_TERMS; n++) {
        const double next[3] = {2 * x * now[0] - before[0], 2 * (x * now[1] + now[0]) - before[1],
                                2 * (x * now[2] + 2 * now[1]) - before[2]};
        for (int order = 0; order < 3; order++) {
            terms[order][n] = now[order];
            before[order] = now[order];
            now[order] = next[order];
        }
    }
}

/* The series summed over the two angles. The first index is the order of the derivative in the
 * azimuth, and the second that in the phase. */
typedef struct {
    float overlaps[3][MATRIX_ROW_GROUP][POLARISATIONS][TIME_TERMS];
    double gram[3][3][GRAM_ENTRIES];
} Slice;

static inline float dot(const float *first, const float *second, int count) {
    float sum = 0;
#pragma omp simd reduction(+ : sum)
    for (int k = 0; k < count; k++) {
        sum += first[k] * second[k];
    }
    return sum;
}

static void slice_at(const Landscape *landscape, Place place, Slice *slice) {
    enum { COLUMNS = POLARISATIONS * TIME_TERMS };
    const int azimuths = landscape->templates->azimuth_terms;
    float in_azimuth[MATRIX_ROW_GROUP][GRAM_ROWS] = {{0}};
    float in_phase[MATRIX_ROW_GROUP][GRAM_ROWS] = {{0}};
    fourier_terms(place.axis[AZIMUTH], GRAM_TERMS, in_azimuth);
    fourier_terms(place.axis[PHASE_TURN], GRAM_TERMS, in_phase);
    const MatrixView over_azimuth = {in_azimuth[0], GRAM_ROWS, 1};
    const MatrixView over_phase = {in_phase[0], GRAM_ROWS, 1};
    float overlaps[MATRIX_ROW_GROUP][FOURIER_ROWS * COLUMNS];
    float gram[MATRIX_ROW_GROUP][GRAM_COLUMNS];
    matrix_multiply(MATRIX_ROW_GROUP, azimuths, FOURIER_ROWS * COLUMNS, over_azimuth,
                    landscape->overlaps[0][0][0], overlaps[0]);
    matrix_multiply(MATRIX_ROW_GROUP, 2 * azimuths - 1, GRAM_COLUMNS, over_azimuth,
                    landscape->templates->gram[0], gram[0]);
    for (int a = 0; a < 3; a++) {
        matrix_multiply(MATRIX_ROW_GROUP, FOURIER_TERMS, COLUMNS, over_phase, overlaps[a],
                        slice->overlaps[a][0][0]);
        for (int p = 0; a + p < 3; p++) {
            for (int e = 0; e < GRAM_ENTRIES; e++) {
                slice->gram[a][p][e] = dot(in_phase[p], gram[a] + e * GRAM_TERMS, GRAM_TERMS);
            }
        }
    }
}

/* A derivative of the overlaps x, and that of the Gram matrix G times the weights w. */
typedef struct {
    double overlaps[POLARISATIONS], pull[POLARISATIONS];
} Derivative;

/* Along axes i and j, of which PEAK_AXES stands for none. */
static Derivative derivative(const Slice *slice, float in_time[3][GRAM_ROWS], const double *weights,
                             int i, int j) {
    int order[PEAK_AXES + 1] = {0};
    order[i]++;
    order[j]++;
    Derivative d = {{0}, {0}};
    for (int p = 0; p < POLARISATIONS; p++) {
        d.overlaps[p] = dot(slice->overlaps[order[AZIMUTH]][order[PHASE_TURN]][p],
                            in_time[order[TIME_SHIFT]], TIME_TERMS);
        if (order[TIME_SHIFT] == 0) {
            d.pull[p] = pair_dot(slice->gram[order[AZIMUTH]][order[PHASE_TURN]] + p, weights);
        }
    }
    return d;
}

/* The squared match is x.w, with w = G^-1 x. Its slope is w.(2 x_i - G_i w), and its curvature
 * w.(2 x_ij - G_ij w) + 2 r_i.G^-1 r_j, with r_i = x_i - G_i w. */
static Jet squared_match_jet(const Slice *slice, double time_shift, bool plus_only) {
    float in_time[3][GRAM_ROWS];
    chebyshev_terms(time_shift, in_time);
    const double *gram = slice->gram[0][0];
    double weights[POLARISATIONS] = {0};
    const Derivative none = derivative(slice, in_time, weights, PEAK_AXES, PEAK_AXES);
    solve_gram(gram, plus_only, none.overlaps, weights);
    Jet jet = {.value = squared_match(none.overlaps, gram, plus_only)};
    double residual[PEAK_AXES][POLARISATIONS];
    for (int i = 0; i < PEAK_AXES; i++) {
        const Derivative first = derivative(slice, in_time, weights, i, PEAK_AXES);
        jet.slope[i] = 2 * pair_dot(weights, first.overlaps) - pair_dot(weights, first.pull);
        for (int p = 0; p < POLARISATIONS; p++) {
            residual[i][p] = first.overlaps[p] - first.pull[p];
        }
        double response[POLARISATIONS];
        solve_gram(gram, plus_only, residual[i], response);
        for (int j = 0; j <= i; j++) {
            const Derivative second = derivative(slice, in_time, weights, i, j);
            jet.curvature[i][j] = jet.curvature[j][i] = 2 * pair_dot(weights, second.overlaps) -
                                                        pair_dot(weights, second.pull) +
                                                        2 * pair_dot(response, residual[j]);
        }
    }
    return jet;
}

/* Solves (damping - curvature) step = slope. False unless that matrix is positive definite. */
static bool damped_step(const Jet *jet, double damping, Vector3 *step) {
    Vector3 row[PEAK_AXES];
    for (int i = 0; i < PEAK_AXES; i++) {
        const Vector3 unit = {i == 0, i == 1, i == 2};
        row[i] = vector3_mix(damping, unit, -1, vector3_load(jet->curvature[i]));
    }
    const Vector3 cofactors[PEAK_AXES] = {vector3_cross(row[1], row[2]),
                                          vector3_cross(row[2], row[0]),
                                          vector3_cross(row[0], row[1])};
    const double determinant = vector3_dot(row[0], cofactors[0]);
    const Vector3 slope = vector3_scale(1 / determinant, vector3_load(jet->slope));
    *step = (Vector3){vector3_dot(cofactors[0], slope), vector3_dot(cofactors[1], slope),
                      vector3_dot(cofactors[2], slope)};
    return row[0].x > 0 && cofactors[2].z > 0 && determinant > 0;
}

/* The least damped step within a radius. True if it is Newton's own, to the top of a peak. */
static bool trusted_step(const Jet *jet, double radius, Vector3 *step) {
    double damping = ROUNDING;
    for (int tries = 0; tries < 40; tries++) {
        if (damped_step(jet, damping, step) && vector3_length(*step) <= radius) {
            return tries == 0;
        }
        damping = fmax(3 * damping, 1e-5);
    }
    *step = (Vector3){0, 0, 0};
    return false;
}

typedef struct {
    Place place;
    double height;
} Peak;

/* It gives up on a peak that is clearly lower than `to_beat`. */
static Peak climb(const Landscape *landscape, Place place, Jet jet, double to_beat) {
    double radius = LONGEST_STEP;
    for (int steps = 0; steps < MOST_STEPS && jet.value > 0; steps++) {
        Vector3 step;
        const bool to_top = trusted_step(&jet, radius, &step);
        const double gain = 0.5 * vector3_dot(step, vector3_load(jet.slope));
        Place next;
        vector3_store(vector3_mix(1, vector3_load(place.axis), 1, step), next.axis);
        next.axis[TIME_SHIFT] = CLAMP(next.axis[TIME_SHIFT], -1, 1);
        const double enough = fmax(ROUNDING, TOLERANCE * (1 - jet.value));
        if (to_top && gain < enough) {
            return (Peak){next, jet.value + gain};
        }
        if (gain < 0.1 * enough || (to_top && jet.value + 4 * gain < to_beat)) {
            break;
        }
        Slice slice;
        slice_at(landscape, next, &slice);
        const Jet there = squared_match_jet(&slice, next.axis[TIME_SHIFT], landscape->plus_only);
        if (there.value > jet.value) {
            place = next;
            jet = there;
            radius = fmin(2 * radius, LONGEST_STEP);
        } else {
            radius = vector3_length(step) / 3;
        }
    }
    return (Peak){place, jet.value};
}

static double start_time(int index) {
    return (2.0 * index + 1) / TIME_STARTS - 1;
}

static double best_start_time(const Slice *slice, float in_time[TIME_STARTS][3][GRAM_ROWS],
                              bool plus_only) {
    int best = 0;
    double highest = -INFINITY;
    for (int t = 0; t < TIME_STARTS; t++) {
        const double overlaps[] = {dot(slice->overlaps[0][0][PLUS], in_time[t][0], TIME_TERMS),
                                   dot(slice->overlaps[0][0][CROSS], in_time[t][0], TIME_TERMS)};
        const double height = squared_match(overlaps, slice->gram[0][0], plus_only);
        if (height > highest) {
            highest = height;
            best = t;
        }
    }
    return start_time(best);
}

VECTORISED Place highest_peak(const Landscape *landscape, Place guess) {
    float in_time[TIME_STARTS][3][GRAM_ROWS];
    for (int t = 0; t < TIME_STARTS; t++) {
        chebyshev_terms(start_time(t), in_time[t]);
    }
    const int azimuths = landscape->templates->azimuth_terms > 1 ? AZIMUTH_STARTS : 1;
    Peak best = {guess, 0};
    for (int i = 0; i < azimuths; i++) {
        for (int j = 0; j < PHASE_STARTS; j++) {
            /* The ridges keep azimuth + phase. Every other row of starts is staggered. */
            const double turn = 2 * M_PI * i / azimuths;
            Place start = guess;
            start.axis[AZIMUTH] += turn;
            start.axis[PHASE_TURN] += M_PI * (2 * j + i % 2) / PHASE_STARTS - turn;
            Slice slice;
            slice_at(landscape, start, &slice);
            start.axis[TIME_SHIFT] = best_start_time(&slice, in_time, landscape->plus_only);
            const Jet jet = squared_match_jet(&slice, start.axis[TIME_SHIFT], landscape->plus_only);
            const Peak peak = climb(landscape, start, jet, best.height);
            best = peak.height > best.height ? peak : best;
        }
    }
    return best.place;
}
