/* A frame's channel is one compressed block, which the frame library can only hold whole: over a
 * gigabyte for 4,096 s at 16384 Hz. This streams the usual kind of block instead. */
#pragma once

#include <stdio.h>

#include "io/data/stretch.h"

typedef struct {
    long record_at, data_at;     /* in the file */
    long record_size, data_size; /* in bytes, with its checksum */
    long count;                  /* of samples */
    double offset_s, step_s;     /* the first is counted from the frame's start */
} FrameVector;

/* Finds the vector of the FrProcData at that place. False unless it is one series of gzipped
 * doubles with a checksum, in a file of version 8 and of this processor's byte order. */
bool frame_vector_find(FILE *file, long position, const char *channel, FrameVector *vector);

/* It checks the whole block, but inflates it only as far as the share. False if it is damaged. */
bool frame_vector_read(FILE *file, const FrameVector *vector, Share share);
