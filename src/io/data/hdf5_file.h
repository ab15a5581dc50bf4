/* What every reader of users' HDF5 data needs. */
#pragma once

#include <hdf5.h>

#include "base/error.h"

/* By the file's content, whatever its name. */
bool is_hdf5(const char *path);

/* For reading. Negative on failure. */
hid_t hdf5_open(const char *path, ChorusError *error);

/* An attribute of a file, group or dataset. NaN if there is none, or it is not one number. */
double hdf5_number(hid_t object, const char *name);
