#include "binary/distribution.h"

#include <glib.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_integration.h>
#include <gsl/gsl_interp.h>
#include <gsl/gsl_randist.h>
#include <math.h>

enum { NODES = 2049, SPIN_QUADRATURE_POINTS = 64 };

/* The most probability that distribution_confine() may drop. */
static const double NEGLIGIBLE_SHARE = 1e-3;

/* A law with no closed form, as straight lines between nodes. Their area and its inverse are exact,
 * so draws follow the very density that weights them. */
typedef struct {
    double value[NODES], height[NODES], area[NODES];
} Polygon;

struct Distribution {
    Shape shape;
    double minimum, maximum;
    double area_below, area_within;
    Polygon *polygon;
};

static double polygon_slope(const Polygon *p, size_t i) {
    return (p->height[i + 1] - p->height[i]) / (p->value[i + 1] - p->value[i]);
}

static double polygon_height(const Polygon *p, double value) {
    const size_t i = gsl_interp_bsearch(p->value, value, 0, NODES - 1);
    return p->height[i] + polygon_slope(p, i) * (value - p->value[i]);
}

static double polygon_area(const Polygon *p, double value) {
    const size_t i = gsl_interp_bsearch(p->value, value, 0, NODES - 1);
    const double step = value - p->value[i];
    return p->area[i] + step * (p->height[i] + polygon_slope(p, i) * step / 2);
}

static double polygon_value(const Polygon *p, double area) {
    const size_t i = gsl_interp_bsearch(p->area, area, 0, NODES - 1);
    const double rest = area - p->area[i];
    const double end = sqrt(fmax(0, p->height[i] * p->height[i] + 2 * polygon_slope(p, i) * rest));
    return p->value[i] + (rest > 0 ? 2 * rest / (p->height[i] + end) : 0);
}

/* A Gaussian's area is counted from the tail nearer to its range, where doubles resolve it. */
static double gaussian_side(const Shape *s) {
    return s->minimum > s->mu ? -1 : 1;
}

/* The density, not yet normalised. */
static double height_at(const Distribution *d, double value) {
    const Shape *s = &d->shape;
    switch (s->law) {
    case LAW_FIXED:
    case LAW_UNIFORM:
        return 1;
    case LAW_POWER:
        return pow(value, s->alpha);
    case LAW_SINE:
        return sin(value);
    case LAW_COSINE:
        return cos(value);
    case LAW_GAUSSIAN:
        return gsl_ran_gaussian_pdf(value - s->mu, s->sigma);
    default:
        return polygon_height(d->polygon, value);
    }
}

/* An antiderivative of height_at(). */
static double area_to(const Distribution *d, double value) {
    const Shape *s = &d->shape;
    switch (s->law) {
    case LAW_FIXED:
    case LAW_UNIFORM:
        return value - s->minimum;
    case LAW_POWER:
        return s->alpha == -1 ? log(value) : pow(value, s->alpha + 1) / (s->alpha + 1);
    case LAW_SINE:
        return -cos(value);
    case LAW_COSINE:
        return sin(value);
    case LAW_GAUSSIAN:
        return gaussian_side(s) * erfc(gaussian_side(s) * (s->mu - value) / (M_SQRT2 * s->sigma)) /
               2;
    default:
        return polygon_area(d->polygon, value);
    }
}

/* The inverse of area_to(). */
static double value_at(const Distribution *d, double area) {
    const Shape *s = &d->shape;
    switch (s->law) {
    case LAW_FIXED:
        return s->minimum;
    case LAW_UNIFORM:
        return s->minimum + area;
    case LAW_POWER:
        return s->alpha == -1 ? exp(area) : pow(area * (s->alpha + 1), 1 / (s->alpha + 1));
    case LAW_SINE:
        return acos(CLAMP(-area, -1, 1));
    case LAW_COSINE:
        return asin(CLAMP(area, -1, 1));
    case LAW_GAUSSIAN:
        return s->mu + gaussian_side(s) * gsl_cdf_gaussian_Pinv(fmin(fabs(area), 1), s->sigma);
    default:
        return polygon_value(d->polygon, area);
    }
}

/* The density of a cos(tilt): Lange, O'Shaughnessy and Rizzo, arXiv:1805.10457, appendix A. */
static double aligned_spin_height(const Shape *s, double chi,
                                  const gsl_integration_glfixed_table *rule) {
    const double sign = copysign(1, chi);
    const double ends[] = {sign * s->cos_tilt->minimum, sign * s->cos_tilt->maximum};
    /* The density has a logarithmic peak at zero, which a node may hit. */
    const double size = fmax(fabs(chi), 1e-10);
    const double lowest = fmax(s->magnitude->minimum, size / fmax(fmax(ends[0], ends[1]), 0));
    const double highest = fmin(s->magnitude->maximum, size / fmax(fmin(ends[0], ends[1]), 0));
    double sum = 0;
    for (size_t i = 0; lowest < highest && i < rule->n; i++) {
        double log_a = 0;
        double weight = 0;
        gsl_integration_glfixed_point(log(lowest), log(highest), i, &log_a, &weight, rule);
        const double a = exp(log_a);
        sum += weight * distribution_density(s->magnitude, a) *
               distribution_density(s->cos_tilt, sign * size / a);
    }
    return sum;
}

static double tabulated_height(const Shape *s, double value,
                               const gsl_integration_glfixed_table *rule) {
    if (s->law == LAW_ALIGNED_SPIN) {
        return aligned_spin_height(s, value, rule);
    }
    if (s->law == LAW_COMPONENT_MASS_RATIO) {
        return pow(1 + value, 0.4) / pow(value, 1.2);
    }
    const double redshift = cosmology_redshift(s->cosmology, value);
    return cosmology_volume_density(s->cosmology, redshift) /
           (s->law == LAW_SOURCE_FRAME ? 1 + redshift : 1);
}

/* Each of these laws curves most near zero, so the nodes crowd there. */
static Polygon *tabulate(const Shape *s) {
    gsl_integration_glfixed_table *rule =
        gsl_integration_glfixed_table_alloc(SPIN_QUADRATURE_POINTS);
    Polygon *p = g_new0(Polygon, 1);
    const double first = cbrt(s->minimum);
    const double last = cbrt(s->maximum);
    for (int i = 0; i < NODES; i++) {
        const double root = first + (last - first) * i / (NODES - 1);
        p->value[i] = root * root * root;
        p->height[i] = tabulated_height(s, p->value[i], rule);
        if (i > 0) {
            const double mean_height = (p->height[i] + p->height[i - 1]) / 2;
            p->area[i] = p->area[i - 1] + mean_height * (p->value[i] - p->value[i - 1]);
        }
    }
    gsl_integration_glfixed_table_free(rule);
    return p;
}

static void set_range(Distribution *d, double minimum, double maximum) {
    d->minimum = minimum;
    d->maximum = maximum;
    d->area_below = area_to(d, minimum);
    d->area_within = d->shape.law == LAW_FIXED ? 1 : area_to(d, maximum) - d->area_below;
}

/* Where the law's formula is a density. */
static void natural_range(Law law, double *minimum, double *maximum) {
    *minimum = law == LAW_POWER || law == LAW_SINE ? 0 : -INFINITY;
    *maximum = law == LAW_SINE ? M_PI : INFINITY;
    if (law == LAW_COSINE) {
        *minimum = -M_PI_2;
        *maximum = M_PI_2;
    }
}

static bool normalise(Distribution *d, ChorusError *error) {
    const Shape *s = &d->shape;
    if (s->law != LAW_FIXED && !(s->minimum < s->maximum)) {
        return bad_input(error, "the range is empty: minimum %.12g is not below maximum %.12g",
                         s->minimum, s->maximum);
    }
    if (s->law == LAW_FIXED && !isfinite(s->minimum)) {
        return bad_input(error, "a fixed value must be finite");
    }
    if (s->law == LAW_GAUSSIAN && !(s->sigma > 0)) {
        return bad_input(error, "sigma must be positive, not %g", s->sigma);
    }
    double lowest = 0;
    double highest = 0;
    natural_range(s->law, &lowest, &highest);
    /* The slack admits pi written to a few digits. */
    if (s->minimum < lowest - 2e-3 || s->maximum > highest + 2e-3) {
        return bad_input(error, "this law holds only between %g and %g, not from %g to %g", lowest,
                         highest, s->minimum, s->maximum);
    }
    if (s->law >= LAW_COMPONENT_MASS_RATIO) {
        d->polygon = tabulate(s);
    }
    set_range(d, fmax(s->minimum, lowest), fmin(s->maximum, highest));
    if (!(d->area_within > 0 && isfinite(d->area_within + d->area_below))) {
        return bad_input(error, "this law cannot be normalised from %g to %g", s->minimum,
                         s->maximum);
    }
    return true;
}

Distribution *distribution_create(const Shape *shape, ChorusError *error) {
    Distribution *distribution = g_new0(Distribution, 1);
    distribution->shape = *shape;
    if (!normalise(distribution, error)) {
        distribution_free(distribution);
        return NULL;
    }
    return distribution;
}

void distribution_free(Distribution *distribution) {
    if (distribution) {
        /* An aligned spin's two factors have closed forms, so they own nothing. */
        g_free(distribution->shape.magnitude);
        g_free(distribution->shape.cos_tilt);
        g_free(distribution->polygon);
        g_free(distribution);
    }
}

bool distribution_confine(Distribution *distribution, double minimum, double maximum,
                          ChorusError *error) {
    Distribution *d = distribution;
    if (d->minimum >= minimum && d->maximum <= maximum) {
        return true;
    }
    if (distribution_is_fixed(d)) {
        return bad_input(error, "%g is outside the physical range, %g to %g", d->minimum, minimum,
                         maximum);
    }
    const double outside = 1 - distribution_cdf(d, maximum) + distribution_cdf(d, minimum);
    if (outside > NEGLIGIBLE_SHARE) {
        return bad_input(error, "%.3g%% of this prior is outside the physical range, %g to %g",
                         100 * outside, minimum, maximum);
    }
    set_range(d, fmax(d->minimum, minimum), fmin(d->maximum, maximum));
    return true;
}

const Shape *distribution_shape(const Distribution *distribution) {
    return &distribution->shape;
}

double distribution_minimum(const Distribution *distribution) {
    return distribution->minimum;
}

double distribution_maximum(const Distribution *distribution) {
    return distribution->maximum;
}

bool distribution_is_fixed(const Distribution *distribution) {
    return distribution->shape.law == LAW_FIXED;
}

double distribution_density(const Distribution *distribution, double value) {
    const Distribution *d = distribution;
    return value >= d->minimum && value <= d->maximum ? height_at(d, value) / d->area_within : 0;
}

double distribution_cdf(const Distribution *distribution, double value) {
    const Distribution *d = distribution;
    if (value >= d->maximum) {
        return 1;
    }
    return value <= d->minimum ? 0 : (area_to(d, value) - d->area_below) / d->area_within;
}

double distribution_quantile(const Distribution *distribution, double probability) {
    const Distribution *d = distribution;
    const double value = value_at(d, d->area_below + probability * d->area_within);
    return CLAMP(value, d->minimum, d->maximum);
}
