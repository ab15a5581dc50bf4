#include "likelihood/plain_calibration.h"

#include <glib.h>
#include <string.h>

#include "base/matrix.h"
#include "base/random.h"
#include "base/vector.h"
#include "likelihood/quadratic.h"
#include "model/polarisations.h"

/* The climb to the best curve ends when a step would gain less than this in ln L. */
static const double NEGLIGIBLE_CLIMB = 1e-3;
enum { MOST_STEPS = 50, MOST_HALVINGS = 20 };
/* The standard error of each detector's average, in ln L. */
static const double WANTED_ERROR = 0.005;
enum { LEAST_PAIRS = 16, MOST_PAIRS = 2048 };

/* Derivatives of ln L at each frequency, by the amplitude and by the phase there. */
enum { SECOND_DERIVATIVES = 3 };

struct PlainCalibration {
    const Network *network;
    CurveBasis bases[MAX_DETECTORS];
    Terms terms;
    float *slopes[CURVE_PARTS];
    float *curvatures[SECOND_DERIVATIVES]; /* indexed by the sum of the two parts */
    Quadratic quadratic;
};

PlainCalibration *plain_calibration_create(const Network *network) {
    PlainCalibration *workspace = g_new0(PlainCalibration, 1);
    workspace->network = network;
    Frequencies band = frequencies_create(network->first_bin, network->end_bin);
    for (int d = 0; d < network->count; d++) {
        workspace->bases[d] =
            curve_basis_create(&network->detectors[d].calibration, band, network->duration_s);
    }
    workspace->terms = terms_create(band.count);
    for (int i = 0; i < CURVE_PARTS; i++) {
        workspace->slopes[i] = floats_create(padded_to_lanes(band.count));
    }
    for (int i = 0; i < SECOND_DERIVATIVES; i++) {
        workspace->curvatures[i] = floats_create(padded_to_lanes(band.count));
    }
    frequencies_free(&band);
    return workspace;
}

void plain_calibration_free(PlainCalibration *workspace) {
    if (!workspace) {
        return;
    }
    for (int d = 0; d < MAX_DETECTORS; d++) {
        curve_basis_free(&workspace->bases[d]);
    }
    terms_free(&workspace->terms);
    for (int i = 0; i < CURVE_PARTS; i++) {
        g_aligned_free(workspace->slopes[i]);
    }
    for (int i = 0; i < SECOND_DERIVATIVES; i++) {
        g_aligned_free(workspace->curvatures[i]);
    }
    g_free(workspace);
}

double plain_calibration_gain(PlainCalibration *workspace, const PlainLikelihood *likelihood,
                              const Parameters *parameters, const float *curves) {
    double gain = 0;
    for (int d = 0; d < workspace->network->count; d++) {
        plain_terms(likelihood, parameters, d, &workspace->terms);
        gain += curve_gain(&workspace->bases[d], &workspace->terms, curves);
        curves += calibration_value_count(&workspace->network->detectors[d].calibration);
    }
    return gain;
}

/* One detector's integral over its curve, which is given by its deviations from the mean. */
typedef struct {
    PlainCalibration *workspace;
    const Calibration *calibration;
    const CurveBasis *basis;
    int size;
    double centre[MAX_CURVE_VALUES];
    double height; /* ln of the integrand there */
} Integral;

static double log_integrand(const Integral *integral, const double *deviations) {
    float curve[MAX_CURVE_VALUES];
    calibration_curve(integral->calibration, deviations, curve);
    return curve_gain(integral->basis, &integral->workspace->terms, curve) -
           half_square(deviations, 0, integral->size);
}

VECTORISED static void differentiate(const Integral *integral) {
    const PlainCalibration *workspace = integral->workspace;
    const Terms *terms = &workspace->terms;
    float *amplitude = workspace->slopes[CURVE_AMPLITUDE];
    float *phase = workspace->slopes[CURVE_PHASE];
    float curve[MAX_CURVE_VALUES];
    calibration_curve(integral->calibration, integral->centre, curve);
    curve_parts(integral->basis, curve, amplitude, phase);
#pragma omp simd
    for (int k = 0; k < integral->basis->stride; k++) {
        float cosine;
        float sine;
        curve_rotation(phase[k], &cosine, &sine);
        const float real = terms->real[k] * cosine - terms->imag[k] * sine;
        const float imag = terms->real[k] * sine + terms->imag[k] * cosine;
        const float size = 1 + amplitude[k];
        const float turning = (1 + cosine) / 2; /* of the rotation's angle, by the phase */
        workspace->curvatures[0][k] = terms->power[k];
        workspace->curvatures[1][k] = imag * turning;
        workspace->curvatures[2][k] = size * turning * turning * (real - imag * phase[k] / 2);
        amplitude[k] = real - terms->power[k] * size;
        phase[k] = -size * imag * turning;
    }
}

/* The Gaussian of a step from the centre. It is made narrower until it has a peak. */
static void fit_gaussian(const Integral *integral) {
    PlainCalibration *workspace = integral->workspace;
    differentiate(integral);
    double slopes[CURVE_PARTS][MAX_BASIS_ROWS];
    double curvatures[SECOND_DERIVATIVES][MAX_BASIS_ROWS][MAX_BASIS_ROWS];
    for (int i = 0; i < CURVE_PARTS; i++) {
        curve_project(integral->basis, workspace->slopes[i], slopes[i]);
    }
    for (int i = 0; i < SECOND_DERIVATIVES; i++) {
        curve_project_pairs(integral->basis, workspace->curvatures[i], curvatures[i]);
    }
    const int knots = integral->calibration->knot_count;
    const double *sigma = integral->calibration->sigma;
    Quadratic *quadratic = &workspace->quadratic;
    quadratic->size = integral->size;
    double ridge = 1;
    do {
        for (int i = 0; i < integral->size; i++) {
            quadratic->gradient[i] = sigma[i] * slopes[i / knots][i % knots] - integral->centre[i];
            for (int j = 0; j <= i; j++) {
                quadratic->precision[i][j] =
                    (i == j ? ridge : 0) +
                    sigma[i] * sigma[j] * curvatures[i / knots + j / knots][i % knots][j % knots];
            }
        }
        ridge *= 2;
    } while (!quadratic_factor(quadratic) && isfinite(ridge));
}

/* One step of Newton's method, shortened until it climbs. False at the top. */
static bool climb(Integral *integral) {
    static const double PEAK[MAX_CURVE_VALUES] = {0};
    const Quadratic *quadratic = &integral->workspace->quadratic;
    if (!(half_square(quadratic->gradient, 0, integral->size) > NEGLIGIBLE_CLIMB)) {
        return false;
    }
    double step[MAX_CURVE_VALUES];
    quadratic_point(quadratic, 0, PEAK, step);
    for (int halvings = 0; halvings < MOST_HALVINGS; halvings++) {
        double trial[MAX_CURVE_VALUES];
        for (int i = 0; i < integral->size; i++) {
            trial[i] = integral->centre[i] + ldexp(step[i], -halvings);
        }
        const double height = log_integrand(integral, trial);
        if (height > integral->height) {
            integral->height = height;
            memcpy(integral->centre, trial, integral->size * sizeof *trial);
            return true;
        }
    }
    return false;
}

/* The mean importance weight of a draw and of its mirror image, in which odd terms cancel. */
static double weigh_pair(const Integral *integral, Random *random) {
    double normals[2][MAX_CURVE_VALUES];
    for (int i = 0; i < integral->size; i++) {
        normals[0][i] = random_normal(random);
        normals[1][i] = -normals[0][i];
    }
    double weight = 0;
    for (int side = 0; side < 2; side++) {
        double point[MAX_CURVE_VALUES];
        quadratic_point(&integral->workspace->quadratic, 0, normals[side], point);
        for (int i = 0; i < integral->size; i++) {
            point[i] += integral->centre[i];
        }
        weight += exp(log_integrand(integral, point) - integral->height +
                      half_square(normals[side], 0, integral->size));
    }
    return weight / 2;
}

static double log_integral(Integral *integral, Random *random) {
    integral->height = log_integrand(integral, integral->centre);
    fit_gaussian(integral);
    for (int step = 0; step < MOST_STEPS && climb(integral); step++) {
        fit_gaussian(integral);
    }
    double sum = 0;
    double squares = 0;
    int pairs = 0;
    while (pairs < LEAST_PAIRS || (pairs < MOST_PAIRS && squares / (sum * sum) - 1.0 / pairs >
                                                             WANTED_ERROR * WANTED_ERROR)) {
        const double weight = weigh_pair(integral, random);
        sum += weight;
        squares += weight * weight;
        pairs++;
    }
    return integral->height + quadratic_log_volume(&integral->workspace->quadratic, 0) +
           log(sum / pairs);
}

/* At a given point the detectors are independent. */
double plain_calibration_marginal_gain(PlainCalibration *workspace,
                                       const PlainLikelihood *likelihood,
                                       const Parameters *parameters) {
    double gain = 0;
    for (int d = 0; d < workspace->network->count; d++) {
        const Calibration *calibration = &workspace->network->detectors[d].calibration;
        Integral integral = {.workspace = workspace,
                             .calibration = calibration,
                             .basis = &workspace->bases[d],
                             .size = calibration_value_count(calibration)};
        Random random = random_branch((Random){0}, d);
        plain_terms(likelihood, parameters, d, &workspace->terms);
        gain += log_integral(&integral, &random);
    }
    return gain;
}
