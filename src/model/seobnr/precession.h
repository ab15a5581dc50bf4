/* The spins and the co-precessing frame, as functions of the orbital frequency. The model finds
 * them from post-Newtonian equations before it evolves the orbit, which then looks them up. */
#pragma once

#include "base/ode.h"
#include "base/quaternion.h"
#include "base/spline.h"
#include "model/seobnr/potentials.h"
#include "model/seobnr/precession_series.h"

/* A binary as the model takes it. Frequencies are the orbit's, and angular. */
typedef struct {
    Masses masses;
    /* At the reference frequency the orbit's phase is zero, `frame` carries the source frame onto
     * the co-precessing one, and the dimensionless spins are given in the latter. */
    Vector3 chi[2];
    Quaternion frame;
    double start_frequency, reference_frequency;
} Source;

/* The columns of `spins`: what varies in a Spins. */
enum { NORMAL_1, NORMAL_2, MOMENTUM_1, MOMENTUM_2, SPIN_PRODUCT, SPIN_COLUMNS };

/* The columns of `frame`: the quaternion that carries the source frame onto the
 * co-precessing one, and the total angular momentum in the latter. */
enum { FRAME_W, FRAME_X, FRAME_Y, FRAME_Z, TOTAL_X, TOTAL_Y, TOTAL_Z, FRAME_COLUMNS };

typedef struct {
    Masses masses;
    double square[2]; /* chi_i . chi_i */
    Spline spins, frame;
    double lowest_frequency, last_frequency; /* where the equations begin and end */
    double swept_angle; /* the length of the curve that the normal to the orbit draws */
    SeriesSet rates, momentum;
    OdePath path;
} Precession;

void eob_precession_create(Precession *precession);
void eob_precession_free(Precession *precession);

/* From the reference frequency, down past the starting one and up as far as the equations go. */
bool eob_precess(Precession *precession, const Source *source);

/* Element `index` of columns that were sampled from `spins`. */
static inline Spins spins_in(const Precession *precession, const double *columns, int stride,
                             int index) {
    const double *at = columns + index;
    return (Spins){{at[NORMAL_1 * stride], at[NORMAL_2 * stride]},
                   {at[MOMENTUM_1 * stride], at[MOMENTUM_2 * stride]},
                   {precession->square[0], precession->square[1]},
                   at[SPIN_PRODUCT * stride]};
}

Spins eob_spins_at(const Precession *precession, double frequency);

/* The frame's quaternion, and the direction of the total angular momentum within that frame. */
Quaternion eob_frame_at(const Precession *precession, double frequency, Vector3 *total_direction);
