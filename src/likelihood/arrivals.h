/* Where to draw the orbital phase and each detector's arrival time. Each detector is allowed its
 * own best amplitudes, which makes the detectors independent at a given phase. */
#pragma once

#include "base/random.h"
#include "likelihood/geometry.h"
#include "likelihood/locate.h"

/* The loudest three detectors fix the sky position. A fourth only weighs the draws. */
enum { GUIDING_DETECTORS = 3, MAX_PHASES = 1024 };

typedef struct {
    int detector;
    double delay_rows; /* after the first */
    Pattern pattern;
} BeamPart;

/* What a table listens to: one detector, or all of them pointed at one direction and added. Its
 * polarisations are the coefficients of cos 2psi and -sin 2psi, which for a pattern of (1, 0) are
 * plus and cross. */
typedef struct {
    int count;
    BeamPart parts[MAX_DETECTORS];
} Beam;

/* A beam at evenly spaced places, counted in rows, and at each phase. */
typedef struct {
    double first_place, step;
    int cell_count;
    float *data;       /* (d|h), by [cell][polarisation][phase] */
    float *cumulative; /* the chance of the cells before, unnormalised, by [cell + 1][phase] */
    float *rows;
    size_t data_capacity, cumulative_capacity, rows_capacity;
} ArrivalTable;

typedef struct {
    int phase_count, phase_stride;
    double first_phase;
    float *phasors; /* exp(-i order phase), by [harmonic][real, imaginary][phase] */
    float forms[MAX_DETECTORS][FORM_TERMS][MAX_PHASES];
    float phase_cumulative[MAX_PHASES + 1];
    ArrivalTable tables[GUIDING_DETECTORS]; /* loudest first */
} Arrivals;

/* With a beam for each of the loudest detectors, which is its first part.
 * Both grids are shifted at random, which makes sums over them unbiased. With `one_phase` the
 * only phase is the harmonics' own. Zero the struct before its first use. */
void arrivals_prepare(Arrivals *arrivals, const Products *products, const Location *location,
                      int beam_count, const Beam *beams, bool one_phase, Random *random);
void arrivals_free(Arrivals *arrivals);

static inline double arrivals_phase(const Arrivals *arrivals, int index) {
    return arrivals->first_phase + 2 * M_PI * index / arrivals->phase_count;
}

/* LANES draws, each of an index from `first` to before `end`. */
typedef struct {
    int first[LANES], end[LANES];
    double uniform[LANES], weight[LANES];
} IndexDraws;

/* These map each uniform number to an index, and divide its weight by its chance. */
void arrivals_draw_phases(const Arrivals *arrivals, IndexDraws *draws, int *phases);
void arrivals_draw_cells(const Arrivals *arrivals, int rank, const int *phases, IndexDraws *draws,
                         int *cells);

/* The sum of conj(d) h over frequency, from a row of the products. */
static inline float complex arrivals_at_phase(const Arrivals *arrivals, const Products *products,
                                              const float *row, long polarisation, int phase) {
    const long count = products->harmonics->count;
    const long stride = arrivals->phase_stride;
    const float *values = row + 2 * count * polarisation;
    const float *phasors = arrivals->phasors + phase;
    float complex sum = 0;
    for (long i = 0; i < 2 * count; i += 2) {
        sum += complex_of(phasors[i * stride], -phasors[(i + 1) * stride]) *
               complex_of(values[i], values[i + 1]);
    }
    return sum;
}
