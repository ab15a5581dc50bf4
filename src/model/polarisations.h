/* A waveform on the whole grid of a segment, as bilby's source models give it. */
#pragma once

#include "model/model.h"

typedef struct {
    int bin_count;
    double complex *strain[POLARISATIONS]; /* 1/Hz, from bin 0 */
    Frequencies band;                      /* the model's; the strain is zero outside it */
    Harmonics harmonics;
} Polarisations;

Polarisations polarisations_create(const ModelSettings *settings, int bin_count);
void polarisations_free(Polarisations *polarisations);

/* False where the model fails. */
bool model_polarisations(Model *model, const Parameters *parameters, Polarisations *polarisations);
