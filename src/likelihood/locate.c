#include "likelihood/locate.h"

#include <glib.h>

#include "base/matrix.h"
#include "likelihood/geometry.h"

/* A time is dropped when the dominant harmonic's ln L there is this far below its best, */
static const float NEGLIGIBLE_LOG_LIKELIHOOD = 15;
/* and further by these shares of the best: for what the other harmonics could change, */
static const float CROSS_TALK_SHARE = 0.04F;
static const float SHARE_OF_OTHER_HARMONICS = 0.3F;
/* for a given phase or polarisation, over which the scores maximise, */
static const float GIVEN_ANGLE_SHARE = 0.25F;
/* and for a peak that falls between the cells of the scan. */
static const float SCAN_LOSS_SHARE = 0.12F;
/* A peak must pay for the small volume that it fills. Below this ln L it may not outweigh all the
 * times at which there is no signal, and none is dropped. */
static const float DECISIVE_PEAK = 45;
/* All those times together hold less than this ln L, whatever the noise. */
static const float MOST_WITHOUT_SIGNAL = 5;
/* Below this ln L, a second look would drop few times. */
static const float WORTH_A_SECOND_LOOK = 60;

/* Scores at evenly spaced times, for each detector. */
typedef struct {
    double step_s;
    Span spans[MAX_DETECTORS];
    float *scores[MAX_DETECTORS];
    float *support[MAX_DETECTORS];
} Look;

VECTORISED static void find_support(const Network *network, const Look *look, int detector) {
    const Span own = look->spans[detector];
    float *support = look->support[detector];
    for (int i = own.first; i < own.end; i++) {
        support[i] = 0;
    }
    for (int other = 0; other < network->count; other++) {
        if (other == detector) {
            continue;
        }
        const Vector3 between_s =
            baseline_s(&network->detectors[detector], &network->detectors[other]);
        const int reach = (int)ceil(vector3_length(between_s) / look->step_s);
        for (int i = own.first; i < own.end; i++) {
            const int end = MIN(look->spans[other].end, i + reach + 1);
            float best = 0;
#pragma omp simd reduction(max : best)
            for (int j = MAX(look->spans[other].first, i - reach); j < end; j++) {
                best = larger(best, look->scores[other][j]);
            }
            support[i] += best;
        }
    }
}

/* The score below which a time may be dropped. A score is at the best amplitudes, so it is well
 * above what its time adds to the integral. */
static float least_score(float peak, float margin_share, float negligible) {
    const float beside_peak =
        peak < DECISIVE_PEAK ? -INFINITY : peak * (1 - margin_share) - NEGLIGIBLE_LOG_LIKELIHOOD;
    return negligible > MOST_WITHOUT_SIGNAL && margin_share < 1
               ? fmaxf(beside_peak, fminf(peak, negligible) * (1 - margin_share))
               : beside_peak;
}

/* Narrows every span to the times that matter, and their neighbours. */
static void narrow(const Network *network, float margin_share, float negligible, Look *look,
                   Location *location) {
    for (int d = 0; d < network->count; d++) {
        find_support(network, look, d);
    }
    location->network_peak = 0;
    for (int d = 0; d < network->count; d++) {
        const Span whole = look->spans[d];
        const float *scores = look->scores[d];
        const float *support = look->support[d];
        int best = whole.first;
        for (int i = whole.first; i < whole.end; i++) {
            best = scores[i] + support[i] > scores[best] + support[best] ? i : best;
        }
        const float peak = scores[best] + support[best];
        const float least = least_score(peak, margin_share, negligible);
        Span kept = whole;
        while (kept.first < best && scores[kept.first + 1] + support[kept.first + 1] < least) {
            kept.first++;
        }
        while (kept.end - 1 > best && scores[kept.end - 2] + support[kept.end - 2] < least) {
            kept.end--;
        }
        look->spans[d] = kept;
        location->peak[d] = scores[best];
        location->network_peak = fmaxf(location->network_peak, peak);
    }
}

/* Lowers the scores that would take a nearer source than the prior allows. */
static void limit_loudness(float loudest, Span span, float *scores) {
    for (int i = span.first; i < span.end; i++) {
        scores[i] =
            2 * scores[i] > loudest ? sqrtf(2 * scores[i] * loudest) - loudest / 2 : scores[i];
    }
}

static void rank_detectors(int count, Location *location) {
    for (int d = 0; d < count; d++) {
        int place = d;
        for (; place > 0 && location->peak[location->loudest_first[place - 1]] < location->peak[d];
             place--) {
            location->loudest_first[place] = location->loudest_first[place - 1];
        }
        location->loudest_first[place] = d;
    }
}

/* The scan cells that a signal can reach. */
static Span reachable_cells(const Compression *compression, const Detector *detector,
                            const ExtrinsicPrior *prior) {
    const TimeRange times = prior->window;
    const Vector3 reference_s = vector3_load(prior_time_reference(prior->prior)->position_s);
    const double radius_s =
        vector3_length(vector3_mix(1, vector3_load(detector->position_s), -1, reference_s));
    const double step_s = SCAN_STRIDE * compression->time_step_s;
    return (Span){(int)floor((times.earliest_s - radius_s - compression->first_time_s) / step_s),
                  (int)ceil((times.latest_s + radius_s - compression->first_time_s) / step_s) + 1};
}

void locate_signal(const Network *network, const ExtrinsicPrior *prior, Products *products,
                   float negligible, Location *location) {
    const Compression *compression = products->compression;
    const size_t rows = compression->row_count;
    floats_reserve(&location->storage, &location->storage_capacity, 3 * rows * network->count);
    Look scan = {.step_s = SCAN_STRIDE * compression->time_step_s};
    Look close = {.step_s = compression->time_step_s};
    for (int d = 0; d < network->count; d++) {
        scan.scores[d] = close.scores[d] = location->storage + 3 * rows * d;
        scan.support[d] = location->support[d] = scan.scores[d] + rows;
        close.support[d] = scan.support[d] + rows;
        scan.spans[d] = reachable_cells(compression, &network->detectors[d], prior);
        products_scan(products, d, scan.scores[d]);
        location->loudest[d] =
            crealf(products->dominant_overlap[d][0] + products->dominant_overlap[d][2]) /
            (prior->distance.nearest_mpc * prior->distance.nearest_mpc);
        limit_loudness(location->loudest[d], scan.spans[d], scan.scores[d]);
    }
    /* The scores take any direction and time to be possible. Under a prior that rules some out, a
     * lower peak may win, and none is dropped. */
    const float margin_share =
        prior->given[RA] || prior->shaped
            ? 1
            : CROSS_TALK_SHARE + SHARE_OF_OTHER_HARMONICS * (float)(1 - products->dominant_share) +
                  (prior->given[PHASE] || prior->given[PSI] ? GIVEN_ANGLE_SHARE : 0);
    narrow(network, margin_share + SCAN_LOSS_SHARE, negligible, &scan, location);
    for (int d = 0; d < network->count; d++) {
        close.spans[d] =
            (Span){SCAN_STRIDE * scan.spans[d].first, SCAN_STRIDE * (scan.spans[d].end - 1) + 1};
        products_fill(products, d, close.spans[d]);
    }
    if (margin_share < 1 && location->network_peak > WORTH_A_SECOND_LOOK) {
        for (int d = 0; d < network->count; d++) {
            products_score_rows(products, d, close.spans[d], close.scores[d]);
            limit_loudness(location->loudest[d], close.spans[d], close.scores[d]);
        }
        narrow(network, margin_share, negligible, &close, location);
    }
    for (int d = 0; d < network->count; d++) {
        location->rows[d] = close.spans[d];
    }
    rank_detectors(network->count, location);
}

void location_free(Location *location) {
    g_aligned_free(location->storage);
}
