/* A small simulated analysis for the tests of the likelihood and the coordinates. */
#pragma once

#include <glib/gstdio.h>

#include <cmocka.h>

#include "io/run/analysis_load.h"

/* `priors` and `settings` come last, and so replace what is here. */
static inline Job *simulated_job(double distance_mpc, const char *priors, const char *settings) {
    g_autofree char *text = g_strdup_printf(
        "detectors = [H1, L1]\ntrigger-time = 1239082262\nduration = 4\n"
        "sampling-frequency = 1024\nminimum-frequency = 20\ngaussian-noise = True\n"
        "generation-seed = 5\nenforce-signal-duration = False\n"
        "waveform-approximant = IMRPhenomXPHM\n"
        "injection-dict = {mass_1: 50, mass_2: 20, a_1: 0.7, a_2: 0.3, tilt_1: 1.2, tilt_2: 2,"
        " phi_12: 1, phi_jl: 2, theta_jn: 1.1, phase: 0.7, psi: 0.4, ra: 1.3, dec: -0.6,"
        " luminosity_distance: %g, geocent_time: 1239082262}\n"
        "prior-dict = {%s}\n%s\n",
        distance_mpc, priors, settings);
    g_autofree char *path = NULL;
    g_close(g_file_open_tmp("chorus-XXXXXX.ini", &path, NULL), NULL);
    assert_true(g_file_set_contents(path, text, -1, NULL));
    ChorusError error;
    Job *job = analysis_load(path, (Options){0}, LOAD_EVERYTHING, &error);
    assert_int_equal(g_remove(path), 0);
    if (!job) {
        fail_msg("%s", error.message);
    }
    return job;
}
