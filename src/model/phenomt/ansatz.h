/* The formulas of IMRPhenomTHM (Estellés et al., arXiv:2012.11923, section II). Times are in units
 * of the total mass, from the peak of the (2,2) mode, and r h_lm / M = amplitude exp(-i phase). */
#pragma once

#include "base/elementary.h"
#include "model/time_domain/ringdown.h"

enum { PHENOMT_MODE_COUNT = 5, CHIRP_TERMS = 14, AMPLITUDE_TERMS = 11, MERGER_TERMS = 5 };

/* The amplitudes, and the higher modes' phases, change formula here. */
static const double PHENOMT_MERGER_START = -150;

/* With theta = (-eta t / 5)^(-1/8), the (2,2) mode's frequency is theta^3 / 4 times the sum of this
 * series and a logarithm: TaylorT3, and six fitted terms. */
typedef struct {
    double eta;
    double frequency[CHIRP_TERMS];
    double phase[CHIRP_TERMS]; /* of its integral, from theta^-5 on */
} Chirp;

static const double CHIRP_LOGARITHM = 107. / 280; /* times theta^6 ln theta */

/* Up to the peak, a mode's frequency is a quartic in x = asinh(damping t). */
typedef struct {
    double damping;
    double frequency[MERGER_TERMS];
    /* Its integral is t even(x) - cosh(x) odd(x) + offset. */
    double even[MERGER_TERMS], odd[MERGER_TERMS - 1], offset;
    double at_peak; /* the phase */
    RingingPhase ringing;
} LatePhase;

typedef struct {
    /* The inspiral's is v^2 times this series in v and a logarithm times v^6 ln v. */
    double real[AMPLITUDE_TERMS], imag[AMPLITUDE_TERMS], logarithm;
    /* The later formulas count time from the mode's own peak. */
    double peak_time, damping, merger[4];
    RingingAmplitude ringing;
} Amplitude;

typedef struct {
    int m;
    bool vanishes; /* as the odd modes of equal bodies do */
    Amplitude amplitude;
    /* Before the merger, the phase is m / 2 times that of (2,2), plus this. */
    double early_offset;
    double merger_start;
    LatePhase phase;
} ModeAnsatz;

typedef struct {
    Chirp chirp;
    double chirp_end;
    LatePhase dominant;
    int mode_count;
    ModeAnsatz modes[PHENOMT_MODE_COUNT];
} Ansatz;

static inline double chirp_theta(const Chirp *chirp, double t) {
    return sqrt(sqrt(sqrt(-5 / (chirp->eta * t))));
}

/* v, the cube root of the orbit's frequency. */
static inline double chirp_speed(const Chirp *chirp, double theta, double log_theta) {
    return theta / 2 *
           cube_root(polynomial(theta, CHIRP_TERMS, chirp->frequency) +
                     CHIRP_LOGARITHM * whole_power(theta, 6) * log_theta);
}

static inline double chirp_phase(const Chirp *chirp, double theta, double log_theta) {
    return 10 / chirp->eta *
           (polynomial(theta, CHIRP_TERMS, chirp->phase) / whole_power(theta, 5) +
            (chirp->frequency[5] + CHIRP_LOGARITHM * theta) * log_theta);
}

static inline double merger_cosh(const LatePhase *p, double t) {
    return sqrt(1 + whole_power(p->damping * t, 2));
}

static inline double merger_x(const LatePhase *p, double t) {
    return -log(merger_cosh(p, t) - p->damping * t);
}

static inline double merger_speed(const LatePhase *dominant, double x) {
    return cube_root(polynomial(x, MERGER_TERMS, dominant->frequency) / 2);
}

static inline double merger_phase(const LatePhase *p, double t, double x) {
    return t * polynomial(x, MERGER_TERMS, p->even) -
           merger_cosh(p, t) * polynomial(x, MERGER_TERMS - 1, p->odd) + p->offset;
}

/* c_0 + c_1 sech(damping t) + c_2 sech(2 damping t)^(1/7) + c_3 t^2 */
static inline double merger_amplitude(const Amplitude *a, double t) {
    const float distance = (float)fabs(a->damping * t);
    const float fall = bounded_exp(-distance);
    const float square = fall * fall;
    const float root = expf((logf(2 / (1 + square * square)) - 2 * distance) * (1.F / 7));
    return a->merger[0] + a->merger[1] * (2 * fall / (1 + square)) + a->merger[2] * root +
           a->merger[3] * t * t;
}

/* Up to the peak. */
static inline double ansatz_speed(const Ansatz *ansatz, double t) {
    if (t >= ansatz->chirp_end) {
        return merger_speed(&ansatz->dominant, merger_x(&ansatz->dominant, t));
    }
    const double theta = chirp_theta(&ansatz->chirp, t);
    return chirp_speed(&ansatz->chirp, theta, log(theta));
}

/* Fills the stretch's modes. */
void ansatz_sample(const Ansatz *ansatz, const Stretch *stretch);
