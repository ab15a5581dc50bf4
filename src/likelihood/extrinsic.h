/* The likelihood of a binary, integrated over its phase, time, sky position, polarisation and
 * distance by quasi-Monte Carlo. The estimate is unbiased, so importance weights stay exact in
 * spite of its noise. */
#pragma once

#include "likelihood/extrinsic_prior.h"
#include "likelihood/plain.h"
#include "likelihood/products.h"

/* The effort is counted in batches of LANES draws. */
enum { LEAST_EFFORT = 8, MOST_EFFORT = 4096 };

typedef struct {
    double log_likelihood;
    /* The estimate's relative variance, times the effort. */
    double variance_at_unit_effort;
} Marginal;

/* A draw from the integrand. */
typedef struct {
    double geocent_time;
    float phase, psi, ra, dec, luminosity_distance;
    float complex data_signal[MAX_DETECTORS];
    float signal_signal[MAX_DETECTORS];
    float filler; /* in place of padding, since a checkpoint's keys hash every byte */
} Pick;

/* A workspace for one thread. It borrows both arguments. */
typedef struct Extrinsic Extrinsic;
Extrinsic *extrinsic_create(const Network *network, const ExtrinsicPrior *prior);
void extrinsic_free(Extrinsic *extrinsic);

/* Starts on a binary, whose harmonics are on the compression's nodes, at the binary's own phase if
 * that is given and at zero if not. Below a `negligible` ln L, estimates may fall short. False when
 * they are empty or not finite. */
bool extrinsic_start(Extrinsic *extrinsic, const Compression *compression, Signal signal,
                     const Parameters *binary, double negligible, Random *random);

/* Roughly, milliseconds for each unit of effort. */
double extrinsic_batch_cost(const Extrinsic *extrinsic);

/* Each call gives a fresh estimate. */
Marginal extrinsic_integrate(Extrinsic *extrinsic, int effort, Random *random);

/* Draws from the last estimate, which was above zero. */
void extrinsic_pick(Extrinsic *extrinsic, Random *random, int count, Pick *picks);

/* Completes the binary with a pick. */
void pick_apply(const Pick *pick, const ExtrinsicPrior *prior, Random *random,
                Parameters *parameters, Overlaps *overlaps);
