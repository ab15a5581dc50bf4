#include "analysis/search.h"

#include <float.h>
#include <glib.h>
#include <gsl/gsl_sort_double.h>
#include <gsl/gsl_statistics_double.h>

#include "analysis/bank.h"
#include "analysis/fast_likelihood.h"
#include "base/sort.h"
#include "sampler/sampler.h"
#include "sampler/sweep.h"

enum { MOST_DRAWS = 1000000, HARMLESS_SHORTFALL = 100, DRAWS_A_REPORT = 4096 };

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

enum { FOR_RANGES, FOR_PRIOR, FOR_BANK, FOR_LIKELIHOOD };

typedef struct {
    /* Its extrinsic parameters are all integrated, and its focus is even in the bank's draws. */
    Problem *problem;
    const Bank *bank;
    Space space;
    GArray *positions;
    Draws draws;
} Search;

typedef struct {
    double log_likelihood, winding;
    int index;
} Place;

static double winding_at(const Search *search, const Position *position) {
    const Parameters binary = focus_binary(&search->problem->focus, position);
    return bank_winding(search->bank, &binary);
}

static bool is_allowed(const Search *search, const Position *position) {
    return isfinite(search->space.log_density(search->space.context, position));
}

static bool draw_bank(Search *search, Random random, ChorusError *error) {
    for (long i = 0; i < (long)search->bank->tries; i++) {
        Position position = {0};
        search->space.draw(search->space.context, &random, &position);
        if (is_allowed(search, &position)) {
            g_array_append_val(search->positions, position);
        }
        if (search->positions->len > MOST_DRAWS) {
            return bad_input(error,
                             "the prior on the masses takes over %d waveforms to search: raise its "
                             "lowest chirp mass, or narrow it around the signal",
                             MOST_DRAWS);
        }
    }
    return true;
}

/* Whether, beyond some winding, the sampler's first round would have far fewer draws than the bank.
 */
static bool prior_falls_short(const Search *search, Random random) {
    double prior_windings[FIRST_ROUND];
    for (int i = 0; i < FIRST_ROUND; i++) {
        const Parameters binary = prior_draw(search->problem->analysis->prior, &random);
        prior_windings[i] = bank_winding(search->bank, &binary);
    }
    sort_numbers(prior_windings, FIRST_ROUND);
    const int count = (int)search->positions->len;
    g_autofree double *windings = g_new0(double, count + 1);
    for (int i = 0; i < count; i++) {
        windings[i] = winding_at(search, &g_array_index(search->positions, Position, i));
    }
    sort_numbers(windings, count);
    for (int longer = 1; longer + HARMLESS_SHORTFALL <= count; longer++) {
        if (longer > FIRST_ROUND ||
            windings[count - HARMLESS_SHORTFALL - longer] > prior_windings[FIRST_ROUND - longer]) {
            return true;
        }
    }
    return false;
}

/* Makes a draw of each position that is not yet one. */
static bool find_likelihoods(Search *search, Sweep *sweep, const char *name,
                             ChorusProgress progress, ChorusError *error) {
    Draws *draws = &search->draws;
    const int count = (int)search->positions->len;
    while (draws->count < count) {
        const int first = draws->count;
        draws_append(draws, &search->space, MIN(DRAWS_A_REPORT, count - first),
                     &g_array_index(search->positions, Position, first));
        sweep_likelihoods(sweep, draws, first);
        sweep->serial++;
        for (int i = first; i < draws->count; i++) {
            draws->log_likelihood[i] = fmax(draws->log_likelihood[i], -DBL_MAX);
        }
        g_autofree char *line = g_strdup_printf("%-16s searching the masses: %d of %d draws", name,
                                                draws->count, count);
        if (!progress_report(progress, line, error)) {
            return false;
        }
    }
    return true;
}

/* One that the prior rules out repeats its draw. */
static void add_retries(Search *search) {
    const Draws *draws = &search->draws;
    g_assert(draws->positions && draws->count >= RETRIED);
    size_t best[RETRIED];
    gsl_sort_largest_index(best, RETRIED, draws->log_likelihood, 1, draws->count);
    for (int i = 0; i < RETRIED * RETRIES; i++) {
        const Position *start = &draws->positions[best[i / RETRIES]];
        Position moved = *start;
        moved.at[search->problem->coordinates.mass_slots[0]] +=
            RETRY_REACH * (2 * (i % RETRIES + 0.5) / RETRIES - 1) *
            bank_share_a_radian(search->bank, winding_at(search, start));
        g_array_append_vals(search->positions, is_allowed(search, &moved) ? &moved : start, 1);
    }
}

/* Among the retries, best first, and none on top of a better one. Returns how many. */
static int best_places(const Search *search, Place places[PLACES]) {
    enum { CANDIDATES = RETRIED * RETRIES };
    const Draws *draws = &search->draws;
    const int first = draws->count - CANDIDATES;
    size_t order[CANDIDATES];
    gsl_sort_largest_index(order, CANDIDATES, draws->log_likelihood + first, 1, CANDIDATES);
    int count = 0;
    for (int i = 0; i < CANDIDATES && count < PLACES; i++) {
        const int index = first + (int)order[i];
        places[count] = (Place){draws->log_likelihood[index],
                                winding_at(search, &draws->positions[index]), index};
        bool is_new = true;
        for (int j = 0; j < count; j++) {
            is_new &= fabs(places[j].winding - places[count].winding) > PLACE_WIDTH;
        }
        count += is_new;
    }
    return count;
}

static void focus_on(const Bank *bank, int count, const Place *places, Focus *focus) {
    g_autofree double *weights = g_new0(double, BANK_CELLS);
    double total = 0;
    for (int cell = 0; cell < BANK_CELLS; cell++) {
        const double *edges = bank->edge_windings + cell;
        for (const Place *place = places; place < places + count; place++) {
            const double offset = ((edges[0] + edges[1]) / 2 - place->winding) / PLACE_WIDTH;
            weights[cell] += exp(PLACE_POWER * (place->log_likelihood - places->log_likelihood)) *
                             fabs(edges[1] - edges[0]) / (1 + offset * offset);
        }
        total += weights[cell];
    }
    for (int cell = 0; cell < BANK_CELLS; cell++) {
        weights[cell] = (1 - REST_SHARE) * weights[cell] / total + REST_SHARE / BANK_CELLS;
    }
    focus_set(focus, bank->ranges, PRIOR_SHARE, BANK_CELLS, weights);
}

static bool look(Search *search, Problem *problem, int model, Random random,
                 ChorusProgress progress, ChorusError *error) {
    FastLikelihood *likelihood = fast_likelihood_create(search->problem, model, NULL, error);
    if (!likelihood) {
        return false;
    }
    const Target target = fast_likelihood_target(likelihood);
    search->draws.payload_size = target.payload_size;
    /* Each integral is then rough, and over its best times alone, which is enough to rank by. */
    Sweep sweep = {.target = &target,
                   .threads = problem->analysis->threads,
                   .random = random,
                   .negligible = INFINITY};
    const char *name = problem->analysis->models[model].name;
    bool looked = find_likelihoods(search, &sweep, name, progress, error);
    if (looked) {
        add_retries(search);
        looked = find_likelihoods(search, &sweep, name, progress, error);
    }
    if (looked) {
        Place places[PLACES];
        focus_on(search->bank, best_places(search, places), places, &problem->focus);
        problem->sighting =
            (Sighting){.model = model,
                       .waveforms = fast_likelihood_waveform_count(likelihood),
                       .log_likelihood = places->log_likelihood,
                       .log_evidence = draws_log_posterior(&search->draws, places->index) -
                                       log(search->bank->tries)};
    }
    fast_likelihood_free(likelihood);
    return looked;
}

bool search_masses(Problem *problem, int model, Random random, ChorusProgress progress,
                   ChorusError *error) {
    if (problem->coordinates.mass_slots[0] < 0) {
        return true;
    }
    g_autofree Bank *bank = bank_create(&problem->analysis->network, &problem->coordinates,
                                        random_branch(random, FOR_RANGES));
    if (!(bank->tries > HARMLESS_SHORTFALL)) {
        return true;
    }
    Search search = {.problem = problem_for_search(problem),
                     .bank = bank,
                     .positions = g_array_new(false, false, sizeof(Position))};
    focus_set(&search.problem->focus, bank->ranges, 0, BANK_CELLS, bank->cell_draws);
    search.space = focus_space(&search.problem->focus);
    const bool done =
        draw_bank(&search, random_branch(random, FOR_BANK), error) &&
        (!prior_falls_short(&search, random_branch(random, FOR_PRIOR)) ||
         look(&search, problem, model, random_branch(random, FOR_LIKELIHOOD), progress, error));
    draws_free(&search.draws);
    g_array_unref(search.positions);
    problem_free(search.problem);
    return done;
}
