/* Runs an analysis, and prints its mean chirp mass.
 *
 *     cc analyse.c $(pkg-config --cflags --libs chorus) -o analyse
 *     ./analyse demo.ini
 */
#include <chorus.h>
#include <stdio.h>

static bool print_line(const char *line, void *stream) {
    if (line) {
        fprintf(stream, "%s\n", line);
    }
    return true;
}

static bool print_chirp_mass(const char *path, ChorusError *error) {
    ChorusResult *result = chorus_result_read(path, error);
    const double *masses = result ? chorus_result_numbers(result, "chirp_mass", error) : NULL;
    if (masses) {
        const int rows = chorus_result_row_count(result);
        double sum = 0;
        for (int row = 0; row < rows; row++) {
            sum += masses[row];
        }
        printf("mean chirp mass %.2f\n", sum / rows);
    }
    chorus_result_free(result);
    return masses != NULL;
}

int main(int count, char **words) {
    if (count != 2) {
        fputs("usage: analyse CONFIG\n", stderr);
        return CHORUS_BAD_INPUT;
    }
    const ChorusOption keys[] = {{"label", "from_c"}, {"effective-samples", "500"}};
    ChorusError error;
    ChorusAnalysis *analysis =
        chorus_analysis_load(words[1], (ChorusOptions){2, keys}, CHORUS_FOR_RUNS, &error);
    const bool done = analysis &&
                      chorus_run(analysis, (ChorusProgress){print_line, stderr}, &error) &&
                      print_chirp_mass(chorus_analysis_describe(analysis)->result_paths[0], &error);
    chorus_analysis_free(analysis);
    if (!done) {
        fprintf(stderr, "%s\n", error.message);
    }
    return done ? CHORUS_OK : (int)error.status;
}
