/* Where to draw the orbital phase and each detector's arrival time. Each detector is allowed its
 * own best amplitudes, which makes the detectors independent at a given phase. */
#pragma once

#include "base/random.h"
#include "likelihood/locate.h"

/* The loudest three detectors fix the sky position. A fourth only weighs the draws. */
enum { GUIDING_DETECTORS = 3, MAX_PHASES = 1024 };

/* What a table listens to: one detector, or all of them pointed at one direction and added. */
typedef struct {
    int count;
    struct {
        int detector;
        double delay_rows; /* after the first */
        float plus, cross; /* the antenna pattern */
    } parts[MAX_DETECTORS];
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
                      int guiding_count, const Beam *beams, bool one_phase, Random *random);
void arrivals_free(Arrivals *arrivals);

static inline double arrivals_phase(const Arrivals *arrivals, int index) {
    return arrivals->first_phase + 2 * M_PI * index / arrivals->phase_count;
}

/* These map a uniform number to an index, and divide the weight by its chance. */
int arrivals_draw_phase(const Arrivals *arrivals, double uniform, double *weight);
int arrivals_draw_cell(const Arrivals *arrivals, int rank, int phase, Span cells, double uniform,
                       double *weight);

/* The sum of conj(d) h over frequency for plus and for cross, at any place among filled rows. */
void arrivals_data_at(const Arrivals *arrivals, const Products *products, int detector, int phase,
                      double place, float complex data[POLARISATIONS]);
