/* The merger and ringdown of the co-precessing modes, and of their frame. */
#pragma once

#include "model/seobnr/modes.h"
#include "model/seobnr/remnant.h"
#include "model/time_domain/ringdown.h"

/* start times the amplitude times exp(-i phase): Note, equations 56 to 58. */
typedef struct {
    double complex start;
    RingingAmplitude amplitude;
    RingingPhase phase;
} Ring;

/* (3,2) and (4,3) are each a sum of two spheroidal modes. The others are one. */
typedef struct {
    int count;
    Ring rings[2];
} RingingMode;

RingingFrame eob_ringing_frame(const Precession *precession, const Attachment *attachment,
                               const Spline *spectrum, Remnant remnant);

/* `states` holds the modes at their attachments. (3,2) needs (2,2) there, and (4,3) needs (3,3). */
RingingMode eob_ringing_mode(int mode, const ModeState *states, FitVariables at,
                             const Spline *spectrum, Remnant remnant, const RingingFrame *frame);

/* At evenly spaced times, counted from the attachment. */
void eob_ringdown_mode(const RingingMode *mode, double first_time, double step, int count,
                       float *real, float *imag);
