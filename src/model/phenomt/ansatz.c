/* Each formula is a loop over whole vectors. It may run past its own times, where the next formula
 * writes over it, so it holds the time at its end. */
#include "model/phenomt/ansatz.h"

#include <glib.h>
#include <string.h>

enum { BLOCK = 256, ROOM = BLOCK + LANES };

/* Part of a stretch. */
typedef struct {
    Stretch times; /* with no arrays */
    /* Of the (2,2) mode, as far as any mode's inspiral reads them. */
    double speed[ROOM], log_speed[ROOM], dominant_phase[ROOM];
    /* Of the mode in hand. */
    double real[ROOM], imag[ROOM], phase[ROOM];
} Block;

typedef struct {
    int first, end;
} Span;

static inline Span span_between(const Block *block, double start, double end) {
    const int first = stretch_count_before(&block->times, start);
    const int count = stretch_count_before(&block->times, end) - first;
    return (Span){first, first + padded_to_lanes(MAX(count, 0))};
}

static inline double time_until(const Block *block, int k, double end) {
    const double time = stretch_time(&block->times, k);
    return MIN(time, end);
}

static inline void fill_orbit(const Ansatz *ansatz, Block *block) {
    Span span = span_between(block, -INFINITY, ansatz->chirp_end);
#pragma omp simd
    for (int k = span.first; k < span.end; k++) {
        const double theta = chirp_theta(&ansatz->chirp, time_until(block, k, ansatz->chirp_end));
        const double log_theta = log(theta);
        block->speed[k] = chirp_speed(&ansatz->chirp, theta, log_theta);
        block->log_speed[k] = logf((float)block->speed[k]);
        block->dominant_phase[k] = chirp_phase(&ansatz->chirp, theta, log_theta);
    }
    span = span_between(block, ansatz->chirp_end, PHENOMT_MERGER_START);
#pragma omp simd
    for (int k = span.first; k < span.end; k++) {
        const double time = time_until(block, k, PHENOMT_MERGER_START);
        const double x = merger_x(&ansatz->dominant, time);
        block->speed[k] = merger_speed(&ansatz->dominant, x);
        block->log_speed[k] = logf((float)block->speed[k]);
        block->dominant_phase[k] = merger_phase(&ansatz->dominant, time, x);
    }
}

static inline void fill_amplitude(const Amplitude *a, Block *block) {
    Span span = span_between(block, -INFINITY, PHENOMT_MERGER_START);
#pragma omp simd
    for (int k = span.first; k < span.end; k++) {
        const double v = block->speed[k];
        block->real[k] = v * v *
                         (polynomial(v, AMPLITUDE_TERMS, a->real) +
                          a->logarithm * whole_power(v, 6) * block->log_speed[k]);
        block->imag[k] = v * v * polynomial(v, AMPLITUDE_TERMS, a->imag);
    }
    span = span_between(block, PHENOMT_MERGER_START, a->peak_time);
#pragma omp simd
    for (int k = span.first; k < span.end; k++) {
        block->real[k] = merger_amplitude(a, stretch_time(&block->times, k) - a->peak_time);
        block->imag[k] = 0;
    }
    span = span_between(block, fmax(PHENOMT_MERGER_START, a->peak_time), INFINITY);
#pragma omp simd
    for (int k = span.first; k < span.end; k++) {
        block->real[k] =
            ringing_amplitude(a->ringing, stretch_time(&block->times, k) - a->peak_time);
        block->imag[k] = 0;
    }
}

static inline void fill_phase(const ModeAnsatz *mode, Block *block) {
    const LatePhase *late = &mode->phase;
    Span span = span_between(block, -INFINITY, mode->merger_start);
#pragma omp simd
    for (int k = span.first; k < span.end; k++) {
        block->phase[k] = mode->m / 2. * block->dominant_phase[k] + mode->early_offset;
    }
    span = span_between(block, mode->merger_start, 0);
#pragma omp simd
    for (int k = span.first; k < span.end; k++) {
        const double time = time_until(block, k, 0);
        block->phase[k] = merger_phase(late, time, merger_x(late, time));
    }
    span = span_between(block, 0, INFINITY);
#pragma omp simd
    for (int k = span.first; k < span.end; k++) {
        block->phase[k] =
            late->at_peak + ringing_phase(late->ringing, stretch_time(&block->times, k));
    }
}

static inline void fill_mode(const ModeAnsatz *mode, Block *block, float *real, float *imag) {
    const int count = block->times.count;
    if (mode->vanishes) {
        memset(real, 0, count * sizeof *real);
        memset(imag, 0, count * sizeof *imag);
        return;
    }
    fill_amplitude(&mode->amplitude, block);
    fill_phase(mode, block);
    const bool takes_modulus = mode->m == 2; /* its phase holds the amplitude's argument already */
#pragma omp simd
    for (int k = 0; k < count; k++) {
        float sine;
        float cosine;
        sincos_turns(block->phase[k] * (-1 / (2 * M_PI)), &sine, &cosine);
        const float x = (float)block->real[k];
        const float y = (float)block->imag[k];
        const float along = takes_modulus ? sqrtf(x * x + y * y) : x;
        const float across = takes_modulus ? 0 : y;
        real[k] = along * cosine - across * sine;
        imag[k] = along * sine + across * cosine;
    }
}

VECTORISED void ansatz_sample(const Ansatz *ansatz, const Stretch *stretch) {
    Block block = {0};
    for (int first = 0; first < stretch->count; first += BLOCK) {
        block.times = (Stretch){.count = MIN(BLOCK, stretch->count - first),
                                .first_time = stretch_time(stretch, first),
                                .step = stretch->step};
        fill_orbit(ansatz, &block);
        for (int i = 0; i < ansatz->mode_count; i++) {
            fill_mode(&ansatz->modes[i], &block, stretch->real[i] + first,
                      stretch->imag[i] + first);
        }
    }
}
