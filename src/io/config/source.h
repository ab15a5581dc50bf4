/* Where a detector's real data comes from. */
#pragma once

#include "detector/series.h"
#include "io/config/config.h"

/* Refuses settings that name no source. It opens no file. */
bool source_check(const Config *config, const char *detector, ChorusError *error);

/* The key to blame for the detector's data. */
const char *source_key(const Config *config, const char *detector);

/* At the analysis's sampling frequency. */
bool source_read(Config *config, const char *detector, double start_time, double duration_s,
                 Series *series, ChorusError *error);
