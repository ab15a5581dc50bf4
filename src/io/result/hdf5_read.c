/* bilby's and PESummary's HDF5 files. */
#include "io/result/format.h"

#include <string.h>

#include "io/data/hdf5_file.h"

/* Fields are small. What is larger or deeper than this, such as a chain, is passed over. */
enum { MAX_FIELD_VALUES = 256, MAX_FIELD_DEPTH = 8, MAX_FIELDS = 100000 };
enum { MAX_SAMPLES = 20000000, MAX_TEXT_BYTES = 1 << 22 };

/* An open dataset. */
typedef struct {
    hid_t id, type;
    H5T_class_t class;
    int rank;
    hssize_t count;
    hsize_t shape[H5S_MAX_RANK];
} Dataset;

static Dataset dataset_open(hid_t parent, const char *name) {
    Dataset set = {.id = H5Dopen2(parent, name, H5P_DEFAULT)};
    const hid_t space = H5Dget_space(set.id);
    set.type = H5Dget_type(set.id);
    set.class = H5Tget_class(set.type);
    set.count = H5Sget_simple_extent_npoints(space);
    set.rank = H5Sget_simple_extent_dims(space, set.shape, NULL);
    H5Sclose(space);
    return set;
}

static void dataset_close(Dataset *set) {
    H5Tclose(set->type);
    H5Dclose(set->id);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Dataset, dataset_close)

static bool read_as(const Dataset *set, hid_t type, void *values) {
    return H5Dread(set->id, type, H5S_ALL, H5S_ALL, H5P_DEFAULT, values) >= 0;
}

static GStrv read_texts(const Dataset *set) {
    const size_t size = H5Tget_size(set->type);
    const bool variable = H5Tis_variable_str(set->type) > 0;
    g_autofree char *stored = size <= MAX_TEXT_BYTES ? g_try_malloc0_n(set->count + 1, size) : NULL;
    if (!stored || !read_as(set, set->type, stored)) {
        return NULL;
    }
    GStrv texts = g_new0(char *, set->count + 1);
    for (hssize_t i = 0; i < set->count; i++) {
        char *own = NULL;
        if (variable) {
            memcpy((void *)&own, stored + i * size, sizeof own);
        }
        texts[i] = variable ? g_strdup(own ? own : "") : g_strndup(stored + i * size, size);
        H5free_memory(own);
    }
    return texts;
}

/* The members of a compound that are numbers, or the real parts of those that are complex. */
static hid_t numeric_members(hid_t stored) {
    const int count = H5Tget_nmembers(stored);
    const hid_t type = H5Tcreate(H5T_COMPOUND, MAX(count, 1) * sizeof(double));
    const hid_t real_part = H5Tcreate(H5T_COMPOUND, sizeof(double));
    H5Tinsert(real_part, "r", 0, H5T_NATIVE_DOUBLE);
    for (int i = 0, kept = 0; i < count; i++) {
        const H5T_class_t class = H5Tget_member_class(stored, i);
        char *name = H5Tget_member_name(stored, i);
        if (class == H5T_FLOAT || class == H5T_INTEGER || class == H5T_COMPOUND) {
            H5Tinsert(type, name, kept++ * sizeof(double),
                      class == H5T_COMPOUND ? real_part : H5T_NATIVE_DOUBLE);
        }
        H5free_memory(name);
    }
    H5Tclose(real_part);
    return type;
}

/* A dataset of records, as a column for each number in them. */
static Table *read_records(const Dataset *set, const char *source) {
    const hid_t type = numeric_members(set->type);
    const size_t stride = H5Tget_size(type) / sizeof(double);
    g_autofree double *records = g_try_malloc0_n(set->count + 1, H5Tget_size(type));
    Table *table =
        records && read_as(set, type, records) ? table_create(source, (int)set->count) : NULL;
    for (int i = 0; table && i < H5Tget_nmembers(type); i++) {
        char *name = H5Tget_member_name(type, i);
        double *column = table_new_numbers(table, name);
        H5free_memory(name);
        for (hssize_t row = 0; row < set->count; row++) {
            column[row] = records[row * stride + i];
        }
    }
    H5Tclose(type);
    return table;
}

static double *read_numbers(const Dataset *set) {
    g_autofree double *numbers = g_new(double, set->count + 1);
    return read_as(set, H5T_NATIVE_DOUBLE, numbers) ? g_steal_pointer(&numbers) : NULL;
}

static json_t *record_as_json(const Dataset *set) {
    g_autoptr(Table) table = set->count == 1 ? read_records(set, "") : NULL;
    json_t *record = table ? json_object() : NULL;
    for (int i = 0; table && i < table_column_count(table); i++) {
        const char *name = table_column_name(table, i);
        json_object_set_new(record, name, json_real(*table_numbers(table, name, NULL)));
    }
    return record;
}

static json_t *element_as_json(const Dataset *set, GStrv texts, const double *numbers, size_t i) {
    if (texts) {
        return strcmp(texts[i], "__none__") == 0 ? json_null() : json_text(texts[i]);
    }
    return set->class == H5T_ENUM ? json_boolean(numbers[i] != 0) : json_real(numbers[i]);
}

static json_t *dataset_as_json(const Dataset *set) {
    if (set->count < 0 || set->count > MAX_FIELD_VALUES || set->rank > 2) {
        return NULL;
    }
    if (set->class == H5T_COMPOUND) {
        return record_as_json(set);
    }
    g_auto(GStrv) texts = set->class == H5T_STRING ? read_texts(set) : NULL;
    g_autofree double *numbers = texts ? NULL : read_numbers(set);
    if (!texts && !numbers) {
        return NULL;
    }
    if (set->rank == 0) {
        return set->count ? element_as_json(set, texts, numbers, 0) : NULL;
    }
    json_t *array = json_array();
    json_t *row = array;
    for (hssize_t i = 0; i < set->count; i++) {
        if (set->rank == 2 && i % set->shape[1] == 0) {
            json_array_append_new(array, row = json_array());
        }
        json_array_append_new(row, element_as_json(set, texts, numbers, i));
    }
    return array;
}

/* Only hard links count: any other could lead out of the file. */
static herr_t note_member(hid_t group, const char *name, const H5L_info2_t *link, void *names) {
    (void)group;
    if (link->type == H5L_TYPE_HARD) {
        json_array_append_new(names, json_string(name));
    }
    return 0;
}

static json_t *member_names(hid_t group) {
    json_t *names = json_array();
    H5Literate2(group, H5_INDEX_NAME, H5_ITER_INC, NULL, note_member, names);
    return names;
}

static const char *name_at(json_t *names, size_t i) {
    return json_string_value(json_array_get(names, i));
}

/* Samples of any kind are no fields. */
static bool holds_samples(const char *name) {
    return strcmp(name, "posterior") == 0 || strcmp(name, PESUMMARY_SAMPLES) == 0 ||
           strcmp(name, "samples") == 0 || strcmp(name, "nested_samples") == 0;
}

// NOLINTNEXTLINE(misc-no-recursion)
static json_t *object_as_json(hid_t parent, const char *name, int depth, int *budget) {
    const hid_t group = H5Gopen2(parent, name, H5P_DEFAULT);
    if (group < 0) {
        g_auto(Dataset) set = dataset_open(parent, name);
        return dataset_as_json(&set);
    }
    json_t *object = json_object();
    json_auto_t *names = member_names(group);
    for (size_t i = 0; i < json_array_size(names) && depth < MAX_FIELD_DEPTH && *budget > 0; i++) {
        const char *key = name_at(names, i);
        --*budget;
        if (!holds_samples(key)) {
            json_object_set_new(object, key, object_as_json(group, key, depth + 1, budget));
        }
    }
    H5Gclose(group);
    return object;
}

static json_t *read_fields(hid_t file, const char *name) {
    return object_as_json(file, name, 0, &(int){MAX_FIELDS});
}

static bool check_length(const Dataset *set, ChorusError *error) {
    return (set->rank == 1 && set->count <= MAX_SAMPLES) ||
           bad_input(error, "the posterior is not a table of at most %d rows", MAX_SAMPLES);
}

/* Of a complex column, such as a matched-filter SNR, it keeps the real part. */
static bool read_column(const Dataset *set, const char *name, Table *table, ChorusError *error) {
    if (set->count != table_row_count(table)) {
        return bad_input(error, "the posterior's columns differ in length");
    }
    g_auto(GStrv) texts = set->class == H5T_STRING ? read_texts(set) : NULL;
    g_autoptr(Table) parts = set->class == H5T_COMPOUND ? read_records(set, "") : NULL;
    if (texts) {
        table_set_texts(table, name, (const char *const *)texts);
    } else if (parts && table_has(parts, "r")) {
        table_set_numbers(table, name, table_numbers(parts, "r", error));
    } else if (!read_as(set, H5T_NATIVE_DOUBLE, table_new_numbers(table, name))) {
        return bad_input(error, "cannot read the column %s", name);
    }
    return true;
}

static bool read_bilby(hid_t file, const char *path, Result *result, ChorusError *error) {
    const hid_t group = H5Gopen2(file, "posterior", H5P_DEFAULT);
    json_auto_t *names = member_names(group);
    bool done = json_array_size(names) || bad_input(error, "the posterior has no columns");
    for (size_t i = 0; done && i < json_array_size(names); i++) {
        g_auto(Dataset) set = dataset_open(group, name_at(names, i));
        done = check_length(&set, error);
        if (done && !result->posterior) {
            result->posterior = table_create(path, (int)set.count);
        }
        done = done && read_column(&set, name_at(names, i), result->posterior, error);
    }
    H5Gclose(group);
    result->fields = read_fields(file, "/");
    const char *priors = json_string_value(json_object_get(result->fields, "priors"));
    if (priors) {
        json_object_set_new(result->fields, "priors", python_json_parse(priors));
    }
    return done;
}

static bool read_pesummary(hid_t file, const char *path, const char *label, Result *result,
                           ChorusError *error) {
    json_auto_t *names = member_names(file);
    json_auto_t *labels = json_array();
    for (size_t i = 0; i < json_array_size(names); i++) {
        g_autofree char *samples = g_strconcat(name_at(names, i), "/" PESUMMARY_SAMPLES, NULL);
        if (H5Lexists(file, samples, H5P_DEFAULT) > 0) {
            json_array_append(labels, json_array_get(names, i));
        }
    }
    label = pesummary_label(labels, label, error);
    if (!label) {
        return false;
    }
    g_autofree char *samples = g_strconcat(label, "/" PESUMMARY_SAMPLES, NULL);
    g_autofree char *source = g_strconcat(path, ":", label, NULL);
    g_auto(Dataset) set = dataset_open(file, samples);
    if (!check_length(&set, error)) {
        return false;
    }
    json_auto_t *analysis = read_fields(file, label);
    result->fields = fields_from_pesummary(analysis);
    result->posterior = set.class == H5T_COMPOUND ? read_records(&set, source) : NULL;
    return result->posterior || bad_input(error, "cannot read %s", samples);
}

bool result_from_hdf5(const char *path, const char *label, Result *result, ChorusError *error) {
    const hid_t file = hdf5_open(path, error);
    if (file < 0) {
        return error_within(error, "%s", path);
    }
    const bool done = !label && H5Lexists(file, "posterior", H5P_DEFAULT) > 0
                          ? read_bilby(file, path, result, error)
                          : read_pesummary(file, path, label, result, error);
    H5Fclose(file);
    return done || error_within(error, "%s", path);
}
