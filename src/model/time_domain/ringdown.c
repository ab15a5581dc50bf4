#include "model/time_domain/ringdown.h"

static inline Quaternion turn_about(Vector3 axis, double angle) {
    float sine;
    float cosine;
    sincos_turns(angle * (1 / (4 * M_PI)), &sine, &cosine);
    return (Quaternion){cosine, sine * axis.x, sine * axis.y, sine * axis.z};
}

static inline void store_frame(const RingingFrame *frame, double time, const Stretch *stretch,
                               int k) {
    /* The turn back about the normal keeps the rotation minimal. */
    const double angle = frame->rate * time;
    const Quaternion turn = quaternion_product(
        turn_about(frame->axis, angle), turn_about((Vector3){0, 0, 1}, -frame->axis.z * angle));
    const Quaternion q = quaternion_product(frame->start, turn);
    stretch->w[k] = (float)q.w;
    stretch->x[k] = (float)q.x;
    stretch->y[k] = (float)q.y;
    stretch->z[k] = (float)q.z;
}

VECTORISED void ringing_frame_sample(const RingingFrame *frame, double start_time,
                                     const Stretch *stretch) {
    const int count = stretch->count;
#pragma omp simd
    for (int k = stretch_count_before(stretch, start_time); k < count; k++) {
        store_frame(frame, stretch_time(stretch, k) - start_time, stretch, k);
    }
}
