#include "model/phenomx/curve.h"

#include <glib.h>

#include "base/elementary.h"

void curve_turn(Curve *curve, double constant, double slope) {
    curve->inspiral_phase.plain[5] += constant;
    curve->inspiral_phase.plain[8] += slope;
    curve->merger_phase.constant += constant;
    curve->merger_phase.linear += slope;
    curve->ringdown_phase.constant += constant;
    curve->ringdown_phase.linear += slope;
}

/* The first index from `first` on whose frequency is not below `end`. */
static inline int index_of(const Abscissae *at, int first, double end) {
    if (at->frequency[at->count - 1] < end) {
        return at->count;
    }
    for (int left = at->count - first; left > 1; left -= left / 2) {
        first += at->frequency[first + left / 2 - 1] < end ? left / 2 : 0;
    }
    return first;
}

/* Each of these four fills its piece from `first` on, and returns where the next one starts. */

static inline int fill_inspiral_amplitude(const InspiralAmplitude *a, double least,
                                          const Abscissae *at, int first, double *values) {
    const int end = index_of(at, first, a->end);
    const int padded_end = first + padded_to_lanes(end - first);
#pragma omp simd
    for (int k = first; k < padded_end; k++) {
        const double u = at->root[k];
        const double real = polynomial(u, SERIES_TERMS, a->real);
        const double imag = polynomial(u, SERIES_TERMS, a->imag);
        const double chirp = polynomial(u, CHIRP_TERMS, a->chirp) +
                             a->chirp_logarithm * whole_power(at->frequency[k], 2) * at->log[k];
        const double value =
            sqrt((real * real + imag * imag) / chirp) + polynomial(u, FITTED_TERMS, a->fitted);
        values[k] = value < least ? least : value;
    }
    return end;
}

static inline int fill_late_amplitude(const LateAmplitude *a, double least, const Abscissae *at,
                                      int first, double *values) {
    const int end = index_of(at, first, a->end);
    const int padded_end = first + padded_to_lanes(end - first);
#pragma omp simd
    for (int k = first; k < padded_end; k++) {
        const double x = at->frequency[k] - a->centre;
        const double value = bounded_exp((float)(a->power * at->log[k] - a->decay * x)) *
                             polynomial(x, RATIO_TERMS, a->above) /
                             polynomial(x, RATIO_TERMS, a->below);
        values[k] = value < least ? least : value;
    }
    return end;
}

static inline int fill_inspiral_phase(const InspiralPhase *p, const Abscissae *at, int first,
                                      double *values) {
    const int end = index_of(at, first, p->end);
    const int padded_end = first + padded_to_lanes(end - first);
#pragma omp simd
    for (int k = first; k < padded_end; k++) {
        const double u = at->root[k];
        values[k] = whole_power(at->inverse_root[k], 5) *
                    (polynomial(u, PHASE_TERMS, p->plain) +
                     polynomial(u, PHASE_TERMS, p->logarithmic) * at->log[k]);
    }
    return end;
}

static inline int fill_late_phase(const LatePhase *p, const Abscissae *at, int first,
                                  double *values) {
    const int end = index_of(at, first, p->end);
    const int padded_end = first + padded_to_lanes(end - first);
#pragma omp simd
    for (int k = first; k < padded_end; k++) {
        const double f = at->frequency[k];
        const double inverse = whole_power(at->inverse_root[k], 3);
        values[k] = p->constant + p->linear * f + p->two_thirds * whole_power(at->root[k], 2) +
                    p->logarithm * at->log[k] + inverse * polynomial(inverse, 3, p->inverse) +
                    p->lorentzian * arc_tangent(f - p->centre, p->width);
    }
    return end;
}

/* Where the amplitude's pieces end, and the phase's. */
typedef struct {
    int amplitude, phase;
} Ends;

VECTORISED static Ends sample_from(const Curve *curve, const Abscissae *at, int first,
                                   Ordinates *values) {
    const double least = curve->least_amplitude;
    Ends ends = {
        fill_inspiral_amplitude(&curve->inspiral_amplitude, least, at, first, values->amplitude),
        fill_inspiral_phase(&curve->inspiral_phase, at, first, values->phase)};
    for (int i = 0; i < curve->piece_count; i++) {
        ends.amplitude = fill_late_amplitude(&curve->amplitudes[i], least, at, ends.amplitude,
                                             values->amplitude);
    }
    ends.phase = fill_late_phase(&curve->merger_phase, at, ends.phase, values->phase);
    ends.phase = fill_late_phase(&curve->ringdown_phase, at, ends.phase, values->phase);
    return ends;
}

void curve_sample(const Curve *curve, const Abscissae *at, Ordinates *values) {
    sample_from(curve, at, 0, values);
}

VECTORISED static void mix(const Ordinates parts[2], Ends from, int count, Ordinates *values) {
    const int first = MIN(from.amplitude, from.phase);
    const int padded_end = first + padded_to_lanes(count - first);
#pragma omp simd
    for (int k = first; k < padded_end; k++) {
        float sine;
        float cosine;
        sincos_turns((parts[1].phase[k] - parts[0].phase[k]) * (1 / (2 * M_PI)), &sine, &cosine);
        const double real = parts[0].amplitude[k] + parts[1].amplitude[k] * cosine;
        const double imag = parts[1].amplitude[k] * sine;
        values->amplitude[k] =
            k < from.amplitude ? values->amplitude[k] : sqrt(real * real + imag * imag);
        values->phase[k] =
            k < from.phase ? values->phase[k] : parts[0].phase[k] + arc_tangent(imag, real);
    }
}

void curve_sample_mixed(const Curve *curve, const Curve parts[2], const Abscissae *at,
                        Ordinates *values) {
    const Ends ends = sample_from(curve, at, 0, values);
    Ordinates sampled[2];
    for (int i = 0; i < 2; i++) {
        sample_from(&parts[i], at, MIN(ends.amplitude, ends.phase), &sampled[i]);
    }
    mix(sampled, ends, at->count, values);
}
