/* How the co-precessing frame turns about the total angular momentum J (Pratten et al.,
 * arXiv:2004.06503, section III and appendix C). */
#pragma once

#include "base/spline.h"
#include "model/phenomx/modes.h"

/* Against the frequency of the (2,2) mode. The haversine is the squared sine of half beta. */
enum { ANGLE_ALPHA, ANGLE_HAVERSINE, ANGLE_EPSILON, ANGLE_COLUMNS };

/* A mode of order m at frequency f turns as the (2,2) mode does at 2 f / m, up to `low`. Above
 * `high` that is f - shift, and a line of this slope joins the two. */
typedef struct {
    double low, high, slope, shift;
} FrequencyMap;

static inline double map_frequency(FrequencyMap map, int m, double f) {
    const double late =
        f > map.high ? f - map.shift : map.low * (2.0 / m) + map.slope * (f - map.low);
    return f <= map.low ? f * (2.0 / m) : late;
}

/* The frame is Rz(alpha) Ry(beta) Rz(-epsilon), up to constants in alpha and epsilon. */
typedef struct {
    int lowest_order, highest_order; /* the modes' m, which set the range of the table */
    Spline table;
    /* LAL reads the SpinTaylor epsilon one step of its grid ahead. That is the published model. */
    double epsilon_lead;
    double j_polar; /* in the source frame */
    FrequencyMap maps[PHENOM_MODE_COUNT];
    /* For the asymmetric mode, from the tuned angles. The offset is what LAL took from its
     * single-spin series to give the table's alpha, or NaN if that rests on the MSA angles. */
    double transition_alpha, transition_alpha_slope, single_spin_offset;
} Angles;

Angles angles_create(int lowest_order, int highest_order);
void angles_free(Angles *angles);

/* Before each binary. */
void angles_reset(Angles *angles);

/* What the table has to cover: the reference frequency, and the band as each mode maps it. */
typedef struct {
    double lowest, highest;
} FrequencyRange;
FrequencyRange angles_range(const Angles *angles, const Source *source);

/* Sets the direction of J from the reference frequency. */
void angles_aim(Angles *angles, const Source *source, OrbitalMomentum momentum);

void angles_without_precession(Angles *angles);

/* Tabulates and fits a function over the range. */
bool angles_tabulate(Angles *angles, const Source *source, SplineFunction *function, void *context);

/* For that function: the angle between a frame and its guess, in tolerances, given the part of it
 * that is about the orbit's normal. */
double angles_error(const double *values, const double *guess, double about_normal);

/* Fills epsilon from alpha and beta by the condition of least rotation, d epsilon = cos(beta) d
 * alpha. One piece may be a jump that adds nothing; -1 for none. */
void angles_integrate_epsilon(Angles *angles, int skipped_piece);
