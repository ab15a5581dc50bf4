#include "sampler/proposal.h"

#include <glib.h>
#include <math.h>
#include <string.h>

#include "sampler/weights.h"

static const double AIM_POWERS[AIMS] = {1, 0.5};
/* Shares of the draws while the temperature still falls, and at the end. */
static const double HOT_SHARE_WHILE_TEMPERING = 0.25;
static const double HOT_SHARE_AT_THE_END = 0.1;
static const double SCOUT_SHARE_WHILE_TEMPERING = 0.25;
static const double SCOUT_SHARE_AT_THE_END = 0.12;
/* The prior's share of the candidates. It reaches what the mixture has lost. */
static const double PRIOR_SHARE = 0.04;
/* This share of the draws is kept whatever the surrogate says. It reaches what that has missed. */
static const double UNSCREENED_SHARE = 0.03;
/* More candidates are tried until only this share of the importance lies where they are too few, */
static const double STARVED_SHARE = 0.025;
/* but no more than one over this for each draw. */
static const double LEAST_YIELD = 0.02;
enum { SURVEY_CHUNKS = 384, MIXTURE_PASSES = 2 };
/* The mixture is fitted to no fewer effective points than this, and this share of them are true
 * draws, in case the surrogate has overlooked some. */
static const double LEAST_EFFECTIVE_POINTS = 1500;
static const double SHARE_OF_TRUE_DRAWS = 0.15;

/* The candidates of one chunk that the prior allows. */
typedef struct {
    int count;
    Position positions[CHUNK];
    double log_start[CHUNK], log_density[CHUNK], guess[CHUNK];
} Chunk;

static void assess(const Proposal *proposal, const Space *space, Chunk *chunk) {
    if (!proposal->adapted) {
        memcpy(chunk->log_density, chunk->log_start, sizeof chunk->log_start);
        return;
    }
    mixture_log_density(&proposal->mixture, chunk->count, chunk->positions, chunk->log_density);
    surrogate_guess(&proposal->surrogate, space, chunk->count, chunk->positions, chunk->guess);
    for (int n = 0; n < chunk->count; n++) {
        chunk->log_density[n] = log_sum(log(1 - PRIOR_SHARE) + chunk->log_density[n],
                                        log(PRIOR_SHARE) + chunk->log_start[n]);
    }
}

static void draw_chunk(const Proposal *proposal, const Space *space, Random *random, Chunk *chunk) {
    chunk->count = 0;
    for (int n = 0; n < CHUNK; n++) {
        Position *position = &chunk->positions[chunk->count];
        *position = (Position){0};
        if (!proposal->adapted || random_uniform(random) < PRIOR_SHARE) {
            space->draw(space->context, random, position);
        } else if (!mixture_draw(&proposal->mixture, random, position)) {
            continue;
        }
        chunk->log_start[chunk->count] = space->log_density(space->context, position);
        chunk->count += isfinite(chunk->log_start[chunk->count]) != 0;
    }
    assess(proposal, space, chunk);
}

static double log_aim(const Chunk *chunk, int n, int aim) {
    return chunk->log_start[n] + AIM_POWERS[aim] * chunk->guess[n] - chunk->log_density[n];
}

static double log_importance(const Proposal *proposal, const Chunk *chunk, int n) {
    double sum = log_aim(chunk, n, 0) + proposal->aim_offsets[0];
    for (int aim = 1; aim < AIMS; aim++) {
        sum = log_sum(sum, log_aim(chunk, n, aim) + proposal->aim_offsets[aim]);
    }
    return sum;
}

static double chance_of_keeping(const Proposal *proposal, const Chunk *chunk, int n) {
    if (!proposal->adapted) {
        return 1;
    }
    const double excess = log_importance(proposal, chunk, n) - proposal->log_certain;
    return fmin(1, exp(CLAMP(excess, -40, 0)) + proposal->least_chance);
}

/* Candidates with their normalised importance, and room after them for true draws. */
typedef struct {
    int count;
    Position *positions;
    double *weights;
} Survey;

/* Draws candidates, and sets the aims' offsets so that each aim has its share of the importance. */
static Survey survey(Proposal *proposal, const Space *space, int spare, int threads,
                     Random random) {
    g_autofree Chunk *chunks = g_new(Chunk, SURVEY_CHUNKS);
#pragma omp parallel for num_threads(threads) schedule(dynamic, 8)
    for (int c = 0; c < SURVEY_CHUNKS; c++) {
        Random own = random_branch(random, c);
        draw_chunk(proposal, space, &own, &chunks[c]);
    }
    const int room = SURVEY_CHUNKS * CHUNK + spare;
    Survey made = {.positions = g_new(Position, room), .weights = g_new0(double, room)};
    g_autofree double *aimed = g_new(double, room);
    const double hot_share =
        proposal->surrogate.beta < 1 ? HOT_SHARE_WHILE_TEMPERING : HOT_SHARE_AT_THE_END;
    for (int aim = 0; aim < AIMS; aim++) {
        made.count = 0;
        for (const Chunk *chunk = chunks; chunk < chunks + SURVEY_CHUNKS; chunk++) {
            for (int n = 0; n < chunk->count; n++) {
                made.positions[made.count] = chunk->positions[n];
                aimed[made.count++] = proposal->adapted ? log_aim(chunk, n, aim) : 0;
            }
        }
        const double share = aim == 0 ? 1 - hot_share : hot_share;
        proposal->aim_offsets[aim] = log(share) - weights_normalise(made.count, aimed);
        for (int n = 0; n < made.count; n++) {
            made.weights[n] += share * aimed[n];
        }
    }
    return made;
}

static void survey_free(Survey *made) {
    g_free(made->positions);
    g_free(made->weights);
}

static void set_screen(Proposal *proposal, const Survey *made) {
    const double candidates = SURVEY_CHUNKS * CHUNK;
    double certain = 1 / candidates;
    for (;; certain *= 1.2) {
        double served = 0;
        for (int n = 0; n < made->count; n++) {
            served += MIN(made->weights[n], certain);
        }
        proposal->yield = served / (certain * candidates);
        if (served > 1 - STARVED_SHARE || proposal->yield < LEAST_YIELD) {
            break;
        }
    }
    proposal->log_certain = log(certain);
    proposal->least_chance = UNSCREENED_SHARE * proposal->yield * candidates / MAX(made->count, 1);
    proposal->yield *= 1 + UNSCREENED_SHARE;
}

void proposal_start(Proposal *proposal, const Space *space, int threads, Random random) {
    memset(proposal, 0, sizeof *proposal);
    surrogate_start(&proposal->surrogate, &random);
    Survey made = survey(proposal, space, 0, threads, random);
    proposal->yield = (made.count + 1.0) / (SURVEY_CHUNKS * CHUNK);
    survey_free(&made);
}

static void refit_mixture(Proposal *proposal, const Space *space, const Lesson *lesson,
                          Random random) {
    const Draws *draws = lesson->draws;
    Survey made = survey(proposal, space, draws->count, lesson->threads, random);
    weights_flatten(made.count, made.weights, MIN(LEAST_EFFECTIVE_POINTS, made.count / 2.0));
    for (int n = 0; n < made.count; n++) {
        made.weights[n] *= 1 - SHARE_OF_TRUE_DRAWS;
    }
    for (int n = 0; n < draws->count; n++) {
        made.positions[made.count] = draws->positions[n];
        made.weights[made.count++] = SHARE_OF_TRUE_DRAWS * lesson->weights[n];
    }
    mixture_fit(&proposal->mixture, space, made.count, made.positions, made.weights,
                lesson->threads, &random);
    survey_free(&made);
}

void proposal_adapt(Proposal *proposal, const Space *space, const Lesson *lesson, Random random) {
    const Draws *draws = lesson->draws;
    surrogate_learn(&proposal->surrogate, space, lesson, random_branch(random, MIXTURE_PASSES + 1));
    if (!proposal->adapted) {
        mixture_fit(&proposal->mixture, space, draws->count, draws->positions, lesson->weights,
                    lesson->threads, &random);
        proposal->adapted = true;
    }
    for (int pass = 0; pass < MIXTURE_PASSES; pass++) {
        refit_mixture(proposal, space, lesson, random_branch(random, pass));
    }
    Survey made =
        survey(proposal, space, 0, lesson->threads, random_branch(random, MIXTURE_PASSES));
    set_screen(proposal, &made);
    survey_free(&made);
    scouts_fit(&proposal->scouts, space, lesson, &random);
}

Position *proposal_draw(Proposal *proposal, const Space *space, int wanted, int threads,
                        Random random, int *count) {
    GArray *all = g_array_new(false, false, sizeof(Position));
    if (proposal->adapted) {
        const double share =
            proposal->surrogate.beta < 1 ? SCOUT_SHARE_WHILE_TEMPERING : SCOUT_SHARE_AT_THE_END;
        Random own = random_branch(random, UINT64_MAX);
        scouts_draw(&proposal->scouts, space, (int)(share * wanted), &own, all);
        wanted -= (int)(share * wanted);
    }
    const int chunk_count = (int)ceil(wanted / fmax(proposal->yield, 1e-4) / CHUNK);
    proposal->candidate_count = (long)chunk_count * CHUNK;
    g_autofree Position **kept = g_new(Position *, chunk_count);
    g_autofree int *kept_counts = g_new0(int, chunk_count);
#pragma omp parallel for num_threads(threads) schedule(dynamic, 8)
    for (int c = 0; c < chunk_count; c++) {
        Random own = random_branch(random, c);
        Chunk chunk;
        draw_chunk(proposal, space, &own, &chunk);
        for (int n = 0; n < chunk.count; n++) {
            if (random_uniform(&own) < chance_of_keeping(proposal, &chunk, n)) {
                chunk.positions[kept_counts[c]++] = chunk.positions[n];
            }
        }
        kept[c] = g_memdup2(chunk.positions, kept_counts[c] * sizeof(Position));
    }
    for (int c = 0; c < chunk_count; c++) {
        g_array_append_vals(all, kept[c], kept_counts[c]);
        g_free(kept[c]);
    }
    *count = (int)all->len;
    return (Position *)g_array_free(all, false);
}

void proposal_log_intensity(const Proposal *proposal, const Space *space, int count,
                            const Position *positions, const double *log_start,
                            double *log_intensity) {
    Chunk chunk = {.count = count};
    memcpy(chunk.positions, positions, count * sizeof *positions);
    memcpy(chunk.log_start, log_start, count * sizeof *log_start);
    assess(proposal, space, &chunk);
    for (int n = 0; n < count; n++) {
        log_intensity[n] = chunk.log_density[n] + log((double)proposal->candidate_count *
                                                      chance_of_keeping(proposal, &chunk, n));
    }
    if (proposal->adapted) {
        double scouted[CHUNK];
        mixture_log_density(&proposal->scouts.mixture, count, positions, scouted);
        for (int n = 0; n < count; n++) {
            log_intensity[n] = log_sum(log_intensity[n], scouted[n] + log(proposal->scouts.tries));
        }
    }
}
