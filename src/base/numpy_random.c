/* NumPy seeds O'Neill's PCG64 (XSL RR 128/64) through her seed_seq_fe hash, and draws normal
 * values with the ziggurat of Marsaglia and Tsang (2000). The constants are NumPy's. */
#include "base/numpy_random.h"

#include <math.h>
#include <stdbool.h>

typedef unsigned __int128 Wide;

enum { POOL = 4 };
static const double TAIL_START = 3.6541528853610088;

typedef struct {
    uint32_t key, multiplier;
} Hash;

static uint32_t fold(uint32_t word) {
    return word ^ (word >> 16U);
}

static uint32_t hashed(Hash *hash, uint32_t word) {
    word ^= hash->key;
    hash->key *= hash->multiplier;
    return fold(word * hash->key);
}

static void spread_seed(uint64_t seed, uint64_t words[POOL]) {
    uint32_t pool[POOL] = {(uint32_t)seed, (uint32_t)(seed >> 32U)};
    Hash inward = {0x43b0d7e5, 0x931e8875};
    for (int i = 0; i < POOL; i++) {
        pool[i] = hashed(&inward, pool[i]);
    }
    for (int from = 0; from < POOL; from++) {
        for (int to = 0; to < POOL; to++) {
            if (from != to) {
                pool[to] = fold(0xca01f9dd * pool[to] - 0x4973f715 * hashed(&inward, pool[from]));
            }
        }
    }
    Hash outward = {0x8b51f9dd, 0x58f38ded};
    for (int i = 0; i < POOL; i++) {
        words[i] = hashed(&outward, pool[2 * i % POOL]);
        words[i] |= (uint64_t)hashed(&outward, pool[(2 * i + 1) % POOL]) << 32U;
    }
}

static Wide wide(uint64_t high, uint64_t low) {
    return (Wide)high << 64U | low;
}

static uint64_t next_bits(NumpyRandom *random) {
    random->state =
        random->state * wide(0x2360ed051fc65da4, 0x4385df649fccf645) + random->increment;
    const uint64_t bits = (uint64_t)(random->state >> 64U) ^ (uint64_t)random->state;
    return (uint64_t)(wide(bits, bits) >> (unsigned)(random->state >> 122U));
}

static double next_uniform(NumpyRandom *random) {
    return (double)(next_bits(random) >> 11U) * 0x1p-53;
}

static double bell(double x) {
    return exp(-x * x / 2);
}

NumpyRandom numpy_random(uint64_t seed) {
    uint64_t words[POOL];
    spread_seed(seed, words);
    NumpyRandom random = {.increment = wide(words[2], words[3]) << 1U | 1U};
    random.state = random.increment + wide(words[0], words[1]);
    next_bits(&random);

    const double area = TAIL_START * bell(TAIL_START) + sqrt(M_PI_2) * erfc(TAIL_START / M_SQRT2);
    double *edge = random.edge;
    edge[0] = area / bell(TAIL_START);
    edge[ZIGGURAT_LAYERS - 1] = TAIL_START;
    for (int i = ZIGGURAT_LAYERS - 1; i > 1; i--) {
        edge[i - 1] = sqrt(-2 * log(area / edge[i] + bell(edge[i])));
    }
    return random;
}

static double draw_tail(NumpyRandom *random) {
    for (;;) {
        const double excess = -log1p(-next_uniform(random)) / TAIL_START;
        if (-2 * log1p(-next_uniform(random)) > excess * excess) {
            return TAIL_START + excess;
        }
    }
}

static bool is_under_bell(NumpyRandom *random, unsigned layer, double x) {
    const double inner = layer == 1 ? 0 : random->edge[layer - 1];
    if (x < inner) {
        return true;
    }
    const double bottom = bell(random->edge[layer]);
    return bottom + (bell(inner) - bottom) * next_uniform(random) < bell(x);
}

double numpy_normal(NumpyRandom *random) {
    for (;;) {
        /* From the lowest bit: 8 choose the layer, 1 the sign, and 52 the place in the layer. */
        const uint64_t bits = next_bits(random);
        const unsigned layer = bits % ZIGGURAT_LAYERS;
        const double x = (double)(bits << 3U >> 12U) * 0x1p-52 * random->edge[layer];
        if (layer == 0 && x >= TAIL_START) {
            return bits & 1U << 17U ? -draw_tail(random) : draw_tail(random);
        }
        if (layer == 0 || is_under_bell(random, layer, x)) {
            return bits & 1U << 8U ? -x : x;
        }
    }
}
