#include "likelihood/rings.h"

#include "likelihood/geometry.h"

/* Steps of a Kronecker sequence in four dimensions: powers of the root of x^5 = x + 1. */
static const double SEQUENCE_STEPS[SEQUENCE_DIMENSIONS] = {0.8566748838545029, 0.7338918566271260,
                                                           0.6287067210378087, 0.5385972572236101};
/* With two detectors a whole vector of azimuths shares a pair of arrival times. A third detector
 * leaves little of that ring. */
enum { AZIMUTHS_WITH_THIRD = 4 };

static void set_axes(RingSequence *sequence) {
    const SkyContext *context = sequence->context;
    const int count = context->network->count;
    const Detector *first = ranked_detector(context, 0);
    const Vector3 second =
        count > 1 ? baseline_s(first, ranked_detector(context, 1)) : (Vector3){0, 0, 1};
    const Vector3 third =
        count > 2 ? baseline_s(first, ranked_detector(context, 2)) : (Vector3){1, 0, 0};
    sequence->second_s = vector3_length(second);
    sequence->axes[0] = vector3_scale(1 / sequence->second_s, second);
    sequence->third_along_s = vector3_dot(third, sequence->axes[0]);
    const Vector3 across = vector3_mix(1, third, -sequence->third_along_s, sequence->axes[0]);
    sequence->third_across_s = vector3_length(across);
    sequence->axes[1] = vector3_scale(1 / sequence->third_across_s, across);
    sequence->axes[2] = vector3_cross(sequence->axes[0], sequence->axes[1]);
}

RingSequence ring_sequence(const SkyContext *context, int direction_count, Random *random) {
    RingSequence sequence = {
        .context = context,
        .azimuth_count = guiding_count(context) == RING_DETECTORS ? LANES : AZIMUTHS_WITH_THIRD};
    set_axes(&sequence);
    sequence.phase_step = (double)sequence.azimuth_count / direction_count;
    sequence.phase_uniform = sequence.phase_step * random_uniform(random);
    for (int i = 0; i < SEQUENCE_DIMENSIONS; i++) {
        sequence.uniforms[i] = random_uniform(random);
    }
    return sequence;
}

/* The next LANES values of one dimension. */
static inline void advance(double *uniform, double step, double uniforms[LANES]) {
#pragma omp simd
    for (int i = 0; i < LANES; i++) {
        uniforms[i] = *uniform + i * step - floor(*uniform + i * step);
    }
    *uniform = uniforms[LANES - 1] + step;
}

/* The times of a table's cells. */
typedef struct {
    double first_s, width_s;
} CellTimes;

static inline CellTimes cell_times(const SkyContext *context, int rank) {
    const ArrivalTable *table = &context->arrivals->tables[rank];
    const double row_s = context->products->compression->time_step_s;
    return (CellTimes){table->first_place * row_s, table->step * row_s};
}

/* Limits each draw to the cells within its reach of its time. */
static inline void limit_cells(const SkyContext *context, int rank, const double *time_s,
                               const double *reach_s, IndexDraws *draws) {
    const CellTimes cells = cell_times(context, rank);
    const int count = context->arrivals->tables[rank].cell_count;
#pragma omp simd
    for (int i = 0; i < LANES; i++) {
        const int first = (int)ceil((time_s[i] - reach_s[i] - cells.first_s) / cells.width_s);
        const int last = (int)floor((time_s[i] + reach_s[i] - cells.first_s) / cells.width_s);
        draws->first[i] = CLAMP(first, 0, count - 1);
        draws->end[i] = CLAMP(last + 1, draws->first[i] + 1, count);
        draws->weight[i] = MAX(first, 0) <= MIN(last, count - 1) ? draws->weight[i] : 0;
    }
}

static inline void draw_first_time(RingSequence *sequence, IndexDraws *draws, Rings *rings) {
    const SkyContext *context = sequence->context;
    const TimeRange window = context->prior->window;
    const CellTimes cells = cell_times(context, 0);
    for (int i = 0; i < LANES; i++) {
        draws->first[i] = 0;
        draws->end[i] = context->arrivals->tables[0].cell_count;
    }
    advance(&sequence->uniforms[FIRST_TIME], SEQUENCE_STEPS[FIRST_TIME], draws->uniform);
    arrivals_draw_cells(context->arrivals, 0, rings->phase, draws, rings->cells[0]);
    for (int i = 0; i < LANES; i++) {
        rings->first_arrival_s[i] = cells.first_s + rings->cells[0][i] * cells.width_s;
        draws->weight[i] *= cells.width_s / (window.latest_s - window.earliest_s);
    }
}

static inline void draw_second_time(RingSequence *sequence, IndexDraws *draws, Rings *rings) {
    const SkyContext *context = sequence->context;
    const CellTimes cells = cell_times(context, 1);
    double reach_s[LANES];
    for (int i = 0; i < LANES; i++) {
        reach_s[i] = sequence->second_s;
    }
    limit_cells(context, 1, rings->first_arrival_s, reach_s, draws);
    advance(&sequence->uniforms[SECOND_TIME], SEQUENCE_STEPS[SECOND_TIME], draws->uniform);
    arrivals_draw_cells(context->arrivals, 1, rings->phase, draws, rings->cells[1]);
    for (int i = 0; i < LANES; i++) {
        const double ahead_s =
            rings->first_arrival_s[i] - cells.first_s - rings->cells[1][i] * cells.width_s;
        rings->cos_polar[i] = CLAMP(ahead_s / sequence->second_s, -1, 1);
        draws->weight[i] *= cells.width_s / (2 * sequence->second_s);
    }
}

static inline double turns_of(double cosine) {
    return acosf((float)CLAMP(cosine, -1, 1)) / (2 * M_PI);
}

/* Draws a cell of the third detector, and an azimuth evenly among those that give it. Three
 * detectors cannot tell a direction from its mirror image in their plane, so both are taken. */
static inline void draw_mirror_pair(const RingSequence *sequence, IndexDraws *draws,
                                    const double *inner_uniforms, int pair, Rings *rings) {
    const SkyContext *context = sequence->context;
    const CellTimes cells = cell_times(context, 2);
    double middle_s[LANES];
    double swing_s[LANES];
    double reach_s[LANES];
#pragma omp simd
    for (int i = 0; i < LANES; i++) {
        const double cosine = rings->cos_polar[i];
        middle_s[i] = rings->first_arrival_s[i] - sequence->third_along_s * cosine;
        swing_s[i] = sequence->third_across_s * sqrt(1 - cosine * cosine) + 1e-12;
        reach_s[i] = swing_s[i] + cells.width_s / 2;
    }
    limit_cells(context, 2, middle_s, reach_s, draws);
    int chosen[LANES];
    arrivals_draw_cells(context->arrivals, 2, rings->phase, draws, chosen);
    for (int i = 0; i < LANES; i++) {
        const double ahead_s = middle_s[i] - cells.first_s - chosen[i] * cells.width_s;
        const double first = turns_of((ahead_s + cells.width_s / 2) / swing_s[i]);
        const double width = turns_of((ahead_s - cells.width_s / 2) / swing_s[i]) - first;
        rings->azimuth_turns[pair][i] = first + inner_uniforms[i] * width;
        rings->azimuth_turns[pair + 1][i] = -rings->azimuth_turns[pair][i];
        rings->weight[pair][i] = rings->weight[pair + 1][i] = draws->weight[i] * 2 * width;
    }
}

static inline void draw_azimuths(RingSequence *sequence, const IndexDraws *so_far,
                                 const double *spare_uniforms, Rings *rings) {
    const int count = sequence->azimuth_count;
    const bool guided = guiding_count(sequence->context) == GUIDING_DETECTORS;
    double shifts[LANES];
    advance(&sequence->uniforms[AZIMUTH], SEQUENCE_STEPS[AZIMUTH], shifts);
    for (int j = 0; !guided && j < count; j++) {
        for (int i = 0; i < LANES; i++) {
            rings->azimuth_turns[j][i] = (j + shifts[i]) / count;
            rings->weight[j][i] = so_far->weight[i];
        }
    }
    for (int j = 0; guided && j < count; j += 2) {
        IndexDraws draws = *so_far;
        for (int i = 0; i < LANES; i++) {
            draws.uniform[i] = (j + 2 * shifts[i]) / count;
        }
        draw_mirror_pair(sequence, &draws, spare_uniforms, j, rings);
    }
}

VECTORISED void rings_draw(RingSequence *sequence, Rings *rings) {
    const SkyContext *context = sequence->context;
    const double given_arrival_s =
        context->given_time_s - lead_s(ranked_detector(context, 0), context->given_direction);
    double polar[LANES];
    advance(&sequence->uniforms[POLAR], SEQUENCE_STEPS[POLAR], polar);
    IndexDraws draws;
    advance(&sequence->phase_uniform, sequence->phase_step, draws.uniform);
    for (int i = 0; i < LANES; i++) {
        draws.first[i] = 0;
        draws.end[i] = context->arrivals->phase_count;
        draws.weight[i] = 1.0 / context->arrivals->phase_count;
        rings->first_arrival_s[i] = given_arrival_s;
        rings->cos_polar[i] = 2 * polar[i] - 1;
    }
    arrivals_draw_phases(context->arrivals, &draws, rings->phase);
    if (guiding_count(context) > 0) {
        draw_first_time(sequence, &draws, rings);
    }
    if (guiding_count(context) > 1) {
        draw_second_time(sequence, &draws, rings);
    }
    draw_azimuths(sequence, &draws, polar, rings);
}
