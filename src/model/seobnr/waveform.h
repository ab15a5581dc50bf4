/* One binary's co-precessing modes and frame, from the start through the ringdown. */
#pragma once

#include "model/seobnr/ringdown.h"
#include "model/time_domain/time_domain.h"

typedef struct {
    int mode_count;
    int modes[EOB_MODES];
    Orbit orbit;
    InspiralModes inspiral;
    Spline spectrum;

    Remnant remnant;
    Attachment attachment;
    RingingMode ringing[EOB_MODES]; /* in the order of `modes` */
    RingingFrame ringing_frame;
    Spline slow;      /* up to the attachment: the orbit's phase, the frame and the envelopes */
    double peak_time; /* of the sum of the modes' squares */
} Waveform;

/* For a list of modes, in which (3,2) comes with (2,2) and (4,3) with (3,3). */
Waveform *eob_waveform_create(int mode_count, const int *modes);
void eob_waveform_free(Waveform *waveform);

bool eob_waveform_solve(Waveform *waveform, const Source *source);

/* The columns of `slow`. Each mode has a real and an imaginary one. */
enum { SLOW_PHASE = 0, SLOW_FRAME = 1, SLOW_ENVELOPES = 5 };

/* Fills a stretch whose times count from `time_origin`. It is in sampling.c. */
void eob_waveform_sample(const Waveform *waveform, double time_origin, const Stretch *stretch);
