#include "model/phenomx/ringdown_angles.h"

#include <math.h>

/* As shares of the frequency at which the inspiral ends. */
static const double FIRST_MATCH = 0.97, HANDOVER = 0.98, LAST_MATCH = 0.99;

static const double KNOT_RATIO = 1.04;

typedef struct {
    double origin, value, slope, curvature;
} Parabola;

static Parabola parabola_through(double origin, double value, double slope, double x, double y) {
    const double distance = x - origin;
    return (Parabola){origin, value, slope, ((y - value) / distance - slope) / distance};
}

static double parabola_value(const Parabola *p, double x) {
    return p->value + (x - p->origin) * (p->slope + (x - p->origin) * p->curvature);
}

static double parabola_slope(const Parabola *p, double x) {
    return p->slope + 2 * (x - p->origin) * p->curvature;
}

/* Alpha is a parabola in f^-2. Beta settles as a parabola in f times exp(-damping f) / f^4. */
typedef struct {
    Parabola alpha, beta;
    double final_beta, damping;
} Continuation;

static double envelope(const Continuation *continuation, double f) {
    return exp(-continuation->damping * f) / (f * f * f * f);
}

static Parabola match_alpha(const Spline *table, double inspiral_end) {
    const double first = FIRST_MATCH * inspiral_end;
    const double last = LAST_MATCH * inspiral_end;
    return parabola_through(1 / (first * first), spline_at(table, ANGLE_ALPHA, 0, first),
                            -0.5 * first * first * first * spline_at(table, ANGLE_ALPHA, 1, first),
                            1 / (last * last), spline_at(table, ANGLE_ALPHA, 0, last));
}

static void match_beta(Continuation *c, const Spline *table, double inspiral_end) {
    const double first = FIRST_MATCH * inspiral_end;
    const double second = HANDOVER * inspiral_end;
    const double cos_first = 1 - 2 * spline_at(table, ANGLE_HAVERSINE, 0, first);
    const double cos_second = 1 - 2 * spline_at(table, ANGLE_HAVERSINE, 0, second);
    const double cos_end = 1 - 2 * spline_at(table, ANGLE_HAVERSINE, 0, inspiral_end);
    c->final_beta = cos_end < 0 ? M_PI : 0;
    /* Where the spline overshoots a pole, beta stays at the pole. */
    if (fabs(cos_first) > 1 || fabs(cos_second) >= 1 || fabs(cos_end) > 1) {
        c->beta = (Parabola){0};
        return;
    }
    const double excess = acos(cos_second) - c->final_beta;
    const double slope =
        2 * spline_at(table, ANGLE_HAVERSINE, 1, second) / sqrt(1 - cos_second * cos_second);
    c->beta = parabola_through(second, excess / envelope(c, second),
                               (slope + excess * (c->damping + 4 / second)) / envelope(c, second),
                               first, (acos(cos_first) - c->final_beta) / envelope(c, first));
}

static void append_continued(Spline *table, const Continuation *c, double f) {
    const int i = table->count++;
    table->knots[i] = f;
    spline_column(table, ANGLE_ALPHA)[i] = parabola_value(&c->alpha, 1 / (f * f));
    spline_slopes(table, ANGLE_ALPHA)[i] =
        -2 * parabola_slope(&c->alpha, 1 / (f * f)) / (f * f * f);
    const double scale = envelope(c, f);
    const double excess = parabola_value(&c->beta, f) * scale;
    const double slope = parabola_slope(&c->beta, f) * scale - excess * (c->damping + 4 / f);
    spline_column(table, ANGLE_HAVERSINE)[i] = (1 - cos(c->final_beta + excess)) / 2;
    spline_slopes(table, ANGLE_HAVERSINE)[i] = sin(c->final_beta + excess) * slope / 2;
}

/* Ends the table at f, leaving it unchanged below. */
static void cut_at(Spline *table, double f) {
    int last = table->count - 1;
    while (last > 1 && table->knots[last - 1] >= f) {
        last--;
    }
    for (int column = ANGLE_ALPHA; column <= ANGLE_HAVERSINE; column++) {
        const double value = spline_at(table, column, 0, f);
        spline_slopes(table, column)[last] = spline_at(table, column, 1, f);
        spline_column(table, column)[last] = value;
    }
    table->knots[last] = f;
    table->count = last + 1;
}

double continue_through_ringdown(Angles *angles, const Source *source, double inspiral_end) {
    Spline *table = &angles->table;
    const LalBinary *remnant = &source->lal;
    Continuation continuation = {
        .alpha = match_alpha(table, inspiral_end),
        .damping = 2 * M_PI *
                   (evaluate_QNMfit_fdamp21(remnant->final_spin) / remnant->final_mass -
                    remnant->damping_frequency)};
    match_beta(&continuation, table, inspiral_end);

    cut_at(table, HANDOVER * inspiral_end);
    const int handover = table->count - 1;
    const double highest = angles_range(angles, source).highest + angles->epsilon_lead;
    append_continued(table, &continuation, table->knots[handover] * (1 + 1e-9));
    while (table->knots[table->count - 1] < highest) {
        append_continued(table, &continuation, table->knots[table->count - 1] * KNOT_RATIO);
    }
    angles_integrate_epsilon(angles, handover);
    return table->knots[handover];
}
