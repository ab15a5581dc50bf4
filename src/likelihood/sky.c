#include "likelihood/sky.h"

#include <glib.h>

#include "likelihood/geometry.h"

/* Steps of a Kronecker sequence in four dimensions: powers of the root of x^5 = x + 1. */
static const double SEQUENCE_STEPS[] = {0.8566748838545029, 0.7338918566271260, 0.6287067210378087,
                                        0.5385972572236101};
enum { FIRST_TIME, SECOND_TIME, AZIMUTH, POLAR, SEQUENCE_DIMENSIONS };
/* With two detectors a whole vector of azimuths shares a pair of arrival times. A third detector
 * leaves little of that ring. */
enum { LANES_A_RING_WITH_THIRD = 4 };

/* axes[0] points from the loudest detector to the second, and axes[1] on towards the third. */
typedef struct {
    double axes[3][3];
    double second_s, third_along_s, third_across_s;
} RingFrame;

/* What the lanes of one ring share. */
typedef struct {
    int phase;
    double first_arrival_s, cos_polar, weight;
    int cells[GUIDING_DETECTORS];
} Ring;

static const Detector *ranked(const SkyContext *context, int rank) {
    g_assert(rank < MAX_DETECTORS);
    return &context->network->detectors[context->location->loudest_first[rank]];
}

static double fraction(double value) {
    return value - floor(value);
}

int sky_guiding_count(const SkyContext *context) {
    if (context->prior->given[RA]) {
        return context->prior->given[GEOCENT_TIME] ? 0 : 1;
    }
    return MIN(context->network->count, GUIDING_DETECTORS);
}

int sky_on_grid_count(const SkyContext *context) {
    return context->prior->given[RA] ? 0 : MIN(2, context->network->count);
}

static RingFrame ring_frame(const SkyContext *context) {
    RingFrame frame = {.axes = {{0, 0, 1}, {1, 0, 0}}};
    double *pole = frame.axes[0];
    double *across = frame.axes[1];
    if (context->network->count > 1) {
        frame.second_s = baseline(ranked(context, 0), ranked(context, 1), pole);
    }
    if (context->network->count > 2) {
        baseline(ranked(context, 0), ranked(context, 2), across);
    }
    const double length = sqrt(dot(pole, pole));
    frame.third_along_s = dot(across, pole) / length;
    for (int i = 0; i < 3; i++) {
        pole[i] /= length;
        across[i] -= frame.third_along_s * pole[i];
    }
    frame.third_across_s = sqrt(dot(across, across));
    for (int i = 0; i < 3; i++) {
        across[i] /= frame.third_across_s;
    }
    for (int i = 0; i < 3; i++) {
        frame.axes[2][i] =
            pole[(i + 1) % 3] * across[(i + 2) % 3] - pole[(i + 2) % 3] * across[(i + 1) % 3];
    }
    return frame;
}

static double cell_width_s(const SkyContext *context, int rank) {
    return context->arrivals->tables[rank].step * context->products->compression->time_step_s;
}

static double cell_time_s(const SkyContext *context, int rank, int cell) {
    const ArrivalTable *table = &context->arrivals->tables[rank];
    return (table->first_place + cell * table->step) * context->products->compression->time_step_s;
}

/* Draws among the cells within `reach_s` of a time. With none there, the weight becomes zero. */
static int draw_near(const SkyContext *context, int rank, int phase, double time_s, double reach_s,
                     double uniform, double *weight) {
    const double width_s = cell_width_s(context, rank);
    const double offset_s = time_s - cell_time_s(context, rank, 0);
    const Span cells = {(int)fmax(0, ceil((offset_s - reach_s) / width_s)),
                        (int)fmin(context->arrivals->tables[rank].cell_count,
                                  floor((offset_s + reach_s) / width_s) + 1)};
    if (cells.first >= cells.end) {
        *weight = 0;
        return 0;
    }
    return arrivals_draw_cell(context->arrivals, rank, phase, cells, uniform, weight);
}

static Ring draw_ring(const SkyContext *context, const RingFrame *frame, double phase_uniform,
                      const double *uniforms) {
    const TimeRange times = context->prior->window;
    const int guiding_count = sky_guiding_count(context);
    Ring ring = {.weight = 1.0 / context->arrivals->phase_count,
                 .cos_polar = 2 * uniforms[POLAR] - 1};
    ring.phase = arrivals_draw_phase(context->arrivals, phase_uniform, &ring.weight);
    if (guiding_count == 0) {
        ring.first_arrival_s =
            context->given_time_s - dot(ranked(context, 0)->position_s, context->given_direction);
        return ring;
    }
    ring.cells[0] =
        draw_near(context, 0, ring.phase, 0, INFINITY, uniforms[FIRST_TIME], &ring.weight);
    ring.first_arrival_s = cell_time_s(context, 0, ring.cells[0]);
    ring.weight *= cell_width_s(context, 0) / (times.latest_s - times.earliest_s);
    if (guiding_count > 1) {
        ring.cells[1] = draw_near(context, 1, ring.phase, ring.first_arrival_s, frame->second_s,
                                  uniforms[SECOND_TIME], &ring.weight);
        const double lead_s = ring.first_arrival_s - cell_time_s(context, 1, ring.cells[1]);
        ring.cos_polar = CLAMP(lead_s / frame->second_s, -1, 1);
        ring.weight *= cell_width_s(context, 1) / (2 * frame->second_s);
    }
    return ring;
}

/* Draws a cell of the third detector, and an azimuth, in turns, evenly among those that give it. */
static double draw_azimuth(const SkyContext *context, const RingFrame *frame, const Ring *ring,
                           double cell_uniform, double inner_uniform, double *weight) {
    const double middle_s = ring->first_arrival_s - frame->third_along_s * ring->cos_polar;
    const double swing_s =
        frame->third_across_s * sqrt(1 - ring->cos_polar * ring->cos_polar) + 1e-12;
    const double half_s = cell_width_s(context, 2) / 2;
    const int cell =
        draw_near(context, 2, ring->phase, middle_s, swing_s + half_s, cell_uniform, weight);
    const double lead_s = middle_s - cell_time_s(context, 2, cell);
    const double first = acos(CLAMP((lead_s + half_s) / swing_s, -1, 1)) / (2 * M_PI);
    const double last = acos(CLAMP((lead_s - half_s) / swing_s, -1, 1)) / (2 * M_PI);
    *weight *= 2 * (last - first);
    return first + inner_uniform * (last - first);
}

/* The products that the ring's own cells fix. */
static inline void share_ring(const SkyContext *context, const Ring *ring, Span lanes,
                              Batch *batch) {
    const Arrivals *arrivals = context->arrivals;
    for (int rank = 0; rank < context->network->count; rank++) {
        const int d = context->location->loudest_first[rank];
        for (int term = 0; term < FORM_TERMS; term++) {
            for (int lane = lanes.first; lane < lanes.end; lane++) {
                batch->forms[d][term][lane] = arrivals->forms[d][term][ring->phase];
            }
        }
        for (long p = 0; p < POLARISATIONS && rank < sky_on_grid_count(context); p++) {
            const long series = (long)POLARISATIONS * ring->cells[rank] + p;
            const float data =
                arrivals->tables[rank].data[series * arrivals->phase_stride + ring->phase];
            for (int lane = lanes.first; lane < lanes.end; lane++) {
                batch->data[d][p][lane] = data;
            }
        }
    }
}

/* The products of the other detectors, at the times that the direction gives. */
static void follow_direction(const SkyContext *context, Batch *batch) {
    const double time_step_s = context->products->compression->time_step_s;
    for (int rank = sky_on_grid_count(context); rank < context->network->count; rank++) {
        const int d = context->location->loudest_first[rank];
        const Span rows = context->products->detectors[d].rows;
        for (int lane = 0; lane < LANES; lane++) {
            const double direction[3] = {batch->direction[0][lane], batch->direction[1][lane],
                                         batch->direction[2][lane]};
            const double place =
                (batch->time_s[lane] - dot(ranked(context, rank)->position_s, direction)) /
                time_step_s;
            float complex data[POLARISATIONS] = {0};
            if (batch->weight[lane] > 0 && place >= rows.first && place <= rows.end - 1) {
                arrivals_data_at(context->arrivals, context->products, d, batch->phase[lane], place,
                                 data);
            } else {
                batch->weight[lane] = 0;
            }
            batch->data[d][PLUS][lane] = crealf(data[PLUS]);
            batch->data[d][CROSS][lane] = crealf(data[CROSS]);
        }
    }
}

/* Where the lanes of a batch lie in the ring frame. */
typedef struct {
    float cos_polar[LANES], first_arrival_s[LANES];
    double azimuth_turns[LANES];
} RingPlaces;

static inline void place_on_sky(const SkyContext *context, const RingFrame *frame,
                                const RingPlaces *places, Batch *batch) {
    const ExtrinsicPrior *prior = context->prior;
    const double first_time_s = context->products->compression->first_time_s;
    const float slack_s = prior->given[GEOCENT_TIME] ? INFINITY : 0;
    const float earliest_s = (float)(prior->window.earliest_s - first_time_s) - slack_s;
    const float latest_s = (float)(prior->window.latest_s - first_time_s) + slack_s;
    const float free_sky = prior->given[RA] ? 0 : 1;
    const double *reference_s = prior_time_reference(prior->prior)->position_s;
    float along[3][LANES];
#pragma omp simd
    for (int lane = 0; lane < LANES; lane++) {
        float sine;
        float cosine;
        sincos_turns(places->azimuth_turns[lane], &sine, &cosine);
        along[0][lane] = places->cos_polar[lane];
        along[1][lane] = sqrtf(larger(0, 1 - along[0][lane] * along[0][lane])) * cosine;
        along[2][lane] = sqrtf(larger(0, 1 - along[0][lane] * along[0][lane])) * sine;
        batch->time_s[lane] = places->first_arrival_s[lane];
    }
    for (int i = 0; i < 3; i++) {
        const float position_s = (float)ranked(context, 0)->position_s[i];
#pragma omp simd
        for (int lane = 0; lane < LANES; lane++) {
            batch->direction[i][lane] = (float)context->given_direction[i] +
                                        free_sky * (along[0][lane] * (float)frame->axes[0][i] +
                                                    along[1][lane] * (float)frame->axes[1][i] +
                                                    along[2][lane] * (float)frame->axes[2][i]);
            batch->time_s[lane] += position_s * batch->direction[i][lane];
        }
    }
#pragma omp simd
    for (int lane = 0; lane < LANES; lane++) {
        const float time_s = batch->time_s[lane] -
                             (float)reference_s[0] * batch->direction[0][lane] -
                             (float)reference_s[1] * batch->direction[1][lane] -
                             (float)reference_s[2] * batch->direction[2][lane];
        const bool inside = (time_s >= earliest_s) & (time_s <= latest_s);
        batch->weight[lane] = inside ? batch->weight[lane] : 0;
    }
}

VECTORISED void sky_draw(const SkyContext *context, Random *random, int batch_count,
                         Batch *batches) {
    const RingFrame frame = ring_frame(context);
    const int guiding_count = sky_guiding_count(context);
    const int lanes_a_ring = guiding_count == 2 ? LANES : LANES_A_RING_WITH_THIRD;
    const int ring_count = batch_count * LANES / lanes_a_ring;
    const double phase_shift = random_uniform(random);
    double uniforms[SEQUENCE_DIMENSIONS];
    for (int i = 0; i < SEQUENCE_DIMENSIONS; i++) {
        uniforms[i] = random_uniform(random);
    }
    int ring_index = 0;
    for (Batch *batch = batches; batch < batches + batch_count; batch++) {
        RingPlaces places;
        for (int first = 0; first < LANES; first += lanes_a_ring) {
            for (int i = 0; i < SEQUENCE_DIMENSIONS; i++) {
                uniforms[i] = fraction(uniforms[i] + SEQUENCE_STEPS[i]);
            }
            const Ring ring =
                draw_ring(context, &frame, (ring_index++ + phase_shift) / ring_count, uniforms);
            share_ring(context, &ring, (Span){first, first + lanes_a_ring}, batch);
            for (int j = 0; j < lanes_a_ring; j++) {
                batch->phase[first + j] = ring.phase;
                batch->weight[first + j] = (float)ring.weight;
                places.cos_polar[first + j] = (float)ring.cos_polar;
                places.first_arrival_s[first + j] = (float)ring.first_arrival_s;
                places.azimuth_turns[first + j] = (j + uniforms[AZIMUTH]) / lanes_a_ring;
            }
            /* Three detectors cannot tell a direction from its mirror image in their plane. */
            for (int j = 0; guiding_count == GUIDING_DETECTORS && j < lanes_a_ring; j += 2) {
                double weight = ring.weight;
                const double turns =
                    draw_azimuth(context, &frame, &ring, (j + 2 * uniforms[AZIMUTH]) / lanes_a_ring,
                                 uniforms[POLAR], &weight);
                places.azimuth_turns[first + j] = turns;
                places.azimuth_turns[first + j + 1] = -turns;
                batch->weight[first + j] = batch->weight[first + j + 1] = (float)weight;
            }
        }
        place_on_sky(context, &frame, &places, batch);
        follow_direction(context, batch);
    }
}

void sky_point_beams(const SkyContext *context, Location *location, Beam *beams) {
    for (int rank = 0; rank < sky_guiding_count(context); rank++) {
        beams[rank] = (Beam){1, {{.detector = location->loudest_first[rank], .plus = 1}}};
    }
    if (!context->prior->given[RA]) {
        return;
    }
    const Compression *compression = context->products->compression;
    const double *direction = context->given_direction;
    const double first_lead_s = dot(ranked(context, 0)->position_s, direction);
    beams[0].count = context->network->count;
    for (int rank = 0; rank < context->network->count; rank++) {
        float tensor[3][3];
        single_tensor(ranked(context, rank), tensor);
        antenna_pattern((const float (*)[3])tensor, (float)direction[0], (float)direction[1],
                        (float)direction[2], &beams[0].parts[rank].plus,
                        &beams[0].parts[rank].cross);
        beams[0].parts[rank].detector = location->loudest_first[rank];
        beams[0].parts[rank].delay_rows =
            (first_lead_s - dot(ranked(context, rank)->position_s, direction)) /
            compression->time_step_s;
    }
    const TimeRange window = context->prior->window;
    const double shift_s = dot(prior_time_reference(context->prior->prior)->position_s, direction) -
                           first_lead_s - compression->first_time_s;
    location->rows[location->loudest_first[0]] =
        (Span){(int)floor((window.earliest_s + shift_s) / compression->time_step_s),
               (int)ceil((window.latest_s + shift_s) / compression->time_step_s) + 1};
}
