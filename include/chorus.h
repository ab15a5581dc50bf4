/* The C interface of chorus: multi-model inference for merging black holes. */
#pragma once

/* The values are the program's exit statuses too. */
typedef enum {
    CHORUS_OK = 0,
    CHORUS_FAILED = 1,
    CHORUS_BAD_INPUT = 2,
    CHORUS_NOT_CONVERGED = 3,
} ChorusStatus;

typedef struct {
    ChorusStatus status;
    char message[1024];
} ChorusError;
