#include "sampler/sweep.h"

#include <glib.h>
#include <omp.h>
#include <string.h>

/* So many draws are kept at a time: with a slow model, a round is too much to lose. */
enum { DRAWS_AN_ENTRY = 1024 };

static void find_one(const Sweep *sweep, Draws *draws, int index) {
    const Target *target = sweep->target;
    const double negligible = sweep->negligible - draws->log_prior_ratio[index];
    if (!(draws->log_likelihood[index] < negligible)) {
        const Request request = {.position = &draws->positions[index],
                                 .thread = omp_get_thread_num(),
                                 .random = random_branch(sweep->random, index),
                                 .negligible = negligible,
                                 .payload = draws_payload(draws, index)};
        draws->log_likelihood[index] = target->log_likelihood(target->context, &request);
    }
}

static Random with_bytes(Random key, const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const char *)bytes + at, MIN(sizeof word, size - at));
        key = random_branch(key, word);
    }
    return key;
}

/* The key holds the positions, and the first draw's outcome as it is now. So nothing is recalled
 * after any change to a file, a library or the processor that bears on the likelihood. */
static void find_entry(const Sweep *sweep, Draws *draws, int first, int count) {
    const Store *store = &sweep->target->store;
    const size_t payload_size = draws->payload_size;
    double *values = draws->log_likelihood + first;
    void *payloads = draws_payload(draws, first);
    find_one(sweep, draws, first);
    Random key = random_branch(sweep->random, ~(uint64_t)sweep->serial);
    key = with_bytes(key, draws->positions + first, count * sizeof(Position));
    key = with_bytes(with_bytes(key, values, sizeof *values), payloads, payload_size);
    if (store->recall && store->recall(store->context, key.state, payloads, count * payload_size) &&
        store->recall(store->context, ~key.state, values, count * sizeof *values)) {
        return;
    }
#pragma omp parallel for num_threads(sweep->threads) schedule(dynamic, 2)
    for (int index = first + 1; index < first + count; index++) {
        find_one(sweep, draws, index);
    }
    if (store->keep) {
        store->keep(store->context, key.state, payloads, count * payload_size);
        store->keep(store->context, ~key.state, values, count * sizeof *values);
    }
}

void sweep_likelihoods(const Sweep *sweep, Draws *draws, int first) {
    for (; first < draws->count; first += DRAWS_AN_ENTRY) {
        find_entry(sweep, draws, first, MIN(DRAWS_AN_ENTRY, draws->count - first));
    }
}
