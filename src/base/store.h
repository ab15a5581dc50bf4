/* Somewhere to keep what was costly to find, so that an interrupted job need not find it again. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* With no functions it keeps nothing. */
typedef struct {
    /* False, with `bytes` untouched, unless that many bytes were kept under the key. */
    bool (*recall)(void *context, uint64_t key, void *bytes, size_t size);
    void (*keep)(void *context, uint64_t key, const void *bytes, size_t size);
    void *context;
} Store;
