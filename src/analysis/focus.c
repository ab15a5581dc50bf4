#include "analysis/focus.h"

#include <glib.h>
#include <gsl/gsl_interp.h>
#include <math.h>

void focus_set(Focus *focus, MassRanges ranges, double prior_share, int count,
               const double *weights) {
    *focus = (Focus){.coordinates = focus->coordinates,
                     .is_set = true,
                     .ranges = ranges,
                     .prior_share = prior_share};
    g_autofree double *below = g_new0(double, count + 1);
    for (int i = 0; i < count; i++) {
        below[i + 1] = below[i] + weights[i];
    }
    for (int knot = 0; knot <= FOCUS_CELLS; knot++) {
        const double wanted = below[count] * knot / FOCUS_CELLS;
        const size_t i = gsl_interp_bsearch(below, wanted, 0, count);
        const double place = (double)i + (wanted - below[i]) / weights[i];
        focus->knots[knot] = mass_range_at(&ranges, 0, place / count);
    }
}

/* Both maps go on in straight lines beyond the ends. */
static void stretch(const Focus *focus, Position *position) {
    double *value = &position->at[focus->coordinates->mass_slots[0]];
    const size_t cell = gsl_interp_bsearch(focus->knots, *value, 0, FOCUS_CELLS);
    const double *knots = focus->knots + cell;
    *value = ((double)cell + (*value - knots[0]) / (knots[1] - knots[0])) / FOCUS_CELLS;
}

/* Returns the slope of the coordinate in the stretched one. */
static double unstretch(const Focus *focus, Position *position) {
    if (!focus->is_set) {
        return 1;
    }
    double *value = &position->at[focus->coordinates->mass_slots[0]];
    const double place = *value * FOCUS_CELLS;
    const int cell = (int)CLAMP(place, 0, FOCUS_CELLS - 1);
    const double *knots = focus->knots + cell;
    *value = knots[0] + (place - cell) * (knots[1] - knots[0]);
    return (knots[1] - knots[0]) * FOCUS_CELLS;
}

/* The density of the draws over the prior's, at an unstretched position. */
static double excess(const Focus *focus, const Position *position, double slope) {
    const MassRanges *ranges = &focus->ranges;
    double even = 1 / slope;
    for (int i = 0; i < ranges->count; i++) {
        const double value = position->at[focus->coordinates->mass_slots[i]];
        even *= value >= ranges->lowest[i] && value <= ranges->highest[i];
        even /= i > 0 ? ranges->highest[i] - ranges->lowest[i] : 1;
    }
    return focus->prior_share +
           (1 - focus->prior_share) * even / coordinates_mass_density(focus->coordinates, position);
}

static void draw(const void *context, Random *random, Position *position) {
    const Focus *focus = context;
    if (!focus->is_set || random_uniform(random) < focus->prior_share) {
        coordinates_draw(focus->coordinates, NULL, random, position);
    } else {
        const int *slots = focus->coordinates->mass_slots;
        const MassRanges *ranges = &focus->ranges;
        Position masses = {0};
        masses.at[slots[0]] = random_uniform(random);
        unstretch(focus, &masses);
        if (ranges->count > 1) {
            masses.at[slots[1]] = mass_range_at(ranges, 1, random_uniform(random));
        }
        coordinates_draw(focus->coordinates, &masses, random, position);
    }
    if (focus->is_set) {
        stretch(focus, position);
    }
}

static double log_density(const void *context, const Position *position) {
    const Focus *focus = context;
    Position unstretched = *position;
    const double slope = unstretch(focus, &unstretched);
    const double log_prior = coordinates_log_prior(focus->coordinates, &unstretched);
    return focus->is_set && isfinite(log_prior)
               ? log_prior + log(slope * excess(focus, &unstretched, slope))
               : log_prior;
}

static double log_prior_ratio(const void *context, const Position *position) {
    Position unstretched = *position;
    const double slope = unstretch(context, &unstretched);
    return -log(excess(context, &unstretched, slope));
}

static void hints(const void *context, const Position *position, float *values) {
    coordinates_hints(((const Focus *)context)->coordinates, position, values);
}

Space focus_space(const Focus *focus) {
    Space space = {.dimension = focus->coordinates->dimension,
                   .context = focus,
                   .draw = draw,
                   .log_density = log_density,
                   .log_prior_ratio = focus->is_set ? log_prior_ratio : NULL,
                   .hint_count = coordinates_hint_count(focus->coordinates),
                   .hints = hints};
    for (int i = 0; i < space.dimension; i++) {
        space.period[i] = focus->coordinates->period[i];
    }
    return space;
}

Parameters focus_binary(const Focus *focus, const Position *position) {
    Position unstretched = *position;
    unstretch(focus, &unstretched);
    return coordinates_binary(focus->coordinates, &unstretched);
}
