/* The signal that a configuration injects. */
#pragma once

#include "io/config/segment.h"
#include "model/model.h"

/* Whether there is one. Refuses keys that contradict each other. */
bool injection_wanted(const Config *config, bool *wanted, ChorusError *error);

/* The key that gives its parameters. */
const char *injection_key(const Config *config);

/* Its parameters, from `injection-dict` or `injection-file`. */
bool injection_read(const Config *config, const Segment *segment, const ModelSettings *model,
                    Parameters *parameters, ChorusError *error);
