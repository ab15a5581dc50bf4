#include "likelihood/arrivals.h"

#include <float.h>
#include <glib.h>
#include <string.h>

#include "base/matrix.h"

/* The likelihood's peak in phase is at least 1/(2 SNR) wide. */
static const double PHASES_PER_SNR = 4;
/* In units of the peak's least width in time, 1/(2 pi f SNR). */
static const double CELL_WIDTH = 2;
/* The delay between two detectors spans 20 ms or more, and needs several cells. */
static const double WIDEST_CELL_S = 0.0008;
/* The draws follow this power of the likelihood, since coherence moves its peak a little. */
static const float TEMPERING = 0.8F;
/* Every cell and phase keeps this chance, relative to the best. */
static const float LEAST_CHANCE = 1e-4F;
/* Amplitudes that are integrated, and not maximised, lower a peak in ln L by about this. A weak
 * peak then stands little above the times at which there is no signal. */
static const float OCCAM_FACTOR = 4;
/* Keeps a faint polarisation from being amplified in one detector, as the prior on distance does.
 */
static const float DETECTOR_RIDGE = 1.5F;

static float least_chance(float peak) {
    return LEAST_CHANCE + bounded_exp(TEMPERING * (OCCAM_FACTOR - peak));
}

/* At LANES phases, whose multiples have these cosines and sines. */
static inline void sum_beats(int count, const float complex *beats, const float *cosines,
                             const float *sines, float *form) {
    memset(form, 0, LANES * sizeof *form);
    for (long n = 0; n < count; n++) {
#pragma omp simd
        for (int j = 0; j < LANES; j++) {
            form[j] +=
                crealf(beats[n]) * cosines[n * LANES + j] - cimagf(beats[n]) * sines[n * LANES + j];
        }
    }
}

VECTORISED static void fill_phases(Arrivals *arrivals, const Products *products) {
    const int stride = arrivals->phase_stride;
    float cosines[MAX_BEATS][LANES];
    float sines[MAX_BEATS][LANES];
    for (int first = 0; first < stride; first += LANES) {
#pragma omp simd
        for (int j = 0; j < LANES; j++) {
            cosines[0][j] = 1;
            sines[0][j] = 0;
            sincos_turns(arrivals_phase(arrivals, first + j) / (2 * M_PI), &sines[1][j],
                         &cosines[1][j]);
        }
        for (int n = 2; n < MAX_BEATS; n++) {
#pragma omp simd
            for (int j = 0; j < LANES; j++) {
                cosines[n][j] = cosines[n - 1][j] * cosines[1][j] - sines[n - 1][j] * sines[1][j];
                sines[n][j] = sines[n - 1][j] * cosines[1][j] + cosines[n - 1][j] * sines[1][j];
            }
        }
        for (long i = 0; i < products->harmonics->count; i++) {
            const int order = products->harmonics->order[i];
            float *phasor = arrivals->phasors + 2 * i * stride + first;
#pragma omp simd
            for (int j = 0; j < LANES; j++) {
                phasor[j] = cosines[abs(order)][j];
                phasor[stride + j] = (order < 0 ? 1.0F : -1.0F) * sines[abs(order)][j];
            }
        }
        for (int d = 0; d < products->compression->detector_count; d++) {
            for (int term = 0; term < FORM_TERMS; term++) {
                sum_beats(products->beat_count, products->detectors[d].beats[term],
                          (float *)cosines, (float *)sines, arrivals->forms[d][term] + first);
            }
        }
    }
}

/* At LANES cells or fewer, from `first` on. */
static inline void add_rows(const Products *products, const BeamPart *part, int first,
                            ArrivalTable *table) {
    const long width = 2L * products->harmonics->count;
    const int count = MIN(LANES, table->cell_count - first);
    double places[LANES];
    for (int n = 0; n < LANES; n++) {
        places[n] = table->first_place + (first + n) * table->step + part->delay_rows;
    }
    float rows[LANES][MAX_ROW_WIDTH];
    products_rows_at(products, part->detector, count, places, rows);
    for (int n = 0; n < count; n++) {
        float *sum = table->rows + (first + n) * width * POLARISATIONS;
        for (long i = 0; i < width; i++) {
            const LinearInPsi data = data_in_psi(part->pattern, rows[n][i], rows[n][width + i]);
            sum[i] += data.c;
            sum[width + i] -= data.s;
        }
    }
}

VECTORISED static void fill_data(const Arrivals *arrivals, const Products *products,
                                 const Beam *beam, ArrivalTable *table) {
    const int width = 2 * products->harmonics->count;
    const size_t series = padded_to_row_group(POLARISATIONS * table->cell_count);
    floats_reserve(&table->rows, &table->rows_capacity, series * width);
    floats_reserve(&table->data, &table->data_capacity, series * arrivals->phase_stride);
    memset(table->rows, 0, series * width * sizeof *table->rows);
    for (int first = 0; first < table->cell_count; first += LANES) {
        for (int part = 0; part < beam->count; part++) {
            add_rows(products, &beam->parts[part], first, table);
        }
    }
    matrix_multiply((int)series, width, arrivals->phase_stride, (MatrixView){table->rows, width, 1},
                    arrivals->phasors, table->data);
}

static inline void beam_forms(const Arrivals *arrivals, const Beam *beam,
                              float forms[][MAX_PHASES]) {
    for (int term = 0; term < FORM_TERMS; term++) {
        memset(forms[term], 0, arrivals->phase_stride * sizeof(float));
    }
    for (int part = 0; part < beam->count; part++) {
        const float (*own)[MAX_PHASES] = arrivals->forms[beam->parts[part].detector];
        const Pattern pattern = beam->parts[part].pattern;
#pragma omp simd
        for (int j = 0; j < arrivals->phase_stride; j++) {
            const QuadraticInPsi form = form_in_psi(pattern, own[0][j], own[1][j], own[2][j]);
            forms[0][j] += form.cc;
            forms[1][j] -= form.cs;
            forms[2][j] += form.ss;
        }
    }
}

static float beam_peak(const Location *location, const Beam *beam) {
    return beam->count > 1 ? location->network_peak : location->peak[beam->parts[0].detector];
}

/* Fills the table's chances, and adds ln of their total to each phase's score. */
VECTORISED static void fill_chances(const Arrivals *arrivals, const Location *location,
                                    const Beam *beam, ArrivalTable *table, float *phase_scores) {
    const int detector = beam->parts[0].detector;
    const long stride = arrivals->phase_stride;
    const float ridge = DETECTOR_RIDGE / (2 * beam_peak(location, beam) + 4) +
                        1 / (location->loudest[detector] + 1e-9F);
    floats_reserve(&table->cumulative, &table->cumulative_capacity,
                   (table->cell_count + 1) * stride);
    float forms[FORM_TERMS][MAX_PHASES];
    beam_forms(arrivals, beam, forms);
    float inverse[FORM_TERMS][MAX_PHASES];
    float best[MAX_PHASES];
#pragma omp simd
    for (int j = 0; j < stride; j++) {
        const float power = forms[0][j] + forms[2][j] + FLT_MIN;
        const float plus = forms[0][j] / power + ridge;
        const float mixed = forms[1][j] / power;
        const float cross = forms[2][j] / power + ridge;
        const float scale = TEMPERING / (2 * power * (plus * cross - mixed * mixed));
        inverse[0][j] = scale * cross;
        inverse[1][j] = -2 * scale * mixed;
        inverse[2][j] = scale * plus;
        best[j] = table->cumulative[j] = 0;
    }
    /* Noise gives a weak signal several peaks. The first draw prefers those seen elsewhere too. */
    const bool seek_support = beam->count == 1 && detector == location->loudest_first[0] &&
                              table->cell_count * table->step > 8 * SCAN_STRIDE;
    for (long cell = 0; cell < table->cell_count; cell++) {
        const long scan_cell =
            lround((table->first_place + (double)cell * table->step) / SCAN_STRIDE);
        const float support = seek_support ? TEMPERING * location->support[detector][scan_cell] : 0;
        const float *plus = table->data + POLARISATIONS * cell * stride;
        const float *cross = plus + stride;
        float *scores = table->cumulative + (cell + 1) * stride;
#pragma omp simd
        for (int j = 0; j < stride; j++) {
            scores[j] = support + plus[j] * (inverse[0][j] * plus[j] + inverse[1][j] * cross[j]) +
                        inverse[2][j] * cross[j] * cross[j];
            best[j] = larger(best[j], scores[j]);
        }
    }
    const float least = least_chance(beam_peak(location, beam));
    float *sums = table->cumulative;
    for (int cell = 0; cell < table->cell_count; cell++) {
        sums += stride;
#pragma omp simd
        for (long j = 0; j < stride; j++) {
            sums[j] = sums[j - stride] + least + bounded_exp(sums[j] - best[j]);
        }
    }
#pragma omp simd
    for (int j = 0; j < stride; j++) {
        phase_scores[j] += best[j] + logf(sums[j]);
    }
}

static void place_cells(const Products *products, const Location *location, const Beam *beam,
                        Random *random, ArrivalTable *table) {
    const double width_s = 1 / (2 * M_PI * products->dominant_rms_frequency_hz *
                                sqrt(2 * beam_peak(location, beam) / products->dominant_share));
    const Span rows = location->rows[beam->parts[0].detector];
    table->step =
        fmin(1, fmin(WIDEST_CELL_S, CELL_WIDTH * width_s) / products->compression->time_step_s);
    const double offset = table->step * random_uniform(random);
    table->first_place = rows.first + offset;
    table->cell_count = MAX(1, (int)ceil((rows.end - 1 - table->first_place) / table->step));
}

void arrivals_prepare(Arrivals *arrivals, const Products *products, const Location *location,
                      int beam_count, const Beam *beams, bool one_phase, Random *random) {
    const double snr = sqrt(2 * location->network_peak / products->dominant_share);
    arrivals->phase_count =
        one_phase ? 1 : padded_to_lanes((int)fmin(MAX_PHASES, PHASES_PER_SNR * snr + 1));
    arrivals->phase_stride = padded_to_lanes(arrivals->phase_count);
    arrivals->first_phase =
        one_phase ? 0 : 2 * M_PI * random_uniform(random) / arrivals->phase_count;
    if (!arrivals->phasors) {
        arrivals->phasors = floats_create(2L * MAX_HARMONICS * MAX_PHASES);
    }
    fill_phases(arrivals, products);

    float scores[MAX_PHASES] = {0};
    for (int rank = 0; rank < beam_count; rank++) {
        place_cells(products, location, &beams[rank], random, &arrivals->tables[rank]);
        fill_data(arrivals, products, &beams[rank], &arrivals->tables[rank]);
        fill_chances(arrivals, location, &beams[rank], &arrivals->tables[rank], scores);
    }
    const float least = least_chance(location->network_peak / (float)MAX(1, beam_count));
    float best = scores[0];
    for (int j = 0; j < arrivals->phase_count; j++) {
        best = larger(best, scores[j]);
    }
    for (int j = 0; j < arrivals->phase_count; j++) {
        arrivals->phase_cumulative[j + 1] =
            arrivals->phase_cumulative[j] + least + bounded_exp(scores[j] - best);
    }
}

void arrivals_free(Arrivals *arrivals) {
    g_aligned_free(arrivals->phasors);
    for (int rank = 0; rank < GUIDING_DETECTORS; rank++) {
        g_aligned_free(arrivals->tables[rank].data);
        g_aligned_free(arrivals->tables[rank].cumulative);
        g_aligned_free(arrivals->tables[rank].rows);
    }
}

/* Bisects all lanes in step. Lane i reads cumulative[columns[i] + index * stride]. */
VECTORISED static void draw_indices(const float *cumulative, const int *columns, int stride,
                                    IndexDraws *draws, int *indices) {
    double wanted[LANES];
    double totals[LANES];
    int at[LANES];
    int counts[LANES];
    int longest = 0;
    for (int i = 0; i < LANES; i++) {
        at[i] = columns[i] + draws->first[i] * stride;
        counts[i] = draws->end[i] - draws->first[i];
        totals[i] = (double)cumulative[at[i] + counts[i] * stride] - cumulative[at[i]];
        wanted[i] = cumulative[at[i]] + draws->uniform[i] * totals[i];
        longest = MAX(longest, counts[i]);
        indices[i] = draws->first[i];
    }
    for (; longest > 1; longest -= longest / 2) {
#pragma omp simd
        for (int i = 0; i < LANES; i++) {
            const int half = counts[i] / 2;
            const int step = cumulative[at[i] + half * stride] <= wanted[i] ? half : 0;
            at[i] += step * stride;
            indices[i] += step;
            counts[i] -= half;
        }
    }
    for (int i = 0; i < LANES; i++) {
        const double chance = (double)cumulative[at[i] + stride] - cumulative[at[i]];
        draws->weight[i] *= chance > 0 ? totals[i] / chance : 0;
    }
}

void arrivals_draw_phases(const Arrivals *arrivals, IndexDraws *draws, int *phases) {
    static const int ONE_COLUMN[LANES] = {0};
    draw_indices(arrivals->phase_cumulative, ONE_COLUMN, 1, draws, phases);
}

void arrivals_draw_cells(const Arrivals *arrivals, int rank, const int *phases, IndexDraws *draws,
                         int *cells) {
    draw_indices(arrivals->tables[rank].cumulative, phases, arrivals->phase_stride, draws, cells);
}
