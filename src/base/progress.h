/* Long work tells its caller how it goes, and asks whether to go on. */
#pragma once

#include "base/error.h"

/* `line` is NULL only to ask. False, with an error, when the caller wants the work to stop. */
static inline bool progress_report(ChorusProgress progress, const char *line, ChorusError *error) {
    return !progress.report || progress.report(line, progress.context) ||
           failure(error, "stopped on request");
}
