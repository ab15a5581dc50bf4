#include "io/data/hdf5_file.h"

#include <errno.h>
#include <glib.h>
#include <math.h>
#include <unistd.h>

bool is_hdf5(const char *path) {
    htri_t answer = 0;
    H5E_BEGIN_TRY {
        answer = H5Fis_accessible(path, H5P_DEFAULT);
    }
    H5E_END_TRY
    return answer > 0;
}

hid_t hdf5_open(const char *path, ChorusError *error) {
    H5Eset_auto2(H5E_DEFAULT, NULL, NULL); /* or HDF5 would print its own errors */
    if (access(path, R_OK) != 0) {
        bad_input(error, "%s", g_strerror(errno));
        return H5I_INVALID_HID;
    }
    const hid_t options = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_file_locking(options, false, true); /* archives are often on systems with no locks */
    const hid_t file = H5Fopen(path, H5F_ACC_RDONLY, options);
    H5Pclose(options);
    if (file < 0) {
        bad_input(error, "it is not an HDF5 file, or it is cut short");
    }
    return file;
}

double hdf5_number(hid_t object, const char *name) {
    const hid_t attribute = H5Aopen(object, name, H5P_DEFAULT);
    const hid_t space = H5Aget_space(attribute);
    double value = NAN;
    const bool found = H5Sget_simple_extent_npoints(space) == 1 &&
                       H5Aread(attribute, H5T_NATIVE_DOUBLE, &value) >= 0;
    H5Sclose(space);
    H5Aclose(attribute);
    return found ? value : NAN;
}
