/* Simulated signals and simulated noise. */
#pragma once

#include <stdint.h>

#include "detector/network.h"
#include "detector/series.h"
#include "model/polarisations.h"

/* Adds a signal to every detector's strain, with no window. It has a value at each of their bins.
 */
void inject_into_network(Network *network, const Polarisations *signal,
                         const Parameters *parameters);

/* Adds a signal to real data. As in bilby, it arrives on the nearest sample. */
void inject_into_series(Series *series, const Detector *detector, const Polarisations *signal,
                        const Parameters *parameters);

/* Adds the Gaussian noise that bilby draws from that seed, for segments of `sample_count`. */
void add_gaussian_noise(Network *network, int sample_count, uint64_t seed);
