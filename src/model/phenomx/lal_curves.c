#include "model/phenomx/lal_curves.h"

#include <glib.h>

enum { OLDER_RELEASE = 122019 };

/* The power of f that a curve's amplitude has over the mode's. */
static const double FLATTENING = 7. / 6;

static void add_scaled(double *sums, double scale, const double *terms, int count) {
    for (int i = 0; i < count; i++) {
        sums[i] += scale * terms[i];
    }
}

static void add_piece(Curve *curve, LateAmplitude piece) {
    curve->amplitudes[curve->piece_count++] = piece;
}

static void add_polynomial(Curve *curve, double end, double power, const double *terms, int count) {
    LateAmplitude piece = {.end = end, .power = power, .below = {1}};
    add_scaled(piece.above, 1, terms, count);
    add_piece(curve, piece);
}

static void add_reciprocal(Curve *curve, double end, double scale, const double *terms, int count) {
    LateAmplitude piece = {.end = end, .power = FLATTENING, .above = {scale}};
    add_scaled(piece.below, 1, terms, count);
    add_piece(curve, piece);
}

static LateAmplitude dominant_ringdown(const LalAmplitude22 *a, const LalBinary *binary) {
    return (LateAmplitude){.end = INFINITY,
                           .centre = binary->ringdown_frequency,
                           .decay = a->decay,
                           .above = {binary->newtonian_amplitude * a->height},
                           .below = {a->width_squared, 0, 1}};
}

static void set_dominant_phase(Curve *curve, const LalPhase22 *p, const Source *source) {
    static const int LOGARITHMIC[] = {5, 6, 8, 9};
    const double scale = 1 / source->eta;
    const double centre = source->lal.ringdown_frequency;
    const double width = source->lal.damping_frequency;
    InspiralPhase *inspiral = &curve->inspiral_phase;
    inspiral->end = p->inspiral_end;
    add_scaled(inspiral->plain, scale * p->norm, p->series, G_N_ELEMENTS(p->series));
    add_scaled(inspiral->plain + 8, scale * p->norm, p->fitted, G_N_ELEMENTS(p->fitted));
    for (size_t i = 0; i < G_N_ELEMENTS(LOGARITHMIC); i++) {
        inspiral->logarithmic[LOGARITHMIC[i]] = scale * p->norm * p->logarithms[i];
    }
    curve->merger_phase =
        (LatePhase){.end = p->ringdown_start,
                    .constant = scale * p->merger_line[0],
                    .linear = scale * (p->merger_line[1] + p->b[0]),
                    .logarithm = scale * p->b[1],
                    .inverse = {-scale * p->b[2], -scale * p->b[3] / 2, -scale * p->b[4] / 3},
                    .lorentzian = scale * 2 * p->merger_lorentzian / width,
                    .centre = centre,
                    .width = 2 * width};
    curve->ringdown_phase = (LatePhase){.end = INFINITY,
                                        .constant = scale * p->ringdown_line[0],
                                        .linear = scale * (p->ringdown_line[1] + p->c[0]),
                                        .two_thirds = scale * 1.5 * p->c[1],
                                        .inverse = {-scale * p->c[2], 0, -scale * p->third_of_c4},
                                        .lorentzian = scale * p->ringdown_lorentzian,
                                        .centre = centre,
                                        .width = width};
}

Curve dominant_curve(const LalDominant *lal, const Source *source) {
    const LalAmplitude22 *a = &lal->amplitude;
    const double newtonian = source->lal.newtonian_amplitude;
    Curve curve = {.inspiral_amplitude = {.end = a->inspiral_end, .chirp = {1}},
                   .least_amplitude = -INFINITY};
    add_scaled(curve.inspiral_amplitude.fitted, newtonian, a->series, SERIES_TERMS);
    add_scaled(curve.inspiral_amplitude.fitted + SERIES_TERMS, newtonian, a->fitted, 3);
    add_reciprocal(&curve, a->ringdown_start, newtonian, a->merger, 5);
    add_piece(&curve, dominant_ringdown(a, &source->lal));
    set_dominant_phase(&curve, &lal->phase, source);
    return curve;
}

/* The older release does not expand the stationary-phase amplitude of (2,1). It divides the mode in
 * time by the root of TaylorT4's rate. */
static void set_unexpanded(InspiralAmplitude *inspiral, const LalAmplitude *a) {
    static const int POWERS[] = {1, 2, 3, 5, 4, 6};
    const double scale = 2 * sqrt(M_PI / 3 / cbrt(2 * M_PI)) * a->in_time_scale;
    for (size_t i = 0; i < G_N_ELEMENTS(POWERS); i++) {
        inspiral->real[POWERS[i]] = scale * creal(a->in_time[i]);
        inspiral->imag[POWERS[i]] = scale * cimag(a->in_time[i]);
    }
    inspiral->chirp[0] = a->rate[0];
    add_scaled(inspiral->chirp + 2, 1, a->rate + 1, 5);
    inspiral->chirp[6] += a->rate_logarithm * a->log_x_at_unit_frequency;
    inspiral->chirp[7] = a->last_rate;
    inspiral->chirp_logarithm = 2. / 3 * a->rate_logarithm;
}

static InspiralAmplitude higher_inspiral(const LalHigher *lal, double newtonian) {
    const LalAmplitude *a = &lal->amplitude;
    InspiralAmplitude inspiral = {.end = a->inspiral_end, .chirp = {1}};
    for (int i = 0; i < SERIES_TERMS; i++) {
        inspiral.real[i] = newtonian * a->series_scale * creal(a->series[i]);
        inspiral.imag[i] = newtonian * a->series_scale * cimag(a->series[i]);
    }
    if (lal->mode.is_unexpanded) {
        set_unexpanded(&inspiral, a);
    }
    for (int i = 0; i < 3; i++) {
        const double fitted = lal->mode.release == OLDER_RELEASE ? newtonian * a->older_fitted[i]
                                                                 : a->fitted_scale * a->fitted[i];
        inspiral.fitted[SERIES_TERMS + i] = fitted / a->powers_at_end[i];
    }
    return inspiral;
}

/* The inspiral and the merger. */
static Curve before_ringdown(const LalHigher *lal, double newtonian, bool is_mixed) {
    const LalAmplitude *a = &lal->amplitude;
    Curve curve = {.inspiral_amplitude = higher_inspiral(lal, newtonian)};
    if (lal->mode.release == OLDER_RELEASE) {
        curve.least_amplitude = -INFINITY;
        if (lal->mode.has_early_merger) {
            add_reciprocal(&curve, fmin(a->early_merger_end, a->ringdown_start), newtonian,
                           a->early_merger, 5);
        }
        add_reciprocal(&curve, a->ringdown_start, newtonian, a->older_merger,
                       a->hundred_and_degree - 99);
    } else {
        add_polynomial(&curve, a->ringdown_start, 0, a->merger, a->merger_terms);
    }

    const LalPhase *p = &lal->phase;
    curve.inspiral_phase.end = p->inspiral_end;
    add_scaled(curve.inspiral_phase.plain, 1, p->series, PHASE_TERMS);
    add_scaled(curve.inspiral_phase.logarithmic, 1, p->logarithms, PHASE_TERMS);
    curve_turn(&curve, p->inspiral_line[0] + p->offset, p->inspiral_line[1]);
    curve.merger_phase =
        (LatePhase){.end = p->ringdown_start,
                    .constant = p->offset,
                    .linear = p->c[0],
                    .logarithm = p->c[1],
                    .inverse = {-p->c[2], is_mixed ? -p->c[3] / 2 : 0, -p->c[4] / 3},
                    .lorentzian = p->merger_lorentzian,
                    .centre = lal->mode.ringdown_frequency,
                    .width = lal->mode.damping_frequency};
    return curve;
}

static void add_ringdown_amplitude(Curve *curve, const LalHigher *lal, double newtonian) {
    const LalAmplitude *a = &lal->amplitude;
    const LalMode *mode = &lal->mode;
    const double width = mode->damping_frequency * a->widening;
    LateAmplitude peak = {.end = mode->tail_start,
                          .centre = mode->ringdown_frequency,
                          .power = FLATTENING,
                          .decay = a->skew / width,
                          .above = {a->height * mode->damping_frequency},
                          .below = {width * width, 0, 1}};
    if (mode->release == OLDER_RELEASE) {
        peak.end = INFINITY;
        peak.power = -1. / 12;
        peak.above[0] = newtonian * fabs(a->height) * width;
        add_piece(curve, peak);
        return;
    }
    if (a->shoulder_terms > 0) {
        add_polynomial(curve, a->shoulder_end, FLATTENING, a->shoulder, a->shoulder_terms);
    }
    add_piece(curve, peak);
    add_piece(curve,
              (LateAmplitude){
                  INFINITY, mode->tail_start, FLATTENING, a->tail_decay, {a->tail_height}, {1}});
}

Curve higher_curve(const LalHigher *lal, const Source *source) {
    const LalPhase *p = &lal->phase;
    const double centre = lal->mode.ringdown_frequency;
    Curve curve = before_ringdown(lal, source->lal.newtonian_amplitude, false);
    add_ringdown_amplitude(&curve, lal, source->lal.newtonian_amplitude);
    curve.ringdown_phase = (LatePhase){.end = INFINITY,
                                       .constant = p->ringdown_line[0] + p->offset,
                                       .linear = p->ringdown_line[1] + p->alpha_0,
                                       .inverse = {-centre * centre * p->alpha_2},
                                       .lorentzian = p->ringdown_lorentzian,
                                       .centre = centre,
                                       .width = lal->mode.damping_frequency};
    return curve;
}

static void scale_pieces(Curve *curve, double scale) {
    for (int i = 0; i < curve->piece_count; i++) {
        for (int k = 0; k < RATIO_TERMS; k++) {
            curve->amplitudes[i].above[k] *= scale;
        }
    }
}

Curve mixed_curve(const LalHigher *lal, const LalDominant *dominant, const Source *source,
                  Curve spheroidal[2]) {
    const LalPhase *p = &lal->phase;
    const LalMode *mode = &lal->mode;
    spheroidal[0] = (Curve){0};
    add_piece(&spheroidal[0], dominant_ringdown(&dominant->amplitude, &source->lal));
    set_dominant_phase(&spheroidal[0], &dominant->phase, source);
    curve_turn(&spheroidal[0], mode->dominant_turn + mode->dominant_reference_turn,
               mode->dominant_slope);

    spheroidal[1] =
        (Curve){.least_amplitude = -INFINITY,
                .ringdown_phase = {.end = INFINITY,
                                   .constant = p->spheroidal[0],
                                   .linear = p->spheroidal[1],
                                   .inverse = {-p->spheroidal[2], 0, -p->spheroidal[3] / 3},
                                   .lorentzian = p->spheroidal[4],
                                   .centre = mode->ringdown_frequency,
                                   .width = mode->damping_frequency}};
    add_ringdown_amplitude(&spheroidal[1], lal, source->lal.newtonian_amplitude);

    for (Curve *part = spheroidal; part < spheroidal + 2; part++) {
        const double complex overlap = mode->overlaps[part - spheroidal];
        curve_turn(part, p->ringdown_line[0] + p->offset - carg(overlap), p->ringdown_line[1]);
        scale_pieces(part, cabs(overlap));
    }
    return before_ringdown(lal, source->lal.newtonian_amplitude, true);
}
