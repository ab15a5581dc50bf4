/* The tapers and the filter that LAL's SimInspiralFD, and pyseobnr after it, apply to a
 * time-domain model. Higher modes start inside the band, so these show in the likelihood. */
#pragma once

#include <float.h>

#include "base/vector.h"
#include "binary/binary.h"

typedef struct {
    double start_frequency_hz; /* of the (2,2) mode: where the model has to start */
    double first_taper_s;      /* a Hann rise from the start */
    double second_taper_s;     /* a shorter one, on top of it */
    double high_pass_hz;       /* where the filter passes 99% of the power; 0 for no filter */
} Conditioning;

/* For a waveform that is wanted from that frequency up. */
Conditioning lal_conditioning(const Binary *binary, double minimum_frequency_hz);

/* The tapers' product, that long after the start. */
static inline float conditioning_taper(const Conditioning *conditioning, double elapsed_s) {
    const float first = (float)(elapsed_s * (1 / (conditioning->first_taper_s + DBL_MIN)));
    const float second = (float)(elapsed_s * (1 / (conditioning->second_taper_s + DBL_MIN)));
    const float root =
        sinf((float)M_PI_2 * smaller(first, 1)) * sinf((float)M_PI_2 * smaller(second, 1));
    return root * root;
}

/* The gain of a Butterworth filter of order 8, run forwards and then backwards. */
static inline float conditioning_gain(const Conditioning *conditioning, float frequency_hz) {
    float power = (float)conditioning->high_pass_hz / frequency_hz;
    power *= power;
    power *= power;
    power *= power;
    return 1 / (1 + (1 / sqrtf(0.99F) - 1) * power * power);
}
