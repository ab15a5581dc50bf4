/* The Jensen-Shannon divergence between two sets of samples of one parameter. */
#pragma once

typedef struct {
    const double *values;
    int count;
    /* The most that repeated rows can explain of the ties among the values; see repetition_of(). */
    double repetition;
} Marginal;

typedef struct {
    double bits;
    double noise_bits; /* two sets from one distribution exceed it one time in twenty */
} Divergence;

/* `period` is zero for what is no angle. */
Divergence jensen_shannon(Marginal first, Marginal second, double period);

/* How many values equal a given one, on average over them all: 1 when all differ. */
double repetition_of(const double *values, int count);
