/* bilby's HDF5 layout: a group for each dictionary, and a dataset for everything else. */
#include "io/result/format.h"

#include <hdf5.h>
#include <string.h>

/* A scalar has rank 0. */
static bool put(hid_t group, const char *name, hid_t type, int rank, const hsize_t *shape,
                const void *values) {
    const hid_t space = H5Screate_simple(rank, shape, NULL);
    const hid_t set = H5Dcreate2(group, name, type, space, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    const bool done = set >= 0 && H5Dwrite(set, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0;
    H5Dclose(set);
    H5Sclose(space);
    return done;
}

static bool put_texts(hid_t group, const char *name, int rank, hsize_t count,
                      const char *const *texts) {
    const hid_t type = H5Tcopy(H5T_C_S1);
    H5Tset_size(type, H5T_VARIABLE);
    H5Tset_cset(type, H5T_CSET_UTF8);
    const bool done = put(group, name, type, rank, &count, (const void *)texts);
    H5Tclose(type);
    return done;
}

/* As h5py stores a bool. */
static bool put_flag(hid_t group, const char *name, signed char flag) {
    const hid_t type = H5Tenum_create(H5T_NATIVE_SCHAR);
    H5Tenum_insert(type, "FALSE", &(signed char){0});
    H5Tenum_insert(type, "TRUE", &(signed char){1});
    const bool done = put(group, name, type, 0, NULL, &flag);
    H5Tclose(type);
    return done;
}

/* Of texts, of numbers, or of rows of whole numbers such as a mode array. */
static bool put_array(hid_t group, const char *name, json_t *array) {
    const json_t *first = json_array_get(array, 0);
    const hsize_t shape[] = {json_array_size(array), json_array_size(first)};
    g_autofree const char **texts = g_new(const char *, shape[0] + 1);
    g_autofree double *numbers = g_new(double, shape[0] + 1);
    g_autofree long long *rows = g_new(long long, shape[0] * shape[1] + 1);
    for (size_t i = 0; i < shape[0]; i++) {
        const json_t *item = json_array_get(array, i);
        texts[i] = json_is_string(item) ? json_string_value(item) : "";
        numbers[i] = json_number_value(item);
        for (size_t j = 0; j < shape[1]; j++) {
            rows[i * shape[1] + j] = (long long)json_number_value(json_array_get(item, j));
        }
    }
    if (json_is_string(first)) {
        return put_texts(group, name, 1, shape[0], texts);
    }
    return json_is_array(first) ? put(group, name, H5T_NATIVE_LLONG, 2, shape, rows)
                                : put(group, name, H5T_NATIVE_DOUBLE, 1, shape, numbers);
}

/* The readers' limits on nesting bound the recursion. */
// NOLINTNEXTLINE(misc-no-recursion)
static bool put_value(hid_t parent, const char *name, json_t *value) {
    if (json_is_object(value)) {
        const hid_t group = H5Gcreate2(parent, name, H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
        bool done = group >= 0;
        const char *key = NULL;
        json_t *item = NULL;
        json_object_foreach(value, key, item) {
            done = done && put_value(group, key, item);
        }
        H5Gclose(group);
        return done;
    }
    if (json_is_array(value)) {
        return put_array(parent, name, value);
    }
    if (json_is_boolean(value)) {
        return put_flag(parent, name, json_is_true(value) ? 1 : 0);
    }
    if (json_is_integer(value)) {
        return put(parent, name, H5T_NATIVE_LLONG, 0, NULL,
                   &(long long){json_integer_value(value)});
    }
    if (json_is_real(value)) {
        return put(parent, name, H5T_NATIVE_DOUBLE, 0, NULL, &(double){json_real_value(value)});
    }
    const char *text = json_is_string(value) ? json_string_value(value) : "__none__";
    return put_texts(parent, name, 0, 1, &text);
}

static bool put_column(hid_t group, Table *table, const char *name) {
    const hsize_t count = table_row_count(table);
    const double *numbers = table_numbers(table, name, &(ChorusError){0});
    return numbers ? put(group, name, H5T_NATIVE_DOUBLE, 1, &count, numbers)
                   : put_texts(group, name, 1, count, table_texts(table, name));
}

static bool put_result(hid_t file, const Result *result) {
    const hid_t group = H5Gcreate2(file, "posterior", H5P_DEFAULT, H5P_DEFAULT, H5P_DEFAULT);
    bool done = group >= 0;
    for (int i = 0; done && i < table_column_count(result->posterior); i++) {
        done = put_column(group, result->posterior, table_column_name(result->posterior, i));
    }
    H5Gclose(group);
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(result->fields, key, value) {
        /* bilby keeps the priors as JSON here too. */
        g_autofree char *encoded = strcmp(key, "priors") == 0 ? json_dumps(value, 0) : NULL;
        done = done && (encoded ? put_texts(file, key, 0, 1, &(const char *){encoded})
                                : put_value(file, key, value));
    }
    return done;
}

/* The file is built in memory, so that only the caller's one write touches the disk. */
GBytes *result_as_hdf5(const Result *result, ChorusError *error) {
    const hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    H5Pset_fapl_core(access, 1U << 22U, false);
    /* The format of HDF5 1.8, which every reader in use can open. */
    H5Pset_libver_bounds(access, H5F_LIBVER_EARLIEST, H5F_LIBVER_V18);
    const hid_t file = H5Fcreate("result in memory", H5F_ACC_TRUNC, H5P_DEFAULT, access);
    const bool done = file >= 0 && put_result(file, result) && H5Fflush(file, H5F_SCOPE_LOCAL) >= 0;
    const ssize_t size = done ? H5Fget_file_image(file, NULL, 0) : -1;
    GBytes *bytes = NULL;
    if (size > 0) {
        void *image = g_malloc(size);
        H5Fget_file_image(file, image, size);
        bytes = g_bytes_new_take(image, size);
    } else {
        failure(error, "HDF5 could not store the result");
    }
    H5Fclose(file);
    H5Pclose(access);
    return bytes;
}
