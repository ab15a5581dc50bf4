/* Calibration envelopes, as LIGO, Virgo and KAGRA publish them. Their columns are the frequency,
 * and then the magnitude and phase at the median, at -1 sigma and at +1 sigma. */
#pragma once

#include "base/error.h"
#include "detector/calibration.h"

/* What an envelope's factor multiplies. */
typedef enum { CORRECTS_DATA, CORRECTS_TEMPLATE } Correction;

/* Fills the means and widths at the calibration's knots. Errors name the file. */
bool envelope_file_read(const char *path, Correction correction, Calibration *calibration,
                        ChorusError *error);
