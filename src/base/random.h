/* Random streams keyed by what they are for, so that no draw depends on a thread. */
#pragma once

#include <stdint.h>

/* SplitMix64 (Steele, Lea and Flood 2014). A stream is a value: copy it to replay it. */
typedef struct {
    uint64_t state;
} Random;

/* An independent stream for `key`. The parent does not advance. */
Random random_branch(Random parent, uint64_t key);

uint64_t random_bits(Random *random);

/* Uniform on the open interval (0, 1). */
double random_uniform(Random *random);

/* Uniform on 0 ... count - 1. */
int random_index(Random *random, int count);

double random_normal(Random *random);

/* LANES of them at once, none beyond 6.6. */
void random_normals(Random *random, float *normals);
