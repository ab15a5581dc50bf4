/* Strain in the HDF5 layouts of GWOSC and of gwpy. */
#include <glib.h>
#include <math.h>
#include <string.h>

#include "io/data/hdf5_file.h"
#include "io/data/stretch.h"

static const char GWOSC_STRAIN[] = "strain/Strain";

/* The detector that a GWOSC file names, or NULL. Free with g_free(). */
static char *gwosc_detector(hid_t file) {
    const hid_t dataset = H5Dopen2(file, "meta/Detector", H5P_DEFAULT);
    const hid_t space = H5Dget_space(dataset);
    const hid_t type = H5Dget_type(dataset);
    char *name = NULL;
    if (H5Sget_simple_extent_npoints(space) == 1 && H5Tget_class(type) == H5T_STRING) {
        const bool is_pointer = H5Tis_variable_str(type) > 0;
        g_autofree void *stored = g_malloc0(H5Tget_size(type) + 1);
        if (H5Dread(dataset, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, stored) >= 0) {
            name = g_strdup(is_pointer ? *(char **)stored : (char *)stored);
            H5Treclaim(type, space, H5P_DEFAULT, stored);
        }
    }
    H5Tclose(type);
    H5Sclose(space);
    H5Dclose(dataset);
    return name;
}

static herr_t collect_name(hid_t group, const char *name, const H5L_info2_t *link, void *names) {
    (void)group;
    (void)link;
    g_ptr_array_add(names, g_strdup(name));
    return 0;
}

/* gwpy names a dataset after its channel. Failing that channel, the detector's only dataset
 * serves, or the file's. Free with g_free(). */
static char *choose_gwpy_dataset(hid_t file, const Stretch *stretch, ChorusError *error) {
    g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(1, g_free, TRUE);
    H5Literate2(file, H5_INDEX_NAME, H5_ITER_INC, NULL, collect_name, names);
    const char *chosen = NULL;
    int candidates = 0;
    for (guint i = 0; i < names->len; i++) {
        const char *name = names->pdata[i];
        if (g_strcmp0(name, stretch->channel) == 0) {
            return g_strdup(name);
        }
        if (g_str_has_prefix(name, stretch->detector) || (names->len == 1 && !strchr(name, ':'))) {
            chosen = name;
            candidates++;
        }
    }
    if (candidates == 1) {
        return g_strdup(chosen);
    }
    g_autofree char *list = g_strjoinv(", ", (char **)names->pdata);
    bad_input(error, "it has neither GWOSC's %s nor one channel for %s; it holds [%.400s]",
              GWOSC_STRAIN, stretch->channel ? stretch->channel : stretch->detector, list);
    return NULL;
}

static bool read_share(hid_t dataset, hid_t space, Share share) {
    const hsize_t first = share.first;
    const hsize_t count = share.count;
    const hid_t memory = H5Screate_simple(1, &count, NULL);
    const bool done =
        H5Sselect_hyperslab(space, H5S_SELECT_SET, &first, NULL, &count, NULL) >= 0 &&
        H5Dread(dataset, H5T_NATIVE_DOUBLE, memory, space, H5P_DEFAULT, share.samples) >= 0;
    H5Sclose(memory);
    return done;
}

static bool read_dataset(Stretch *stretch, hid_t file, const char *name, const char *start_name,
                         const char *step_name, ChorusError *error) {
    const hid_t dataset = H5Dopen2(file, name, H5P_DEFAULT);
    const hid_t space = H5Dget_space(dataset);
    const double start_time = hdf5_number(dataset, start_name);
    const double step_s = hdf5_number(dataset, step_name);
    Share share = {0};
    const bool done = ((H5Sget_simple_extent_ndims(space) == 1 && !isnan(start_time + step_s)) ||
                       bad_input(error, "%s is not a series with attributes %s and %s", name,
                                 start_name, step_name)) &&
                      stretch_share(stretch, start_time, 1 / step_s,
                                    H5Sget_simple_extent_npoints(space), &share, error) &&
                      (share.count == 0 || read_share(dataset, space, share) ||
                       bad_input(error, "%s cannot be read: the file is damaged", name));
    H5Sclose(space);
    H5Dclose(dataset);
    return done;
}

static bool read_file(Stretch *stretch, hid_t file, ChorusError *error) {
    if (H5Lexists(file, GWOSC_STRAIN, H5P_DEFAULT) <= 0) {
        g_autofree char *name = choose_gwpy_dataset(file, stretch, error);
        return name && read_dataset(stretch, file, name, "x0", "dx", error);
    }
    g_autofree char *detector = gwosc_detector(file);
    if (detector && strcmp(detector, stretch->detector) != 0) {
        return bad_input(error, "it holds the strain of %.20s, not %s", detector,
                         stretch->detector);
    }
    return read_dataset(stretch, file, GWOSC_STRAIN, "Xstart", "Xspacing", error);
}

bool stretch_read_hdf5(Stretch *stretch, const char *path, ChorusError *error) {
    const hid_t file = hdf5_open(path, error);
    if (file < 0) {
        return false;
    }
    const bool done = read_file(stretch, file, error);
    H5Fclose(file);
    return done;
}
