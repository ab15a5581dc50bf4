#include "model/phenomt/mode_table.h"

#include <glib.h>

enum { REAL, IMAGINARY, TURNS, COLUMNS_A_MODE };

/* Knots are spaced in proportion to their distance from the peak plus this time. */
static const double PEAK_WIDTH = 15;
static const double RINGDOWN_SPACING = 0.15;
/* The merger's start is a knot: the one of this number before the peak. */
enum { MERGER_KNOTS = 24 };
/* Before this the spacing grows a little more slowly, which holds the phase's error near 1e-4. */
static const double LONG_INSPIRAL = 1500;
/* LAL looks for the start no earlier. */
static const double EARLIEST_TIME = -1e9;
/* A spline is least accurate in its last pieces, so it starts this many early. */
enum { SPARE_KNOTS = 2 };
/* The ringdown is over when its power has fallen to this share of the peak's. */
static const double SILENCE = 1e-9;

static GArray *knot_times(void) {
    GArray *times = g_array_new(false, false, sizeof(double));
    const double spacing = pow(1 - PHENOMT_MERGER_START / PEAK_WIDTH, 1.0 / MERGER_KNOTS) - 1;
    double time = 0;
    while (time < PHENOMT_END_TIME) {
        g_array_append_val(times, time);
        time += RINGDOWN_SPACING * (PEAK_WIDTH + time);
    }
    g_array_append_val(times, time);
    time = 0;
    while (time > 2 * EARLIEST_TIME) {
        time -= spacing * (PEAK_WIDTH - time) * pow(fmax(1, -time / LONG_INSPIRAL), -5. / 32);
        g_array_prepend_val(times, time);
    }
    return times;
}

ModeTable mode_table_create(int mode_count, const Mode *modes) {
    GArray *times = knot_times();
    const int count = (int)times->len;
    const int columns = mode_count * COLUMNS_A_MODE;
    return (ModeTable){.mode_count = mode_count,
                       .modes = modes,
                       .time_count = count,
                       .times = (void *)g_array_free(times, false),
                       .spline = spline_create(columns, count),
                       .orbital_frequency = g_new(double, count),
                       .sampled = g_new(double, columns *MOST_TIMES_AT_ONCE)};
}

void mode_table_free(ModeTable *table) {
    g_free(table->times);
    spline_free(&table->spline);
    g_free(table->orbital_frequency);
    g_free(table->sampled);
}

/* Returns the power in all modes there. */
static double add_knot(ModeTable *table, const Ansatz *ansatz, double time,
                       double reference_phase) {
    Spline *spline = &table->spline;
    const int knot = spline->count++;
    const OrbitPoint orbit = ansatz_orbit(ansatz, time);
    spline->knots[knot] = time;
    table->orbital_frequency[knot] = orbit.orbital_frequency;
    double power = 0;
    for (int i = 0; i < table->mode_count; i++) {
        double complex amplitude = 0;
        double phase = 0;
        ansatz_mode(ansatz, i, &orbit, &amplitude, &phase);
        spline_column(spline, i * COLUMNS_A_MODE + REAL)[knot] = creal(amplitude);
        spline_column(spline, i * COLUMNS_A_MODE + IMAGINARY)[knot] = cimag(amplitude);
        spline_column(spline, i * COLUMNS_A_MODE + TURNS)[knot] =
            (table->modes[i].m * reference_phase - phase) / (2 * M_PI);
        power += creal(amplitude * conj(amplitude));
    }
    return power;
}

void mode_table_fill(ModeTable *table, const Ansatz *ansatz, double reference_time,
                     double start_time) {
    const double reference_phase = ansatz_orbit(ansatz, reference_time).phase / 2;
    int first = table->time_count - 1;
    while (first > SPARE_KNOTS && table->times[first] > fmin(start_time, 0)) {
        first--;
    }
    table->spline.count = 0;
    double peak_power = 0;
    for (int i = first - SPARE_KNOTS; i < table->time_count; i++) {
        const double power = add_knot(table, ansatz, table->times[i], reference_phase);
        peak_power = fmax(peak_power, power);
        if (table->times[i] > PEAK_WIDTH && power <= SILENCE * peak_power) {
            break;
        }
    }
    spline_fit(&table->spline, SPLINE_NOT_A_KNOT);
}

double mode_table_highest_frequency(const ModeTable *table) {
    double turns = 0;
    for (int i = 0; i < table->mode_count; i++) {
        const double *slopes = spline_slopes(&table->spline, i * COLUMNS_A_MODE + TURNS);
        turns = fmax(turns, fabs(slopes[table->spline.count - 1]));
    }
    return 2 * M_PI * turns;
}

VECTORISED void mode_table_sample(ModeTable *table, int count, const double *times,
                                  const Stretch *stretch, int first) {
    spline_sample_all(&table->spline, count, times, table->sampled, count);
    for (int i = 0; i < table->mode_count; i++) {
        const double *columns = table->sampled + i * COLUMNS_A_MODE * count;
        float *real = stretch->real[i] + first;
        float *imag = stretch->imag[i] + first;
#pragma omp simd
        for (int k = 0; k < count; k++) {
            float sine = 0;
            float cosine = 0;
            sincos_turns(columns[TURNS * count + k], &sine, &cosine);
            const float amplitude_real = (float)columns[REAL * count + k];
            const float amplitude_imag = (float)columns[IMAGINARY * count + k];
            real[k] = amplitude_real * cosine - amplitude_imag * sine;
            imag[k] = amplitude_real * sine + amplitude_imag * cosine;
        }
    }
}
