#include "likelihood/sky.h"

#include "likelihood/geometry.h"

/* Where the lanes of a batch lie around the rings' axes. */
typedef struct {
    float cos_polar[LANES], first_arrival_s[LANES];
    double azimuth_turns[LANES];
} RingPlaces;

/* Gives these lanes one ring's azimuths, and the products that its phase and cells fix. */
static inline void take_ring(const SkyContext *context, const Rings *rings, int ring, Span lanes,
                             RingPlaces *places, Batch *batch) {
    const Arrivals *arrivals = context->arrivals;
    g_assert(lanes.first >= 0);
    const int phase = rings->phase[ring];
    for (int lane = lanes.first; lane < lanes.end; lane++) {
        batch->phase[lane] = phase;
        batch->weight[lane] = (float)rings->weight[lane - lanes.first][ring];
        places->azimuth_turns[lane] = rings->azimuth_turns[lane - lanes.first][ring];
        places->cos_polar[lane] = (float)rings->cos_polar[ring];
        places->first_arrival_s[lane] = (float)rings->first_arrival_s[ring];
    }
    for (int rank = 0; rank < context->network->count; rank++) {
        const int d = context->location->loudest_first[rank];
        for (int term = 0; term < FORM_TERMS; term++) {
            fill_lanes(batch->forms[d][term], lanes, arrivals->forms[d][term][phase]);
        }
        for (long p = 0; p < POLARISATIONS && rank < on_grid_count(context); p++) {
            const long series = (long)POLARISATIONS * rings->cells[rank][ring] + p;
            fill_lanes(batch->data[d][p], lanes,
                       arrivals->tables[rank].data[series * arrivals->phase_stride + phase]);
        }
    }
}

static inline void place_on_sky(const RingSequence *sequence, const RingPlaces *places,
                                Batch *batch) {
    const SkyContext *context = sequence->context;
    const float free_sky = context->prior->given[RA] ? 0 : 1;
    float along[3][LANES];
#pragma omp simd
    for (int lane = 0; lane < LANES; lane++) {
        float sine;
        float cosine;
        sincos_turns(places->azimuth_turns[lane], &sine, &cosine);
        const float cos_polar = places->cos_polar[lane];
        along[0][lane] = free_sky * cos_polar;
        along[1][lane] = free_sky * sqrtf(larger(0, 1 - cos_polar * cos_polar)) * cosine;
        along[2][lane] = free_sky * sqrtf(larger(0, 1 - cos_polar * cos_polar)) * sine;
    }
    double given[3];
    double axes[3][3];
    vector3_store(context->given_direction, given);
    for (int axis = 0; axis < 3; axis++) {
        vector3_store(sequence->axes[axis], axes[axis]);
    }
    for (int i = 0; i < 3; i++) {
#pragma omp simd
        for (int lane = 0; lane < LANES; lane++) {
            batch->direction[i][lane] = (float)given[i] + along[0][lane] * (float)axes[0][i] +
                                        along[1][lane] * (float)axes[1][i] +
                                        along[2][lane] * (float)axes[2][i];
        }
    }
    const double *first_s = ranked_detector(context, 0)->position_s;
#pragma omp simd
    for (int lane = 0; lane < LANES; lane++) {
        batch->time_s[lane] = places->first_arrival_s[lane] + batch_lead_s(batch, lane, first_s);
    }
}

static inline void drop_outside_time_prior(const SkyContext *context, Batch *batch) {
    const ExtrinsicPrior *prior = context->prior;
    const double first_time_s = context->products->compression->first_time_s;
    const float earliest_s = (float)(prior->window.earliest_s - first_time_s);
    const float latest_s = (float)(prior->window.latest_s - first_time_s);
    const double *reference_s = prior_time_reference(prior->prior)->position_s;
#pragma omp simd
    for (int lane = 0; lane < LANES; lane++) {
        const float time_s = batch->time_s[lane] - batch_lead_s(batch, lane, reference_s);
        const bool inside = (time_s >= earliest_s) & (time_s <= latest_s);
        batch->weight[lane] = inside ? batch->weight[lane] : 0;
    }
}

/* A detector's products at the times that the directions give. */
static inline void follow_directions(const SkyContext *context, int detector, Batch *batch) {
    const Products *products = context->products;
    const Span filled = products->detectors[detector].rows;
    double places[LANES];
#pragma omp simd
    for (int lane = 0; lane < LANES; lane++) {
        const double place = batch_arrival_s(batch, lane, &context->network->detectors[detector]) /
                             products->compression->time_step_s;
        const bool inside = (place >= filled.first) & (place <= filled.end - 1);
        places[lane] = inside ? place : filled.first;
        batch->weight[lane] = inside ? batch->weight[lane] : 0;
    }
    float rows[LANES][MAX_ROW_WIDTH];
    products_rows_at(products, detector, LANES, places, rows);
    for (int lane = 0; lane < LANES; lane++) {
        for (int p = 0; p < POLARISATIONS; p++) {
            batch->data[detector][p][lane] = crealf(
                arrivals_at_phase(context->arrivals, products, rows[lane], p, batch->phase[lane]));
        }
    }
}

VECTORISED void sky_draw(const SkyContext *context, Random *random, int batch_count,
                         Batch *batches) {
    RingSequence sequence = ring_sequence(context, batch_count * LANES, random);

    Rings rings;
    int ring = 0;
    for (Batch *batch = batches; batch < batches + batch_count; batch++) {
        if (ring % LANES == 0) {
            rings_draw(&sequence, &rings);
        }
        RingPlaces places = {0};
        for (int first = 0; first < LANES; first += sequence.azimuth_count) {
            take_ring(context, &rings, ring++ % LANES,
                      (Span){first, first + sequence.azimuth_count}, &places, batch);
        }
        place_on_sky(&sequence, &places, batch);
        if (!context->prior->given[GEOCENT_TIME]) {
            drop_outside_time_prior(context, batch);
        }
        for (int rank = on_grid_count(context); rank < context->network->count; rank++) {
            follow_directions(context, context->location->loudest_first[rank], batch);
        }
    }
}

void sky_point_beams(const SkyContext *context, Location *location, Beam *beams) {
    for (int rank = 0; rank < guiding_count(context); rank++) {
        beams[rank] = (Beam){1, {{.detector = location->loudest_first[rank], .pattern.plus = 1}}};
    }
    if (!context->prior->given[RA]) {
        return;
    }
    const Compression *compression = context->products->compression;
    const Vector3 direction = context->given_direction;
    const double first_lead_s = lead_s(ranked_detector(context, 0), direction);
    beams[0].count = context->network->count;
    for (int rank = 0; rank < context->network->count; rank++) {
        const Detector *detector = ranked_detector(context, rank);
        const Tensor tensor = tensor_of(detector);
        beams[0].parts[rank] = (BeamPart){
            .detector = location->loudest_first[rank],
            .delay_rows = (first_lead_s - lead_s(detector, direction)) / compression->time_step_s,
            .pattern = antenna_pattern(&tensor, (float)direction.x, (float)direction.y,
                                       (float)direction.z)};
    }
    const TimeRange window = context->prior->window;
    const Vector3 reference_s =
        vector3_load(prior_time_reference(context->prior->prior)->position_s);
    const double shift_s =
        vector3_dot(reference_s, direction) - first_lead_s - compression->first_time_s;
    location->rows[location->loudest_first[0]] =
        (Span){(int)floor((window.earliest_s + shift_s) / compression->time_step_s),
               (int)ceil((window.latest_s + shift_s) / compression->time_step_s) + 1};
}
