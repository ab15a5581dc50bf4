/* The signal that a job injects: its model and parameters, and the data with it added. */
#pragma once

#include "io/config/segment.h"
#include "io/run/job.h"

/* After the analysis's models. Without `open_files` it checks what needs no other file. */
bool job_read_injection(Job *job, const Segment *segment, bool open_files, ChorusError *error);

/* After that and the noise: each detector's strain, with the signal if there is one. */
bool job_load_strain(Job *job, const Segment *segment, ChorusError *error);
