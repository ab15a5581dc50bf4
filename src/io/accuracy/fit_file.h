/* The files that `chorus fit` writes. Errors name the file. */
#pragma once

#include "accuracy/fit_set.h"

/* `published` stands for the fits that are compiled in. */
FitSet *fit_file_read(const char *path, ChorusError *error);

/* Atomically. */
bool fit_file_write(const FitSet *set, const char *path, ChorusError *error);
