#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <FrameL.h>
#include <cmocka.h>
#include <glib.h>
#include <glib/gstdio.h>
#include <lal/Date.h>
#include <lal/DetResponse.h>
#include <lal/LALSimulation.h>
#include <lal/TimeDelay.h>
#include <math.h>
#include <string.h>

#include "base/random.h"
#include "detector/injection.h"
#include "io/data/stretch.h"
#include "likelihood/plain.h"

static const char *const NAMES[MAX_DETECTORS] = {"H1", "K1", "L1", "V1"};
enum { START = 1200000000 };

static Parameters random_point(Random *random) {
    return (Parameters){40,
                        20,
                        0.5,
                        0.4,
                        1,
                        2,
                        3,
                        4,
                        .theta_jn = M_PI * random_uniform(random),
                        .phase = 2 * M_PI * random_uniform(random),
                        .psi = M_PI * random_uniform(random),
                        .ra = 2 * M_PI * random_uniform(random),
                        .dec = asin(2 * random_uniform(random) - 1),
                        .luminosity_distance = 500,
                        .geocent_time = START + 4 * random_uniform(random)};
}

static void responses_are_lals(void **state) {
    (void)state;
    Random random = {1};
    for (int trial = 0; trial < 200; trial++) {
        Parameters p = random_point(&random);
        p.geocent_time += 1e8 * random_normal(&random);
        const char *name = NAMES[trial % MAX_DETECTORS];
        Detector detector;
        ChorusError error;
        assert_true(detector_named(name, &detector, &error));
        const Response response = detector_response(&detector, &p);
        const LALDetector *site = XLALDetectorPrefixToLALDetector(name);
        LIGOTimeGPS time;
        XLALGPSSetREAL8(&time, p.geocent_time);
        double plus = 0;
        double cross = 0;
        XLALComputeDetAMResponse(&plus, &cross, site->response, p.ra, p.dec, p.psi,
                                 XLALGreenwichMeanSiderealTime(&time));
        assert_true(hypot(response.plus - plus, response.cross - cross) < 1e-9);
        const double delay_s = XLALTimeDelayFromEarthCenter(site->location, p.ra, p.dec, &time);
        assert_true(fabs(response.delay_s - delay_s) < 1e-12);
    }
}

static Network noisy_network(void) {
    Network network = {.count = MAX_DETECTORS,
                       .start_time = START,
                       .duration_s = 4,
                       .first_bin = 83,
                       .end_bin = 1999};
    for (int i = 0; i < network.count; i++) {
        Detector *detector = &network.detectors[i];
        ChorusError error;
        NoiseCurve curve;
        assert_true(detector_named(NAMES[i], detector, &error));
        assert_true(noise_curve_design(default_design(NAMES[i]), &curve));
        detector->strain = g_new0(double complex, network.end_bin);
        detector->inverse_psd = g_new0(double, network.end_bin);
        for (int k = network.first_bin + 10 * i; k < network.end_bin; k++) {
            detector->inverse_psd[k] = 1 / noise_curve_at(&curve, k / network.duration_s);
        }
        noise_curve_clear(&curve);
    }
    add_gaussian_noise(&network, 4096, 1);
    return network;
}

/* Adding a signal to the data changes -(d|d)/2 by -Re(d|h) - (h|h)/2. */
static void the_plain_likelihood_is_the_obvious_sum(void **state) {
    (void)state;
    Network network = noisy_network();
    const ModelSettings settings = {.name = "IMRPhenomXPHM",
                                    .duration_s = 4,
                                    .start_frequency_hz = 20,
                                    .maximum_frequency_hz = 512,
                                    .reference_frequency_hz = 20};
    ChorusError error;
    Model *model = model_create(&settings, &error);
    Polarisations signal = polarisations_create(&settings, network.end_bin);
    Random random = {2};
    for (int trial = 0; trial < 10; trial++) {
        const Parameters point = random_point(&random);
        PlainLikelihood *likelihood = plain_likelihood_create(&network);
        Overlaps overlaps;
        assert_true(plain_overlaps(likelihood, model, &point, &overlaps));
        plain_likelihood_free(likelihood);
        double expected = noise_log_likelihood(&network);
        for (int i = 0; i < network.count; i++) {
            expected -= creal(overlaps.data_signal[i]) + overlaps.signal_signal[i] / 2;
        }
        assert_true(model_polarisations(model, &point, &signal));
        inject_into_network(&network, &signal, &point);
        assert_true(fabs(noise_log_likelihood(&network) - expected) < 2e-3);
    }
    polarisations_free(&signal);
    model_free(model);
    network_clear(&network);
}

/* Frames of one second and 16 samples, each of which holds its own time. */
static void write_frames(const char *path, const int *seconds, int count) {
    FrFile *file = FrFileONew((char *)path, 0);
    for (int i = 0; i < count; i++) {
        FrameH *frame = FrameHNew("test");
        frame->GTimeS = START + seconds[i];
        frame->GTimeN = 0;
        frame->dt = 1;
        const FrProcData *channel = FrProcDataNew(frame, "H1:STRAIN", 16, 16, -32);
        for (int k = 0; k < 16; k++) {
            channel->data->dataF[k] = (float)(seconds[i] + k / 16.0);
        }
        assert_int_equal(FrameWrite(frame, file), FR_OK);
        FrameFree(frame);
    }
    FrFileOEnd(file);
}

static void frames_are_joined_and_gaps_refused(void **state) {
    (void)state;
    g_autofree char *folder = g_dir_make_tmp(NULL, NULL);
    g_autofree char *path = g_build_filename(folder, "strain.gwf", NULL);
    write_frames(path, (const int[]){0, 1, 2, 4}, 4);
    ChorusError error;
    Stretch stretch = {
        .detector = "H1", .channel = "H1:STRAIN", .start_time = START + 0.3, .duration_s = 2};
    assert_true(stretch_read(&stretch, path, &error) && stretch_check(&stretch, &error));
    assert_true(stretch.series.start_time == START + 0.25);
    for (int k = 0; k < 32; k++) {
        assert_true(stretch.series.samples[k] == 0.25 + k / 16.0);
    }
    series_clear(&stretch.series);
    stretch.duration_s = 4;
    assert_true(stretch_read(&stretch, path, &error));
    assert_false(stretch_check(&stretch, &error));
    assert_non_null(strstr(error.message, "lacks 1200000003.000"));
    stretch.channel = "H1:OTHER";
    assert_false(stretch_read(&stretch, path, &error));
    assert_non_null(strstr(error.message, "lists H1:STRAIN"));
    series_clear(&stretch.series);
    g_unlink(path);
    g_rmdir(folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(responses_are_lals),
        cmocka_unit_test(the_plain_likelihood_is_the_obvious_sum),
        cmocka_unit_test(frames_are_joined_and_gaps_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
