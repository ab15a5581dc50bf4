/* The formulas of IMRPhenomXAS and IMRPhenomXHM (Pratten et al., arXiv:2001.11412; Garcia-Quiros et
 * al., arXiv:2001.10914), each in the one form that covers all modes and both releases. f is the
 * frequency, and u its cube root. A piece holds from the end of those before it, up to its own. */
#pragma once

#include "base/vector.h"

enum { SERIES_TERMS = 7, CHIRP_TERMS = 8, FITTED_TERMS = 10, PHASE_TERMS = 13, RATIO_TERMS = 8 };
enum { MAX_PIECES = 4 };

/* |real + i imag| / sqrt(chirp + chirp_logarithm u^6 ln f) + fitted, all polynomials in u. */
typedef struct {
    double end;
    double real[SERIES_TERMS], imag[SERIES_TERMS], chirp[CHIRP_TERMS], chirp_logarithm;
    double fitted[FITTED_TERMS];
} InspiralAmplitude;

/* f^power exp(-decay x) above / below, which are polynomials in x = f - centre. */
typedef struct {
    double end;
    double centre, power, decay;
    double above[RATIO_TERMS], below[RATIO_TERMS];
} LateAmplitude;

/* u^-5 (plain + logarithmic ln f), which are polynomials in u. */
typedef struct {
    double end;
    double plain[PHASE_TERMS], logarithmic[PHASE_TERMS];
} InspiralPhase;

/* The sum of these times 1, f, u^2, ln f; 1 / f and its square and cube; and
 * atan((f - centre) / width). */
typedef struct {
    double end;
    double constant, linear, two_thirds, logarithm, inverse[3];
    double lorentzian, centre, width;
} LatePhase;

/* amplitude u^-3.5 exp(i phase) */
typedef struct {
    InspiralAmplitude inspiral_amplitude;
    int piece_count;
    LateAmplitude amplitudes[MAX_PIECES];
    double least_amplitude;
    InspiralPhase inspiral_phase;
    LatePhase merger_phase, ringdown_phase;
} Curve;

/* Adds constant + slope f to the phase. */
void curve_turn(Curve *curve, double constant, double slope);

/* Frequencies are taken in blocks that fit the fastest cache. A piece's loop runs over whole
 * vectors, past its end, where the next piece writes over it: hence the spare room. */
enum { BLOCK = 256, BLOCK_ROOM = BLOCK + LANES };

typedef struct {
    int count; /* a multiple of LANES. They increase, and a further vector repeats the last */
    double frequency[BLOCK_ROOM], root[BLOCK_ROOM], inverse_root[BLOCK_ROOM], log[BLOCK_ROOM];
} Abscissae;

typedef struct {
    double amplitude[BLOCK_ROOM], phase[BLOCK_ROOM];
} Ordinates;

/* As far as its pieces go. */
void curve_sample(const Curve *curve, const Abscissae *at, Ordinates *values);

/* The same, but from the ends of its amplitude and of its phase on, those of the sum of two others.
 */
void curve_sample_mixed(const Curve *curve, const Curve parts[2], const Abscissae *at,
                        Ordinates *values);
