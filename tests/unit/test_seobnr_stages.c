/* Each stage of SEOBNRv5PHM against pyseobnr's values. tests/peers/make_seobnr_table.py makes the
 * table, and says what its lists hold. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <glib.h>

#include "model/seobnr/hamiltonian.h"
#include "model/seobnr/waveform.h"

enum { BINARIES = 5, LONGEST_LIST = 64 };

typedef struct {
    GKeyFile *table;
    char *name;
    Waveform *waveform;
} Case;

typedef struct {
    double at[LONGEST_LIST];
} List;

static List expected(const Case *binary, const char *key) {
    gsize count = 0;
    g_autofree double *values =
        g_key_file_get_double_list(binary->table, binary->name, key, &count, NULL);
    assert_true(count > 0 && count <= LONGEST_LIST);
    List list = {0};
    memcpy(list.at, values, count * sizeof *values);
    return list;
}

static void assert_close(const Case *binary, double complex found, double complex wanted,
                         double tolerance, const char *what) {
    if (!(cabs(found - wanted) <= tolerance)) {
        fail_msg("%s, %s: %.10g%+.10gi is %g from pyseobnr's", binary->name, what, creal(found),
                 cimag(found), cabs(found - wanted));
    }
}

#define ASSERT_CLOSE(found, wanted, tolerance)                                                     \
    assert_close(binary, found, wanted, tolerance, #found)
#define FOR_EACH_BINARY for (const Case *binary = *state; binary->name; binary++)

static int solve_all(void **state) {
    GKeyFile *table = g_key_file_new();
    assert_true(g_key_file_load_from_file(table, "unit/data/seobnr.ini", G_KEY_FILE_NONE, NULL));
    g_auto(GStrv) names = g_key_file_get_groups(table, NULL);
    assert_int_equal(g_strv_length(names), BINARIES);
    const int modes[EOB_MODES] = {MODE_22, MODE_21, MODE_33, MODE_32, MODE_44, MODE_43, MODE_55};
    Case *cases = *state = g_new0(Case, BINARIES + 1);
    for (int i = 0; i < BINARIES; i++) {
        cases[i] = (Case){table, g_strdup(names[i]), eob_waveform_create(EOB_MODES, modes)};
        const List masses = expected(&cases[i], "binary");
        const List given = expected(&cases[i], "source");
        const Source source = {
            .masses = masses_of(fmax(masses.at[0], masses.at[1]), fmin(masses.at[0], masses.at[1])),
            .chi = {vector3_load(given.at + 2), vector3_load(given.at + 5)},
            .frame = {.w = 1},
            .start_frequency = given.at[0],
            .reference_frequency = given.at[1]};
        assert_true(eob_waveform_solve(cases[i].waveform, &source));
    }
    return 0;
}

static int free_all(void **state) {
    FOR_EACH_BINARY {
        eob_waveform_free(binary->waveform);
        g_free(binary->name);
    }
    g_key_file_free(((Case *)*state)->table);
    g_free(*state);
    return 0;
}

/* Ours are interpolated between a few dozen steps. */
static void spins_precess_alike(void **state) {
    FOR_EACH_BINARY {
        const List wanted = expected(binary, "spins");
        const Precession *precession = &binary->waveform->orbit.precession;
        const Spins spins = eob_spins_at(precession, wanted.at[0]);
        for (int body = 0; body < 2; body++) {
            ASSERT_CLOSE(spins.along_normal[body], wanted.at[1 + body], 3e-5);
            ASSERT_CLOSE(spins.along_momentum[body], wanted.at[3 + body], 3e-5);
        }
        ASSERT_CLOSE(spins.product, wanted.at[5], 1e-4);
        Vector3 total;
        const Quaternion frame = eob_frame_at(precession, wanted.at[0], &total);
        const Quaternion normal = quaternion_product(
            quaternion_product(frame, (Quaternion){.z = 1}), quaternion_inverse(frame));
        ASSERT_CLOSE(normal.x + I * normal.y, wanted.at[6] + I * wanted.at[7], 1e-4);
    }
}

static double torque_along_a_vector(const Multipoles *multipoles, const double *point) {
    double values[ORBIT_COLUMNS * DOUBLE_LANES];
    const Columns points = {1, DOUBLE_LANES, values};
    for (int column = 0; column < ORBIT_COLUMNS; column++) {
        column_of(points, column)[0] = point[column];
        columns_pad(points, column);
    }
    double torques[DOUBLE_LANES];
    eob_torques(multipoles, points, torques);
    return torques[0];
}

static void hamiltonian_and_flux_agree_in_the_plunge(void **state) {
    FOR_EACH_BINARY {
        Orbit *orbit = &binary->waveform->orbit;
        const Masses masses = orbit->hamiltonian.masses;
        const List given = expected(binary, "spins");
        const double *square = orbit->precession.square;
        const Spins spins = {{given.at[1], given.at[2]},
                             {given.at[3], given.at[4]},
                             {square[0], square[1]},
                             given.at[5]};
        List point = expected(binary, "state");
        const double p_r = point.at[ORBIT_P_R];
        const double p_phi = point.at[ORBIT_P_PHI];
        const Couplings couplings = eob_couplings(masses, spins);
        const Potentials potentials =
            eob_potentials(&orbit->hamiltonian, &couplings, point.at[ORBIT_RADIUS]);
        const Motion motion = eob_motion(&potentials, masses.nu, p_r, p_phi);
        point.at[ORBIT_ENERGY] = motion.energy;
        point.at[ORBIT_FREQUENCY] = motion.frequency;
        point.at[ORBIT_CIRCULAR_FREQUENCY] = eob_motion(&potentials, masses.nu, 0, p_phi).frequency;
        point.at[ORBIT_CHI_1] = spins.along_normal[0];
        point.at[ORBIT_CHI_2] = spins.along_normal[1];
        eob_multipoles_hold(&orbit->multipoles, spins.along_normal);
        const double torque = eob_torque(&orbit->multipoles, point.at);
        ASSERT_CLOSE(torque_along_a_vector(&orbit->multipoles, point.at) / torque, 1, 1e-13);

        const List wanted = expected(binary, "slopes");
        const double tolerance = 1e-9;
        ASSERT_CLOSE(motion.energy, wanted.at[0], tolerance);
        ASSERT_CLOSE(motion.velocity, wanted.at[1], tolerance);
        ASSERT_CLOSE(motion.frequency, wanted.at[2], tolerance);
        ASSERT_CLOSE(motion.force + p_r / p_phi * torque, wanted.at[3], tolerance);
        ASSERT_CLOSE(torque, wanted.at[4], tolerance / 10);
    }
}

static void inspiral_agrees(void **state) {
    FOR_EACH_BINARY {
        const List wanted = expected(binary, "orbit");
        double found[ORBIT_COLUMNS];
        spline_sample_all(&binary->waveform->orbit.path, 1, wanted.at, found, 1);
        ASSERT_CLOSE(found[ORBIT_RADIUS], wanted.at[1 + ORBIT_RADIUS], 1e-4);
        ASSERT_CLOSE(found[ORBIT_PHASE], wanted.at[1 + ORBIT_PHASE], 1e-4);
        ASSERT_CLOSE(found[ORBIT_P_R] / wanted.at[1 + ORBIT_P_R], 1, 3e-3);
        ASSERT_CLOSE(found[ORBIT_P_PHI], wanted.at[1 + ORBIT_P_PHI], 1e-5);
        ASSERT_CLOSE(found[ORBIT_FREQUENCY] / wanted.at[1 + ORBIT_FREQUENCY], 1, 1e-5);
    }
}

static void plunge_ends_at_the_same_attachment(void **state) {
    FOR_EACH_BINARY {
        const List wanted = expected(binary, "attachment");
        const Attachment *attachment = &binary->waveform->attachment;
        ASSERT_CLOSE(attachment->time, wanted.at[0], 0.1);
        ASSERT_CLOSE(attachment->frequency, wanted.at[1], 1e-4);
        ASSERT_CLOSE(attachment->chi[0], wanted.at[2], 1e-4);
        ASSERT_CLOSE(binary->waveform->peak_time, expected(binary, "peak").at[0], 0.1);
    }
}

static void remnant_agrees(void **state) {
    FOR_EACH_BINARY {
        const Remnant remnant = binary->waveform->remnant;
        const List wanted = expected(binary, "remnant");
        ASSERT_CLOSE(remnant.mass, wanted.at[0], 1e-6);
        ASSERT_CLOSE(remnant.spin, wanted.at[1], 1e-5);
        ASSERT_CLOSE(remnant.isco_radius, wanted.at[2], 1e-4);
        const List ringing = expected(binary, "quasinormal");
        for (int mode = 0; mode < EOB_MODES; mode++) {
            ASSERT_CLOSE(eob_quasinormal(&binary->waveform->spectrum, remnant, mode),
                         ringing.at[2 * mode] + I * ringing.at[2 * mode + 1], 3e-5);
        }
    }
}

static void fits_agree(void **state) {
    FOR_EACH_BINARY {
        const FitVariables at = fit_variables(binary->waveform->orbit.hamiltonian.masses,
                                              expected(binary, "attachment").at + 2);
        const List wanted = expected(binary, "fits");
        for (int mode = 0; mode < EOB_MODES; mode++) {
            const MergerValues merger = eob_merger_values(at, mode);
            const RingdownShape shape = eob_ringdown_shape(at, mode);
            const double found[] = {merger.amplitude, merger.slope, merger.curvature,
                                    merger.frequency, merger.chirp, shape.c1,
                                    shape.c2,         shape.d1,     shape.d2};
            for (size_t i = 0; i < G_N_ELEMENTS(found); i++) {
                const double value = wanted.at[mode * G_N_ELEMENTS(found) + i];
                ASSERT_CLOSE(found[i], value, 1e-7 * fabs(value) + 1e-12);
            }
        }
    }
}

/* Each mode is held to a share of its own size, so that a weak one cannot hide. */
static void compare_modes(const Case *binary, const char *stage, double share) {
    const List wanted = expected(binary, stage);
    float frame[4][LANES];
    float modes[EOB_MODES][2][LANES];
    Stretch stretch = {.count = 1,
                       .first_time = wanted.at[0],
                       .step = 1,
                       .w = frame[0],
                       .x = frame[1],
                       .y = frame[2],
                       .z = frame[3]};
    for (int mode = 0; mode < EOB_MODES; mode++) {
        stretch.real[mode] = modes[mode][0];
        stretch.imag[mode] = modes[mode][1];
    }
    eob_waveform_sample(binary->waveform, 0, &stretch);
    const Quaternion turn =
        quaternion_product((Quaternion){wanted.at[1], -wanted.at[2], -wanted.at[3], -wanted.at[4]},
                           (Quaternion){*frame[0], *frame[1], *frame[2], *frame[3]});
    ASSERT_CLOSE(vector3_length((Vector3){turn.x, turn.y, turn.z}), 0, 5e-4);
    for (int mode = 0; mode < EOB_MODES; mode++) {
        const double complex value = wanted.at[5 + 2 * mode] + I * wanted.at[6 + 2 * mode];
        ASSERT_CLOSE(*modes[mode][0] + I * *modes[mode][1], value, share * cabs(value));
    }
}

static void modes_and_frame_agree_in_the_inspiral(void **state) {
    FOR_EACH_BINARY {
        compare_modes(binary, "inspiral", 2e-3);
    }
}

/* The corrections take second derivatives across steps, which pyseobnr's noise moves. */
static void modes_and_frame_agree_through_the_merger(void **state) {
    FOR_EACH_BINARY {
        compare_modes(binary, "plunge", 2e-2);
        compare_modes(binary, "ringdown", 2e-2);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spins_precess_alike),
        cmocka_unit_test(hamiltonian_and_flux_agree_in_the_plunge),
        cmocka_unit_test(inspiral_agrees),
        cmocka_unit_test(plunge_ends_at_the_same_attachment),
        cmocka_unit_test(remnant_agrees),
        cmocka_unit_test(fits_agree),
        cmocka_unit_test(modes_and_frame_agree_in_the_inspiral),
        cmocka_unit_test(modes_and_frame_agree_through_the_merger),
    };
    return cmocka_run_group_tests(tests, solve_all, free_all);
}
