#include "sampler/rounds.h"

#include "sampler/weights.h"

int rounds_cold_count(const Rounds *rounds) {
    int count = 0;
    for (int i = 0; i < rounds->count; i++) {
        count += round_beta(&rounds->list[i]) == 1;
    }
    return count;
}

/* Adds the intensity of round `source` at the draws of `round`. */
static void add_intensity(Draws *draws, const Space *space, const Round *source, const Round *round,
                          int threads) {
#pragma omp parallel for num_threads(threads) schedule(dynamic, 2)
    for (int start = round->first; start < round->end; start += CHUNK) {
        double added[CHUNK];
        const int count = MIN(CHUNK, round->end - start);
        proposal_log_intensity(source->proposal, space, count, draws->positions + start,
                               draws->log_start + start, added);
        for (int n = 0; n < count; n++) {
            draws->log_intensity[start + n] = log_sum(draws->log_intensity[start + n], added[n]);
            if (source == round) {
                draws->log_own_intensity[start + n] = added[n];
            }
        }
    }
}

void rounds_add(Rounds *rounds, Proposal *proposal, const Space *space, int wanted, int threads,
                Random random) {
    Draws *draws = &rounds->draws;
    int count = 0;
    g_autofree Position *positions =
        proposal_draw(proposal, space, wanted, threads, random, &count);
    rounds->list = g_renew(Round, rounds->list, rounds->count + 1);
    Round *fresh = &rounds->list[rounds->count++];
    *fresh = (Round){proposal, draws->count, draws->count + count};
    draws_append(draws, space, count, positions);
    for (const Round *earlier = rounds->list; earlier < fresh; earlier++) {
        add_intensity(draws, space, earlier, fresh, threads);
        add_intensity(draws, space, fresh, earlier, threads);
    }
    add_intensity(draws, space, fresh, fresh, threads);
}

void rounds_free(Rounds *rounds) {
    for (int i = 0; i < rounds->count; i++) {
        g_aligned_free(rounds->list[i].proposal);
    }
    g_free(rounds->list);
    draws_free(&rounds->draws);
}
