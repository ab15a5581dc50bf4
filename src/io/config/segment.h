/* Which detectors, times and frequencies a configuration asks for. */
#pragma once

#include "detector/network.h"
#include "io/config/config.h"

typedef struct {
    double minimum_hz, maximum_hz;
} Band;

typedef struct {
    bool is_simulated;
    double trigger_time, start_time; /* GPS; real data may start up to a sample earlier */
    double duration_s, rate_hz;
    int sample_count;
    Band bands[MAX_DETECTORS]; /* in the order of the network */
    Band model_band;           /* holds them all */
} Segment;

/* Names the network's detectors too, in alphabetical order as bilby_pipe has them. */
bool segment_read(const Config *config, Segment *segment, Network *network, ChorusError *error);

bool segment_holds(const Segment *segment, double gps_time);

/* bilby's test under `enforce-signal-duration`, for a signal that enters the band there. */
bool check_signal_duration(const Segment *segment, double frequency_hz,
                           const Parameters *parameters, double slack_s, ChorusError *error);
