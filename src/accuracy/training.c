#include "accuracy/training.h"

#include <glib.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>
#include <string.h>

#include "base/random.h"

enum { FOLDS = 5, HIGHEST_SEARCHED_ORDER = 8, MOST_PARAMETERS = 2000 };

/* In log10 of the mismatch. It moves a weight by about a thousandth. */
static const double NEGLIGIBLE_ERROR = 3e-4;

/* More parameters must cut the error by this factor to be worth having. */
static const double WORTHWHILE = 0.99;

int fit_parameter_count(const Fit *fit) {
    const int ratios = (fit->orders[0] + 1) * (fit->orders[1] + 1);
    return fit_coefficient_count(fit) - (fit->form == FIT_PADE ? ratios : 0);
}

static Quality quality_of(const double *predictions, Measurements data) {
    Quality quality = {.count = data.count};
    g_autofree double *relative = g_new(double, data.count);
    double squared_values = 0;
    double squared_errors = 0;
    int with_error = 0;
    for (int n = 0; n < data.count; n++) {
        const Measurement *truth = &data.items[n];
        const double error = truth->log10_mismatch - predictions[n];
        relative[n] = fabs(error / truth->log10_mismatch);
        quality.relative_distance += relative[n] * relative[n];
        quality.relative_difference += error / truth->log10_mismatch / data.count;
        quality.greatest_error = fmax(quality.greatest_error, fabs(error));
        squared_values += pow(truth->log10_mismatch, 2);
        squared_errors += error * error;
        if (truth->error > 0) {
            quality.chi_squared += pow(error / truth->error, 2);
            with_error++;
        }
    }
    quality.relative_distance = sqrt(quality.relative_distance) / data.count;
    quality.unexplained = squared_errors / squared_values;
    quality.chi_squared = with_error ? quality.chi_squared / with_error : NAN;
    quality.median_relative_error = gsl_stats_median(relative, 1, data.count);
    quality.rms_error = sqrt(squared_errors / data.count);
    return quality;
}

Quality fit_quality(const Fit *fit, Measurements data) {
    g_autofree double *predictions = g_new0(double, data.count);
    for (int n = 0; n < data.count; n++) {
        predictions[n] = fit_log10_mismatch(fit, &data.items[n].point);
    }
    return quality_of(predictions, data);
}

/* A binary keeps its fold at every total mass, or the others would give it away. */
static int fold_of(const Measurement *measurement) {
    Random random = {0};
    for (FitVariable v = 0; v < FIT_VARIABLE_COUNT; v++) {
        if (v != FIT_TOTAL_MASS) {
            random = random_branch(random, llround(1e5 * measurement->point.value[v]));
        }
    }
    return random_index(&random, FOLDS);
}

/* Each point is predicted by a fit to the other folds. False if those have too few points. */
static bool cross_validate(Fit shape, Measurements data, Quality *quality) {
    g_autofree double *predictions = g_new0(double, data.count);
    g_autofree Measurement *others = g_new(Measurement, data.count);
    for (int fold = 0; fold < FOLDS; fold++) {
        int count = 0;
        for (int n = 0; n < data.count; n++) {
            others[count] = data.items[n];
            count += fold_of(&data.items[n]) != fold;
        }
        if (count < fit_parameter_count(&shape)) {
            return false;
        }
        fit_least_squares(&shape, (Measurements){count, others});
        for (int n = 0; n < data.count; n++) {
            if (fold_of(&data.items[n]) == fold) {
                predictions[n] = fit_log10_mismatch(&shape, &data.items[n].point);
            }
        }
        g_free(shape.coefficients);
    }
    *quality = quality_of(predictions, data);
    return true;
}

/* Takes the best rise of one order by `rise`, if any is worth it. */
static bool raise_an_order(Fit *fit, int rise, Measurements data, Quality *quality) {
    const Fit start = *fit;
    double to_beat = WORTHWHILE * quality->rms_error;
    bool raised = false;
    for (int axis = 0; axis < 3; axis++) {
        Fit trial = start;
        trial.orders[axis] += rise;
        Quality tried;
        if (trial.orders[axis] <= HIGHEST_SEARCHED_ORDER &&
            fit_parameter_count(&trial) <= MOST_PARAMETERS && cross_validate(trial, data, &tried) &&
            tried.rms_error < to_beat) {
            *fit = trial;
            *quality = tried;
            to_beat = tried.rms_error;
            raised = true;
        }
    }
    return raised;
}

bool fit_train(Fit *fit, bool fixed, Measurements data, Quality *quality, ChorusError *error) {
    if (!fixed) {
        memset(fit->orders, 0, sizeof fit->orders);
    }
    if (fit_parameter_count(fit) > MOST_PARAMETERS) {
        return bad_input(error, "these orders have %d parameters, and the limit is %d",
                         fit_parameter_count(fit), MOST_PARAMETERS);
    }
    if (!cross_validate(*fit, data, quality)) {
        return bad_input(error,
                         "%d points are too few to fit %d parameters with a fifth of the binaries "
                         "held out; bring more, or lower --orders",
                         data.count, fit_parameter_count(fit));
    }
    /* An even or odd dependence gains nothing from a rise of one. */
    bool rising = !fixed;
    while (rising && quality->rms_error > NEGLIGIBLE_ERROR) {
        rising = raise_an_order(fit, 1, data, quality) || raise_an_order(fit, 2, data, quality);
    }
    fit_least_squares(fit, data);
    return true;
}

static bool bounds_the_fit(const Fit *fit, FitVariable variable) {
    if (variable == FIT_CHI_1 || variable == FIT_CHI_2) {
        return fit->form == FIT_POLYNOMIAL;
    }
    return variable < FIT_CHI_PAR || (fit->form == FIT_PADE && variable == fit->parallel);
}

bool narrow_domain(Domain *domain, const Fit *fit, Measurements data, ChorusError *error) {
    for (FitVariable v = 0; v < FIT_VARIABLE_COUNT; v++) {
        if (!bounds_the_fit(fit, v)) {
            continue;
        }
        /* Small spins lie among the others, not beyond them. */
        double least = v == FIT_A_1 || v == FIT_A_2 ? 0 : INFINITY;
        double greatest = -INFINITY;
        for (int n = 0; n < data.count; n++) {
            const double value = round(1e12 * data.items[n].point.value[v]) / 1e12;
            least = fmin(least, value);
            greatest = fmax(greatest, value);
        }
        domain->minimum[v] = fmax(domain->minimum[v], least);
        domain->maximum[v] = fmin(domain->maximum[v], greatest);
        if (domain->minimum[v] > domain->maximum[v]) {
            return bad_input(error, "its points share no %s with those of the models before it",
                             fit_variable_name(v));
        }
    }
    return true;
}
