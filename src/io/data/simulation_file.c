#include "io/data/simulation_file.h"

#include <glib.h>

#include "binary/masses.h"
#include "io/data/digest.h"
#include "io/data/hdf5_file.h"

/* Of all the splines of a file together. The longest published hybrids have a few million. */
enum { MOST_KNOTS = 20000000 };

typedef struct {
    hid_t file;
    long knots_left;
    GChecksum *content;
} Reader;

static bool has(hid_t place, const char *name) {
    return H5Lexists(place, name, H5P_DEFAULT) > 0;
}

/* Zero for what is not a list. */
static long length_of(hid_t dataset) {
    const hid_t space = H5Dget_space(dataset);
    const long length =
        H5Sget_simple_extent_ndims(space) == 1 ? H5Sget_simple_extent_npoints(space) : 0;
    H5Sclose(space);
    return length;
}

static bool fill_spline(Reader *reader, hid_t times, hid_t values, Spline *spline,
                        ChorusError *error) {
    const long count = length_of(times);
    if (count < 2 || count != length_of(values)) {
        return bad_input(error, "expected two lists of one length, X and Y or knots and data");
    }
    reader->knots_left -= count;
    if (reader->knots_left < 0) {
        return bad_input(error, "the file's splines have more than %d knots", MOST_KNOTS);
    }
    *spline = spline_create(1, (int)count);
    spline->count = (int)count;
    if (H5Dread(times, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, spline->knots) < 0 ||
        H5Dread(values, H5T_NATIVE_DOUBLE, H5S_ALL, H5S_ALL, H5P_DEFAULT, spline->values) < 0) {
        return bad_input(error, "it cannot be read as numbers");
    }
    for (int i = 0; i < spline->count; i++) {
        if (!isfinite(spline->knots[i] + spline->values[i])) {
            return bad_input(error, "entry %d is not finite", i);
        }
        if (i > 0 && spline->knots[i] <= spline->knots[i - 1]) {
            return bad_input(error, "its times do not increase at entry %d", i);
        }
    }
    digest_numbers(reader->content, spline->knots, count);
    digest_numbers(reader->content, spline->values, count);
    /* The knots were chosen for a spline of degree `deg`, but LAL's cubic is what defines NR_hdf5.
     */
    spline_fit(spline, SPLINE_NATURAL);
    return true;
}

static bool read_spline(Reader *reader, const char *name, Spline *spline, ChorusError *error) {
    if (!has(reader->file, name)) {
        return bad_input(error, "%s is missing", name);
    }
    const hid_t group = H5Gopen2(reader->file, name, H5P_DEFAULT);
    const bool is_early = has(group, "knots");
    const hid_t times = H5Dopen2(group, is_early ? "knots" : "X", H5P_DEFAULT);
    const hid_t values = H5Dopen2(group, is_early ? "data" : "Y", H5P_DEFAULT);
    const bool done = fill_spline(reader, times, values, spline, error);
    H5Dclose(values);
    H5Dclose(times);
    H5Gclose(group);
    return done || error_within(error, "%s", name);
}

static bool read_modes(Reader *reader, Simulation *simulation, ChorusError *error) {
    /* fmin() passes over the NaN of a missing attribute. */
    const double highest_l = fmin(HIGHEST_SIMULATED_L, hdf5_number(reader->file, "Lmax"));
    for (int l = 2; l <= highest_l; l++) {
        for (int m = -l; m <= l; m++) {
            g_autofree char *amplitude = g_strdup_printf("amp_l%d_m%d", l, m);
            g_autofree char *phase = g_strdup_printf("phase_l%d_m%d", l, m);
            if (!has(reader->file, amplitude) && !has(reader->file, phase)) {
                continue;
            }
            SimulatedMode *mode = &simulation->modes[simulation->mode_count++];
            mode->mode = (Mode){l, m};
            if (!read_spline(reader, amplitude, &mode->amplitude, error) ||
                !read_spline(reader, phase, &mode->phase, error)) {
                return false;
            }
        }
    }
    return simulation->mode_count > 0 ||
           bad_input(error, "it has no amp_l2_m2, so it is not in the LVCNR format. `python -m "
                            "gwchorus.sxs` converts SXS's own files to that");
}

static bool read_mass_ratio(hid_t file, double *mass_ratio, ChorusError *error) {
    const double eta = hdf5_number(file, "eta");
    const double q = hdf5_number(file, "mass2") / hdf5_number(file, "mass1");
    if (q > 0 && isfinite(q)) {
        *mass_ratio = q;
        return !(fabs(symmetric_from_ratio(q) - eta) > 1e-3) ||
               bad_input(error, "its attributes mass1 and mass2 contradict eta");
    }
    *mass_ratio = ratio_from_symmetric(fmin(eta, 0.25));
    return (eta > 0 && eta < 0.2501) ||
           bad_input(error, "it needs the attributes mass1 and mass2, or an eta from 0 to 1/4");
}

/* The attributes NAMEx, NAMEy and NAMEz. If all are missing, an optional vector stays as it is. */
static bool read_vector(hid_t file, const char *name, bool is_optional, Vector3 *vector,
                        ChorusError *error) {
    double components[3];
    int present = 0;
    for (int i = 0; i < 3; i++) {
        g_autofree char *attribute = g_strdup_printf("%s%c", name, 'x' + i);
        components[i] = hdf5_number(file, attribute);
        present += H5Aexists(file, attribute) > 0;
    }
    if (is_optional && present == 0) {
        return true;
    }
    *vector = vector3_load(components);
    return isfinite(vector3_length(*vector)) ||
           bad_input(error, "it needs numbers in the attributes %sx, %sy and %sz", name, name,
                     name);
}

static bool read_initial_state(hid_t file, OrbitState *state, ChorusError *error) {
    *state = (OrbitState){.normal = {0, 0, 1}, .separation = {1, 0, 0}};
    return read_vector(file, "LNhat", true, &state->normal, error) &&
           read_vector(file, "nhat", true, &state->separation, error) &&
           read_vector(file, "spin1", false, &state->spin_1, error) &&
           read_vector(file, "spin2", false, &state->spin_2, error);
}

static bool read_history(Reader *reader, const char *name, Spline *components, ChorusError *error) {
    for (int i = 0; i < 3; i++) {
        g_autofree char *group = g_strdup_printf("%s%c-vs-time", name, 'x' + i);
        if (!read_spline(reader, group, &components[i], error)) {
            return false;
        }
    }
    return true;
}

static bool read_dynamics(Reader *reader, Simulation *simulation, ChorusError *error) {
    static const char FREQUENCY[] = "Omega-vs-time";
    if (has(reader->file, FREQUENCY) &&
        !read_spline(reader, FREQUENCY, &simulation->orbital_frequency, error)) {
        return false;
    }
    if (simulation->format < 2 || !has(reader->file, "LNhatx-vs-time")) {
        return true;
    }
    Dynamics *dynamics = simulation->dynamics = g_new0(Dynamics, 1);
    return read_history(reader, "LNhat", dynamics->normal, error) &&
           read_history(reader, "position1", dynamics->position_1, error) &&
           read_history(reader, "position2", dynamics->position_2, error) &&
           read_history(reader, "spin1", dynamics->spin_1, error) &&
           read_history(reader, "spin2", dynamics->spin_2, error);
}

static void digest_attributes(GChecksum *content, const Simulation *simulation) {
    const OrbitState *state = &simulation->initial;
    const Vector3 vectors[] = {
        state->normal,
        state->separation,
        state->spin_1,
        state->spin_2,
        {simulation->mass_ratio, simulation->lowest_frequency, simulation->format}};
    for (size_t i = 0; i < G_N_ELEMENTS(vectors); i++) {
        digest_numbers(content, (const double[]){vectors[i].x, vectors[i].y, vectors[i].z}, 3);
    }
}

static bool read_file(hid_t file, GChecksum *content, Simulation *simulation, ChorusError *error) {
    const double format = hdf5_number(file, "Format");
    if (!isnan(format) && format != 1 && format != 2 && format != 3) {
        return bad_input(error, "its Format is %g, and only 1, 2 and 3 are known", format);
    }
    simulation->format = isnan(format) ? 0 : (int)format;
    simulation->lowest_frequency = hdf5_number(file, "f_lower_at_1MSUN");
    Reader reader = {file, MOST_KNOTS, content};
    if (!read_modes(&reader, simulation, error) ||
        !read_mass_ratio(file, &simulation->mass_ratio, error) ||
        !read_initial_state(file, &simulation->initial, error) ||
        !read_dynamics(&reader, simulation, error)) {
        return false;
    }
    digest_attributes(content, simulation);
    return simulation_complete(simulation, error);
}

Simulation *simulation_read(const char *path, GChecksum *content, ChorusError *error) {
    const hid_t file = hdf5_open(path, error);
    Simulation *simulation = g_new0(Simulation, 1);
    simulation->name = g_path_get_basename(path);
    if (file < 0 || !read_file(file, content, simulation, error)) {
        error_within(error, "%s", path);
        g_clear_pointer(&simulation, simulation_free);
    }
    H5Fclose(file);
    return simulation;
}
