/* The file from which an interrupted run carries on. A run is a fixed function of its settings,
 * data and seed, so the file holds only each round's likelihoods, and the rest is worked out again.
 */
#pragma once

#include "base/store.h"
#include "io/run/job.h"

typedef struct {
    uint64_t sampling, generation; /* zero where there is none */
} Seeds;

typedef struct Checkpoint Checkpoint;

/* Those of an interrupted run under this label, for a run that sets none to take over. */
Seeds checkpoint_seeds(const char *outdir, const char *label);

/* Opens or creates OUTDIR/LABEL.checkpoint, and holds it against other runs until it is closed. */
Checkpoint *checkpoint_open(const Job *job, ChorusError *error);

/* It recalls only what was kept under the same settings, data, seed and versions. */
Store checkpoint_store(Checkpoint *checkpoint);

/* The file of a finished run is removed. */
void checkpoint_close(Checkpoint *checkpoint, bool finished);
