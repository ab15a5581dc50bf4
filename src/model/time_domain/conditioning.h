/* The tapers and the filter that LAL's SimInspiralFD, and pyseobnr after it, apply to a
 * time-domain model. Higher modes start inside the band, so these show in the likelihood. */
#pragma once

#include "binary/binary.h"

typedef struct {
    double start_frequency_hz; /* of the (2,2) mode: where the model has to start */
    double first_taper_s;      /* a Hann rise from the start */
    double second_taper_s;     /* a shorter one, on top of it */
    double high_pass_hz;       /* where the filter passes 99% of the amplitude; 0 for no filter */
} Conditioning;

/* For a waveform that is wanted from that frequency up. */
Conditioning lal_conditioning(const Binary *binary, double minimum_frequency_hz);
