/* The waveform at evenly spaced times: splines before the attachment, and formulas after it. */
#include <glib.h>

#include "model/seobnr/waveform.h"

enum { BLOCK = 128, MAX_SLOW_COLUMNS = SLOW_ENVELOPES + 2 * EOB_MODES };

VECTORISED static void sample_block(const Waveform *waveform, double time_origin,
                                    const Stretch *stretch, int first, int count) {
    double times[BLOCK];
    double slow[MAX_SLOW_COLUMNS][BLOCK];
    for (int k = 0; k < BLOCK; k++) {
        times[k] = time_origin + stretch_time(stretch, first + k);
    }
    spline_sample_all(&waveform->slow, count, times, slow[0], BLOCK);

    float *const frame[4] = {stretch->w, stretch->x, stretch->y, stretch->z};
    for (int i = 0; i < 4; i++) {
#pragma omp simd
        for (int k = 0; k < count; k++) {
            frame[i][first + k] = (float)slow[SLOW_FRAME + i][k];
        }
    }
    for (int i = 0; i < waveform->mode_count; i++) {
        const double turns_per_radian = -EOB_MODE[waveform->modes[i]].m / (2 * M_PI);
        float *real = stretch->real[i] + first;
        float *imag = stretch->imag[i] + first;
#pragma omp simd
        for (int k = 0; k < count; k++) {
            float sine;
            float cosine;
            sincos_turns(turns_per_radian * slow[SLOW_PHASE][k], &sine, &cosine);
            const float envelope_real = (float)slow[SLOW_ENVELOPES + 2 * i][k];
            const float envelope_imag = (float)slow[SLOW_ENVELOPES + 2 * i + 1][k];
            real[k] = envelope_real * cosine - envelope_imag * sine;
            imag[k] = envelope_real * sine + envelope_imag * cosine;
        }
    }
}

void eob_waveform_sample(const Waveform *waveform, double time_origin, const Stretch *stretch) {
    const double attachment = waveform->attachment.time - time_origin;
    const int inspiral = stretch_count_before(stretch, attachment);
    for (int first = 0; first < inspiral; first += BLOCK) {
        sample_block(waveform, time_origin, stretch, first, MIN(BLOCK, inspiral - first));
    }
    ringing_frame_sample(&waveform->ringing_frame, attachment, stretch);
    for (int i = 0; i < waveform->mode_count; i++) {
        const double start = attachment - attachment_advance(waveform->modes[i]);
        const int first = stretch_count_before(stretch, start);
        eob_ringdown_mode(&waveform->ringing[i], stretch_time(stretch, first) - start,
                          stretch->step, stretch->count - first, stretch->real[i] + first,
                          stretch->imag[i] + first);
    }
}
