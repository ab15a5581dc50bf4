#include "model/seobnr/ringdown.h"

#include <glib.h>
#include <string.h>

/* A mixed mode this small at the attachment has no ringdown. */
static const double VANISHING_AMPLITUDE = 1e-8;

/* p1 |a|^p2 + p3 |a|^p4 */
typedef struct {
    double real[4], imag[4];
} OverlapFit;

/* The overlaps mu of spherical with spheroidal harmonics (Berti and Klein, arXiv:1408.1860), for
 * m = 2 and 3: that of the spheroidal (m,m) with the spherical (m,m), less 1, and with the
 * spherical (m+1,m), with the opposite sign. The spheroidal (m+1,m)'s own overlap cancels. */
static const struct {
    OverlapFit lower, mixed;
} OVERLAPS[2] = {
    {{{-7.39789e-3, 2.88933, -6.61369e-3, 17.1287}, {1.53046e-2, 1.21928, -9.34293e-3, 24.9915}},
     {{-1.03512e-1, 1.22285, -5.74989e-2, 8.70536}, {-1.60040e-2, 0.953385, 1.00344e-2, 14.7550}}},
    {{{-1.20858e-2, 2.94266, -1.12402e-2, 17.2866}, {-1.72988e-2, 0.851080, 1.43925e-2, 5.98677}},
     {{-1.32724e-1, 1.24145, -7.34932e-2, 8.51670}, {-1.15656e-2, 0.901101, 7.32291e-3, 11.7007}}},
};

static double power_law(const double p[4], double spin) {
    return p[0] * pow(fabs(spin), p[1]) + p[2] * pow(fabs(spin), p[3]);
}

static double complex conjugate_overlap(const OverlapFit *fit, double spin) {
    return power_law(fit->real, spin) - I * power_law(fit->imag, spin);
}

RingingFrame eob_ringing_frame(const Precession *precession, const Attachment *attachment,
                               const Spline *spectrum, Remnant remnant) {
    RingingFrame frame;
    frame.start = eob_frame_at(precession, attachment->frequency, &frame.axis);
    /* Ossokine et al., arXiv:2004.09442, equation 3.4. */
    frame.rate = copysign(1, remnant.spin) * creal(eob_quasinormal(spectrum, remnant, MODE_22) -
                                                   eob_quasinormal(spectrum, remnant, MODE_21));
    return frame;
}

/* The ring that continues a state smoothly: Note, equations 59 to 61. */
static Ring ring_from(ModeState state, int mode, FitVariables at, double complex quasinormal,
                      const RingingFrame *frame) {
    /* In the co-precessing frame: Hamilton, London and Hannam, arXiv:2301.06558, equation 33. */
    const double frame_shift = EOB_MODE[mode].m * (1 - fabs(frame->axis.z)) * frame->rate;
    const double frequency = creal(quasinormal) - frame_shift;
    const double decay = cimag(quasinormal);
    RingdownShape shape = eob_ringdown_shape(at, mode);
    const double first_tanh = tanh(shape.c2);
    /* So that (2,2) has its maximum at the attachment. */
    if (mode == MODE_22 && -decay > 2 * shape.c1 * first_tanh) {
        shape.c1 = -decay / (2 * first_tanh);
    }
    const double rise =
        (creal(state.log_slope) + decay) * whole_power(cosh(shape.c2), 2) / shape.c1;
    const double lag =
        (cimag(state.log_slope) + frequency) * (1 + shape.d2) / (shape.d1 * shape.d2);
    return (Ring){state.value,
                  {1 - rise * first_tanh, rise, shape.c1, shape.c2, decay},
                  {frequency, lag, shape.d1, shape.d2}};
}

RingingMode eob_ringing_mode(int mode, const ModeState *states, FitVariables at,
                             const Spline *spectrum, Remnant remnant, const RingingFrame *frame) {
    const double complex quasinormal = eob_quasinormal(spectrum, remnant, mode);
    const ModeState whole = states[mode];
    if (mode != MODE_32 && mode != MODE_43) {
        return (RingingMode){1, {ring_from(whole, mode, at, quasinormal, frame)}};
    }
    if (cabs(whole.value) < VANISHING_AMPLITUDE) {
        return (RingingMode){0};
    }
    /* Take away what the spheroidal (m,m) mode contributes, and let the rest ring as the spheroidal
     * (l,m) mode: Note, equations 71 to 84. */
    const int partner = mode == MODE_32 ? MODE_22 : MODE_33;
    const int row = EOB_MODE[mode].m - 2;
    const double complex lower = 1 + conjugate_overlap(&OVERLAPS[row].lower, remnant.spin);
    const double complex mixed = -conjugate_overlap(&OVERLAPS[row].mixed, remnant.spin);
    const ModeState leak = {states[partner].value * mixed / lower, states[partner].log_slope};

    /* pyseobnr's rate of change of the share lacks a division by |lower| in its real part. */
    const double complex share = leak.value / whole.value;
    const double complex gap = leak.log_slope - whole.log_slope;
    const double complex share_slope = share * (cabs(lower) * creal(gap) + I * cimag(gap));
    const ModeState rest = {whole.value - leak.value, whole.log_slope - share_slope / (1 - share)};
    return (RingingMode){
        2,
        {ring_from(rest, mode, at, quasinormal, frame),
         ring_from(leak, partner, at, eob_quasinormal(spectrum, remnant, partner), frame)}};
}

static inline void add_ring(const Ring *ring, double first_time, double step, float *real,
                            float *imag) {
    const float start_real = (float)creal(ring->start);
    const float start_imag = (float)cimag(ring->start);
#pragma omp simd
    for (int k = 0; k < LANES; k++) {
        const double t = first_time + k * step;
        const float size = (float)ringing_amplitude(ring->amplitude, t);
        float sine;
        float cosine;
        sincos_turns(ringing_phase(ring->phase, t) * (-1 / (2 * M_PI)), &sine, &cosine);
        real[k] += size * (start_real * cosine - start_imag * sine);
        imag[k] += size * (start_real * sine + start_imag * cosine);
    }
}

VECTORISED void eob_ringdown_mode(const RingingMode *mode, double first_time, double step,
                                  int count, float *real, float *imag) {
    for (int first = 0; first < count; first += LANES) {
        float sum[2][LANES] = {0};
        for (int i = 0; i < mode->count; i++) {
            add_ring(&mode->rings[i], first_time + first * step, step, sum[0], sum[1]);
        }
        memcpy(real + first, sum[0], MIN(LANES, count - first) * sizeof *real);
        memcpy(imag + first, sum[1], MIN(LANES, count - first) * sizeof *imag);
    }
}
