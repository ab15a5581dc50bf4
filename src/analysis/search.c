#include "analysis/search.h"

#include <float.h>
#include <glib.h>
#include <gsl/gsl_fit.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>
#include <lal/LALConstants.h>

#include "analysis/fast_likelihood.h"
#include "base/sort.h"
#include "sampler/sampler.h"
#include "sampler/sweep.h"

/* A binary's `depth` is the root mean square, in radians, of the part of its Newtonian phase that
 * no change of time or phase absorbs. Binaries a radian apart hardly overlap. The draws that it
 * takes to hit every peak up to some depth go as a power of it, above 1 since the spins and the
 * mass ratio matter more in a longer signal. These give 40 for each radian at a chirp mass of 8 in
 * Advanced LIGO. */
static const double DRAWS_AT_UNIT_DEPTH = 5.2;
static const double DEPTH_POWER = 1.4;
/* That is for this range in ln of the mass ratio. A wider one takes more in proportion. */
static const double USUAL_RATIO_RANGE = 2.1;
/* No black-hole binary is lighter. */
static const double LIGHTEST_CHIRP_MASS_MSUN = 1;
enum { MOST_DRAWS = 1000000, HARMLESS_SHORTFALL = 100, CELLS = 16384 };

/* The best draws are tried again at chirp masses up to this many radians away. */
static const double RETRY_REACH = 1;
enum { RETRIED = 32, RETRIES = 16 };

/* The best few places then each get a Lorentzian this many radians wide, and a share that follows
 * this power of their likelihood. */
enum { PLACES = 6 };
static const double PLACE_WIDTH = 1.5;
static const double PLACE_POWER = 0.5;
/* The rest of the range keeps this share of the stretched coordinate, and the prior of the draws.
 */
static const double REST_SHARE = 0.2;
static const double PRIOR_SHARE = 0.25;

enum { FOR_PRIOR, FOR_DRAWS, FOR_LIKELIHOOD };

typedef struct {
    Problem *problem;
    MassRanges ranges;
    double unit_depth; /* at a chirp mass of one Sun */
    double edge_depths[CELLS + 1];
    double weights[CELLS];
    Draws draws;
} Search;

static double unit_depth(const Network *network) {
    const int count = network->end_bin - network->first_bin;
    g_autofree double *frequencies_hz = g_new(double, count);
    g_autofree double *phases = g_new(double, count);
    g_autofree double *powers = g_new0(double, count);
    double total = 0;
    for (int i = 0; i < count; i++) {
        const int bin = MAX(1, network->first_bin + i);
        frequencies_hz[i] = bin / network->duration_s;
        phases[i] = 3.0 / 128 * pow(M_PI * LAL_MTSUN_SI * frequencies_hz[i], -5.0 / 3);
        for (int d = 0; d < network->count; d++) {
            powers[i] += pow(frequencies_hz[i], -7.0 / 3) * network->detectors[d].inverse_psd[bin];
        }
        total += powers[i];
    }
    double unused[5];
    double squares = 0;
    gsl_fit_wlinear(frequencies_hz, 1, powers, 1, phases, 1, count, &unused[0], &unused[1],
                    &unused[2], &unused[3], &unused[4], &squares);
    return sqrt(squares / total);
}

static double depth_of(const Search *search, const Parameters *binary) {
    return search->unit_depth *
           pow(fmax(quantity_value(CHIRP_MASS, binary), LIGHTEST_CHIRP_MASS_MSUN), -5.0 / 3);
}

static double depth_at(const Search *search, const Position *position) {
    const Parameters binary = focus_binary(&search->problem->focus, position, NULL);
    return depth_of(search, &binary);
}

/* Weighs each cell by the draws that it takes, and returns how many all take. */
static double weigh_as_templates(Search *search) {
    const Coordinates *coordinates = &search->problem->coordinates;
    const MassRanges *ranges = &search->ranges;
    double total = 0;
    for (int edge = 0; edge <= CELLS; edge++) {
        Position position = {0};
        position.at[coordinates->mass_slots[0]] =
            ranges->lowest[0] + (ranges->highest[0] - ranges->lowest[0]) * edge / CELLS;
        const Parameters binary = coordinates_binary(coordinates, &position);
        search->edge_depths[edge] = depth_of(search, &binary);
    }
    for (int cell = 0; cell < CELLS; cell++) {
        const double *depths = search->edge_depths + cell;
        search->weights[cell] =
            DRAWS_AT_UNIT_DEPTH * fabs(pow(depths[1], DEPTH_POWER) - pow(depths[0], DEPTH_POWER)) +
            1e-6;
        total += search->weights[cell];
    }
    return total * (ranges->count > 1
                        ? fmax(1, (ranges->highest[1] - ranges->lowest[1]) / USUAL_RATIO_RANGE)
                        : 1);
}

static void add_if_allowed(Search *search, const Space *space, const Position *position) {
    if (isfinite(space->log_density(space->context, position))) {
        draws_extend(&search->draws, 1);
        search->draws.positions[search->draws.count - 1] = *position;
        search->draws.log_likelihood[search->draws.count - 1] = NAN;
    }
}

/* Whether, beyond some depth, the sampler's first round would have far fewer draws than these. */
static bool prior_falls_short(const Search *search, Random random) {
    double prior_depths[FIRST_ROUND];
    for (int i = 0; i < FIRST_ROUND; i++) {
        const Parameters binary = prior_draw(search->problem->analysis->prior, &random);
        prior_depths[i] = depth_of(search, &binary);
    }
    sort_numbers(prior_depths, FIRST_ROUND);
    const int count = search->draws.count;
    g_autofree double *depths = g_new(double, count);
    for (int i = 0; i < count; i++) {
        depths[i] = depth_at(search, &search->draws.positions[i]);
    }
    sort_numbers(depths, count);
    for (int deeper = 1; deeper + HARMLESS_SHORTFALL <= count; deeper++) {
        if (deeper > FIRST_ROUND ||
            depths[count - HARMLESS_SHORTFALL - deeper] > prior_depths[FIRST_ROUND - deeper]) {
            return true;
        }
    }
    return false;
}

/* A rough ln L for each draw from `first` on. */
static void find_likelihoods(Search *search, Sweep *sweep, int first) {
    Draws *draws = &search->draws;
    sweep_likelihoods(sweep, draws, first);
    sweep->serial++;
    for (int i = first; i < draws->count; i++) {
        double log_correction;
        focus_binary(&search->problem->focus, &draws->positions[i], &log_correction);
        draws->log_likelihood[i] =
            isnan(draws->log_likelihood[i]) ? -INFINITY : draws->log_likelihood[i] - log_correction;
    }
}

/* Lists the RETRIED best draws, and adds RETRIES tries near each. One that the prior rules out
 * repeats the draw. */
static void add_retries(Search *search, const Space *space, double draw_count) {
    Draws *draws = &search->draws;
    size_t best[RETRIED];
    gsl_sort_largest_index(best, RETRIED, draws->log_likelihood, 1, draws->count);
    const int first = draws->count;
    draws_extend(draws, RETRIED * RETRIES);
    for (int i = 0; i < RETRIED * RETRIES; i++) {
        const Position *start = &draws->positions[best[i / RETRIES]];
        const double draws_per_radian =
            DRAWS_AT_UNIT_DEPTH * DEPTH_POWER * pow(depth_at(search, start), DEPTH_POWER - 1);
        Position moved = *start;
        moved.at[search->problem->coordinates.mass_slots[0]] +=
            RETRY_REACH * (2 * (i % RETRIES + 0.5) / RETRIES - 1) * draws_per_radian / draw_count;
        const bool allowed = isfinite(space->log_density(space->context, &moved));
        draws->positions[first + i] = allowed ? moved : *start;
        draws->log_likelihood[first + i] = NAN;
    }
}

/* From the best of each draw's retries. */
static void weigh_by_best_places(Search *search) {
    const Draws *draws = &search->draws;
    double peaks[RETRIED];
    double depths[RETRIED];
    for (int i = 0; i < RETRIED; i++) {
        const int first = draws->count - (RETRIED - i) * RETRIES;
        const size_t best = first + gsl_stats_max_index(draws->log_likelihood + first, 1, RETRIES);
        peaks[i] = fmax(draws->log_likelihood[best], -DBL_MAX);
        depths[i] = depth_at(search, &draws->positions[best]);
    }
    size_t places[PLACES];
    gsl_sort_largest_index(places, PLACES, peaks, 1, RETRIED);
    double total = 0;
    for (int cell = 0; cell < CELLS; cell++) {
        const double *edges = search->edge_depths + cell;
        search->weights[cell] = 0;
        for (const size_t *place = places; place < places + PLACES; place++) {
            const double offset = ((edges[0] + edges[1]) / 2 - depths[*place]) / PLACE_WIDTH;
            search->weights[cell] += exp(PLACE_POWER * (peaks[*place] - peaks[places[0]])) *
                                     fabs(edges[1] - edges[0]) / (1 + offset * offset);
        }
        total += search->weights[cell];
    }
    for (int cell = 0; cell < CELLS; cell++) {
        search->weights[cell] =
            (1 - REST_SHARE) * search->weights[cell] / total + REST_SHARE / CELLS;
    }
}

static void look(Search *search, const Target *target, double draw_count, Random random) {
    Focus *focus = &search->problem->focus;
    focus_set(focus, search->ranges, 0, CELLS, search->weights);
    Random own = random_branch(random, FOR_DRAWS);
    for (int i = 0; i < draw_count; i++) {
        Position position = {0};
        target->space.draw(target->space.context, &own, &position);
        add_if_allowed(search, &target->space, &position);
    }
    if (!prior_falls_short(search, random_branch(random, FOR_PRIOR))) {
        focus->is_set = false;
        return;
    }
    Sweep sweep = {.target = target,
                   .threads = search->problem->analysis->threads,
                   .random = random_branch(random, FOR_LIKELIHOOD),
                   .negligible = INFINITY};
    find_likelihoods(search, &sweep, 0);
    add_retries(search, &target->space, draw_count);
    find_likelihoods(search, &sweep, search->draws.count - RETRIED * RETRIES);
    weigh_by_best_places(search);
    focus_set(focus, search->ranges, PRIOR_SHARE, CELLS, search->weights);
}

bool search_masses(Problem *problem, int model, Random random, long *waveforms,
                   ChorusError *error) {
    *waveforms = 0;
    g_autofree Search *search = g_new0(Search, 1);
    search->problem = problem;
    search->ranges = coordinates_mass_ranges(&problem->coordinates);
    search->unit_depth = unit_depth(&problem->analysis->network);
    const double draw_count = search->ranges.count > 0 ? weigh_as_templates(search) : 0;
    if (!(draw_count > HARMLESS_SHORTFALL)) {
        return true;
    }
    if (draw_count > MOST_DRAWS) {
        return bad_input(error,
                         "the prior on the masses takes %.2g waveforms to search, and the limit is "
                         "%d: raise its lower end, or narrow it around the signal",
                         draw_count, MOST_DRAWS);
    }
    FastLikelihood *likelihood = fast_likelihood_create(problem, model, NULL, error);
    if (!likelihood) {
        return false;
    }
    const Target target = fast_likelihood_target(likelihood);
    search->draws.payload_size = target.payload_size;
    look(search, &target, draw_count, random);
    *waveforms = fast_likelihood_waveform_count(likelihood);
    draws_free(&search->draws);
    fast_likelihood_free(likelihood);
    return true;
}
