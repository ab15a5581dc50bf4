#include "accuracy/least_squares.h"

#include <glib.h>
#include <gsl/gsl_multifit_nlinear.h>
#include <gsl/gsl_sf_gamma.h>
#include <math.h>

/* The solver's parameters lie where the coefficients will. They differ from them to keep it well
 * conditioned: the variables are scaled, and centred where the form allows; a denominator holds
 * logarithms, so it stays positive; and it is divided by its value in the middle of the data. */
enum { AXES = 4, MASS_AXIS = 3, MOST_ITERATIONS = 40, MOST_PASSES = 4 };

/* Weak Gaussian priors hold the parameters that the data leave free. These are their widths. */
static const double NUMERATOR_WIDTH = 3, POLYNOMIAL_WIDTH = 100, DENOMINATOR_WIDTH = 1.5;

/* The scatter in log10 of the mismatch that the first pass assumes, and the least that any does. */
static const double FIRST_SCATTER = 0.1, LEAST_SCATTER = 1e-4;

/* The powers of a point's scaled variables, and the monomials of a denominator there. */
typedef struct {
    double of[AXES][MAX_FIT_ORDER + 1];
    double denominator[PADE_TERMS * (MAX_FIT_ORDER + 1)];
} Powers;

typedef struct {
    const Fit *fit;
    Measurements data;
    double centre[AXES], scale[AXES];
    double scatter;
    Powers *powers; /* at each point */
} Problem;

static bool is_pade(const Problem *problem) {
    return problem->fit->form == FIT_PADE;
}

static double variable(const Problem *problem, const FitPoint *point, int axis) {
    const double *value = point->value;
    const double pade[] = {value[FIT_CHI_PERP], value[problem->fit->parallel], fit_point_eta(point),
                           value[FIT_TOTAL_MASS]};
    const double polynomial[] = {value[FIT_MASS_RATIO], value[FIT_CHI_1], value[FIT_CHI_2], 0};
    return is_pade(problem) ? pade[axis] : polynomial[axis];
}

static void choose_scales(Problem *problem) {
    for (int axis = 0; axis < AXES; axis++) {
        double least = INFINITY;
        double greatest = -INFINITY;
        for (int n = 0; n < problem->data.count; n++) {
            least = fmin(least, variable(problem, &problem->data.items[n].point, axis));
            greatest = fmax(greatest, variable(problem, &problem->data.items[n].point, axis));
        }
        /* Each power of the two spins has a denominator of its own, so those cannot be shifted. */
        const double centre = is_pade(problem) && axis < 2 ? 0 : (least + greatest) / 2;
        const double reach = fmax(greatest - centre, centre - least);
        problem->centre[axis] = centre;
        problem->scale[axis] = reach > 1e-6 ? reach : 1;
    }
}

static bool in_denominator(const Problem *problem, size_t index) {
    return is_pade(problem) && index % PADE_TERMS >= 2;
}

static Powers powers_at(const Problem *problem, const FitPoint *point) {
    Powers powers = {{{0}}, {0}};
    for (int axis = 0; axis < AXES; axis++) {
        const double x =
            (variable(problem, point, axis) - problem->centre[axis]) / problem->scale[axis];
        powers.of[axis][0] = 1;
        for (int n = 1; n <= MAX_FIT_ORDER; n++) {
            powers.of[axis][n] = x * powers.of[axis][n - 1];
        }
    }
    for (int k = 0; is_pade(problem) && k <= problem->fit->orders[2]; k++) {
        double *monomial = powers.denominator + k * PADE_TERMS + 2;
        monomial[0] = pow(fit_point_eta(point) / problem->centre[2], k);
        monomial[1] = monomial[0] * point->value[FIT_TOTAL_MASS] / problem->centre[MASS_AXIS];
    }
    return powers;
}

/* Each of these is the term of one (i, j), and fills its derivatives unless `slopes` is NULL. */
static double polynomial_term(const double *c, int order, const Powers *powers, double factor,
                              double *slopes) {
    double term = 0;
    for (int k = 0; k <= order; k++) {
        const double slope = factor * powers->of[2][k];
        term += c[k] * slope;
        if (slopes) {
            slopes[k] = slope;
        }
    }
    return term;
}

static double pade_term(const double *c, int order, const Powers *powers, double factor,
                        double *slopes) {
    const double mass = powers->of[MASS_AXIS][1];
    const double *monomials = powers->denominator;
    double numerator = 0;
    double denominator = 0;
    for (int k = 0, n = 0; k <= order; k++, n += PADE_TERMS) {
        numerator += powers->of[2][k] * (c[n] + c[n + 1] * mass);
        denominator += c[n + 2] * monomials[n + 2] + c[n + 3] * monomials[n + 3];
    }
    const double inverse = 1 / denominator;
    const double term = factor * numerator * inverse;
    for (int k = 0, n = 0; slopes && k <= order; k++, n += PADE_TERMS) {
        slopes[n] = factor * inverse * powers->of[2][k];
        slopes[n + 1] = slopes[n] * mass;
        slopes[n + 2] = term * c[n + 2] * (1 - monomials[n + 2] * inverse);
        slopes[n + 3] = term * c[n + 3] * (1 - monomials[n + 3] * inverse);
    }
    return term;
}

static int term_size(const Problem *problem) {
    return (problem->fit->orders[2] + 1) * (is_pade(problem) ? PADE_TERMS : 1);
}

/* The coefficients in the scaled variables, where each denominator's add up to one. */
static double *scaled_coefficients(const Problem *problem, const gsl_vector *parameters) {
    double *c = g_new0(double, parameters->size);
    const size_t size = term_size(problem);
    for (size_t first = 0; first < parameters->size; first += size) {
        double sum = 0;
        for (size_t n = first; n < first + size; n++) {
            c[n] = gsl_vector_get(parameters, n);
            if (in_denominator(problem, n)) {
                /* Higher powers start smaller. */
                c[n] = exp(c[n] - (int)((n - first) / PADE_TERMS));
                sum += c[n];
            }
        }
        for (size_t n = first; n < first + size; n++) {
            c[n] /= in_denominator(problem, n) ? sum : 1;
        }
    }
    return c;
}

static double residual(const Problem *problem, const double *c, int row, double *slopes) {
    const Measurement *measurement = &problem->data.items[row];
    const Powers *powers = &problem->powers[row];
    const int *orders = problem->fit->orders;
    double sum = 0;
    for (int i = 0, n = 0; i <= orders[0]; i++) {
        for (int j = 0; j <= orders[1]; j++, n += term_size(problem)) {
            sum += (is_pade(problem) ? pade_term : polynomial_term)(
                c + n, orders[2], powers, powers->of[0][i] * powers->of[1][j],
                slopes ? slopes + n : NULL);
        }
    }
    return sum - measurement->log10_mismatch;
}

static double prior_stiffness(const Problem *problem, size_t index) {
    const double width = is_pade(problem) ? NUMERATOR_WIDTH : POLYNOMIAL_WIDTH;
    return problem->scatter / (in_denominator(problem, index) ? DENOMINATOR_WIDTH : width);
}

static int find_residuals(const gsl_vector *parameters, void *context, gsl_vector *residuals) {
    const Problem *problem = context;
    g_autofree double *c = scaled_coefficients(problem, parameters);
    for (int row = 0; row < problem->data.count; row++) {
        gsl_vector_set(residuals, row, residual(problem, c, row, NULL));
    }
    for (size_t n = 0; n < parameters->size; n++) {
        gsl_vector_set(residuals, problem->data.count + n,
                       prior_stiffness(problem, n) * gsl_vector_get(parameters, n));
    }
    return GSL_SUCCESS;
}

static int find_jacobian(const gsl_vector *parameters, void *context, gsl_matrix *jacobian) {
    const Problem *problem = context;
    g_autofree double *c = scaled_coefficients(problem, parameters);
    gsl_matrix_set_zero(jacobian);
    for (int row = 0; row < problem->data.count; row++) {
        residual(problem, c, row, gsl_matrix_ptr(jacobian, row, 0));
    }
    for (size_t n = 0; n < parameters->size; n++) {
        gsl_matrix_set(jacobian, problem->data.count + n, n, prior_stiffness(problem, n));
    }
    return GSL_SUCCESS;
}

static double sum_of_squares(const gsl_vector *residuals, size_t count) {
    double sum = 0;
    for (size_t n = 0; n < count; n++) {
        sum += pow(gsl_vector_get(residuals, n), 2);
    }
    return sum;
}

/* Until three steps running gain next to nothing. */
static void descend(gsl_multifit_nlinear_workspace *solver) {
    double cost = INFINITY;
    for (int step = 0, idle = 0; step < MOST_ITERATIONS && idle < 3; step++) {
        if (gsl_multifit_nlinear_iterate(solver) != GSL_SUCCESS) {
            return;
        }
        const double now = sum_of_squares(solver->f, solver->f->size);
        idle = now > (1 - 1e-3) * cost ? idle + 1 : 0;
        cost = now;
    }
}

/* The priors weigh as the scatter does, so data with less scatter get another pass. */
static void solve(Problem *problem, gsl_vector *parameters) {
    gsl_multifit_nlinear_fdf functions = {.f = find_residuals,
                                          .df = find_jacobian,
                                          .n = problem->data.count + parameters->size,
                                          .p = parameters->size,
                                          .params = problem};
    gsl_multifit_nlinear_parameters method = gsl_multifit_nlinear_default_parameters();
    method.solver = gsl_multifit_nlinear_solver_cholesky;
    method.scale = gsl_multifit_nlinear_scale_levenberg;
    method.trs = gsl_multifit_nlinear_trs_subspace2D;
    gsl_multifit_nlinear_workspace *solver =
        gsl_multifit_nlinear_alloc(gsl_multifit_nlinear_trust, &method, functions.n, functions.p);
    problem->scatter = FIRST_SCATTER;
    for (int pass = 0; pass < MOST_PASSES; pass++) {
        gsl_multifit_nlinear_init(parameters, &functions, solver);
        descend(solver);
        gsl_vector_memcpy(parameters, solver->x);
        const int count = problem->data.count;
        const double scatter = fmax(sqrt(sum_of_squares(solver->f, count) / count), LEAST_SCATTER);
        if (scatter > problem->scatter / 2) {
            break;
        }
        problem->scatter = scatter;
    }
    gsl_multifit_nlinear_free(solver);
}

/* Rewrites a polynomial in (x - centre) / scale as one in x. */
static void expand(double *c, int order, int stride, double centre, double scale) {
    for (int n = 0; n <= order; n++) {
        double sum = 0;
        for (int m = n; m <= order; m++) {
            sum += c[m * stride] * gsl_sf_choose(m, n) * pow(-centre, m - n) / pow(scale, m);
        }
        c[n * stride] = sum;
    }
}

static void unscale_numerators(const Problem *problem, double *c) {
    int stride = fit_coefficient_count(problem->fit);
    const int count = stride;
    for (int axis = 0; axis < (is_pade(problem) ? AXES : 3); axis++) {
        const int order = axis == MASS_AXIS ? 1 : problem->fit->orders[axis];
        stride = axis == MASS_AXIS ? 1 : stride / (order + 1);
        for (int n = 0; n < count; n++) {
            if (n / stride % (order + 1) == 0 && !in_denominator(problem, n)) {
                expand(c + n, order, stride, problem->centre[axis], problem->scale[axis]);
            }
        }
    }
}

/* With c_ij02 = 1, as in the paper. */
static void unscale_denominators(const Problem *problem, double *c) {
    const int size = term_size(problem);
    for (int first = 0; first < fit_coefficient_count(problem->fit); first += size) {
        const double leading = c[first + 2];
        for (int n = 0; n < size; n++) {
            const int k = n / PADE_TERMS;
            const double mass_unit = n % PADE_TERMS == 3 ? problem->centre[MASS_AXIS] : 1;
            const double unit =
                in_denominator(problem, n) ? pow(problem->centre[2], k) * mass_unit : 1;
            c[first + n] /= leading * unit;
        }
    }
}

void fit_least_squares(Fit *fit, Measurements data) {
    g_autofree Powers *powers = g_new(Powers, data.count);
    Problem problem = {.fit = fit, .data = data, .powers = powers};
    choose_scales(&problem);
    for (int row = 0; row < data.count; row++) {
        powers[row] = powers_at(&problem, &data.items[row].point);
    }
    gsl_vector *parameters = gsl_vector_calloc(fit_coefficient_count(fit));
    solve(&problem, parameters);
    fit->coefficients = scaled_coefficients(&problem, parameters);
    gsl_vector_free(parameters);
    unscale_numerators(&problem, fit->coefficients);
    if (is_pade(&problem)) {
        unscale_denominators(&problem, fit->coefficients);
    }
}
