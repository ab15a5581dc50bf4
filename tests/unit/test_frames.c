/* Strain from frame files that the frame library writes, in each of its encodings. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <FrameL.h>
#include <cmocka.h>
#include <glib.h>
#include <glib/gstdio.h>
#include <math.h>
#include <string.h>

#include "io/data/frame_vector.h"

enum { START = 1126259000, RATE = 2048, FRAME_S = 16, FRAME_SAMPLES = RATE * FRAME_S };
enum { RAW = 0, GZIP = 1, ZEROS_SUPPRESSED = 8 };

/* A float holds it. */
static double sample(long index) {
    return (float)(1e-21 * sin(0.37 * (double)index));
}

static char *write_frames(int compression, int bits) {
    char *path = NULL;
    g_close(g_file_open_tmp("chorus-XXXXXX.gwf", &path, NULL), NULL);
    FrFile *file = FrFileONew(path, compression);
    for (int f = 0; f < 3; f++) {
        FrameH *frame = FrameNew("test");
        frame->GTimeS = START + f * FRAME_S;
        frame->GTimeN = 0;
        frame->dt = FRAME_S;
        FrVectFillC(FrProcDataNew(frame, "H1:OTHER", RATE, FRAME_SAMPLES, -64)->data, 1);
        const FrVect *vector = FrProcDataNew(frame, "H1:STRAIN", RATE, FRAME_SAMPLES, -bits)->data;
        for (long i = 0; i < FRAME_SAMPLES; i++) {
            const double value = sample(i + (long)f * FRAME_SAMPLES);
            if (bits == 64) {
                vector->dataD[i] = value;
            } else {
                vector->dataF[i] = (float)value;
            }
        }
        FrameWrite(frame, file);
        FrameFree(frame);
    }
    FrFileOEnd(file);
    return path;
}

static bool holds_samples(const char *path, double from_s, double duration_s, ChorusError *error) {
    Stretch stretch = {.detector = "H1",
                       .channel = "H1:STRAIN",
                       .start_time = START + from_s,
                       .duration_s = duration_s};
    const bool done = stretch_read(&stretch, path, error) && stretch_check(&stretch, error);
    for (int i = 0; done && i < duration_s * RATE; i++) {
        assert_true(stretch.series.samples[i] == sample(i + (long)(from_s * RATE)));
    }
    series_clear(&stretch.series);
    return done;
}

static void every_encoding_gives_the_samples(G_GNUC_UNUSED void **state) {
    const int kinds[][2] = {{GZIP, 64}, {RAW, 64}, {GZIP, 32}, {ZEROS_SUPPRESSED, 32}};
    for (size_t i = 0; i < G_N_ELEMENTS(kinds); i++) {
        g_autofree char *path = write_frames(kinds[i][0], kinds[i][1]);
        ChorusError error;
        assert_true(holds_samples(path, 0, 3 * FRAME_S, &error));
        assert_true(holds_samples(path, 9.3, 4, &error));
        assert_true(holds_samples(path, 14.71, 20, &error));
        assert_false(holds_samples(path, 46, 4, &error));
        g_unlink(path);
    }
}

static void a_streamed_block_is_checked_to_its_end(G_GNUC_UNUSED void **state) {
    g_autofree char *path = write_frames(GZIP, 64);
    FrFile *frames = FrFileINew(path);
    const FrTOCts *entry = FrTOCReadFull(frames)->proc;
    entry = strcmp(entry->name, "H1:STRAIN") == 0 ? entry : entry->next;
    FILE *file = fopen(path, "r+b");
    g_assert(file);
    FrameVector vector = {0};
    assert_true(frame_vector_find(file, (long)entry->position[0], "H1:STRAIN", &vector));
    FrFileIEnd(frames);
    assert_int_equal(fseek(file, vector.data_at + vector.data_size - 100, SEEK_SET), 0);
    assert_true(fputs("flaw", file) >= 0);
    fclose(file);

    ChorusError error;
    assert_false(holds_samples(path, 0, 1, &error));
    assert_non_null(strstr(error.message, "damaged"));
    assert_true(holds_samples(path, FRAME_S, 1, &error));
    g_unlink(path);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_encoding_gives_the_samples),
        cmocka_unit_test(a_streamed_block_is_checked_to_its_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
