#include "model/phenomt/frame.h"

#include <lal/LALConstants.h>
#include <lal/LALSimIMRPhenomXUtilities.h>

#include "model/spin_precession.h"

enum { ROTATION = SPIN_STATE_SIZE, STATE_SIZE = ROTATION + 4, MOST_STEPS = 20000 };

/* Of each step. The frame is then right to about 1e-4. */
static const double TOLERANCE = 1e-6;
/* The paths reach this far past the reference time at least, so that neither is empty. */
static const double SHORTEST_PATH = 1e-3;

PhenomTFrame phenomt_frame_create(void) {
    return (PhenomTFrame){.before = ode_path_create(STATE_SIZE, MOST_STEPS),
                          .after = ode_path_create(STATE_SIZE, MOST_STEPS)};
}

void phenomt_frame_free(PhenomTFrame *frame) {
    ode_path_free(&frame->before);
    ode_path_free(&frame->after);
}

void phenomt_frame_hold_still(PhenomTFrame *frame) {
    frame->precesses = false;
    frame->precession_rate = 0;
    frame->counter_rate = 0;
}

typedef struct {
    const Ansatz *ansatz;
    SpinEquations equations;
} Evolution;

static Quaternion rotation_in(const double *state) {
    return (Quaternion){state[ROTATION], state[ROTATION + 1], state[ROTATION + 2],
                        state[ROTATION + 3]};
}

static void slope(double time, const double *state, double *rates, void *context) {
    const Evolution *evolution = context;
    const double v = cbrt(ansatz_orbital_frequency(evolution->ansatz, time));
    spin_precession_rates(&evolution->equations, v, state, rates);
    const Vector3 half_turning = vector3_scale(
        0.5, vector3_cross(vector3_load(state + ORBIT_NORMAL), vector3_load(rates + ORBIT_NORMAL)));
    const Quaternion rate = quaternion_product(
        (Quaternion){0, half_turning.x, half_turning.y, half_turning.z}, rotation_in(state));
    rates[ROTATION] = rate.w;
    vector3_store((Vector3){rate.x, rate.y, rate.z}, rates + ROTATION + 1);
}

/* To third post-Newtonian order, with spin-orbit terms: Pratten et al., arXiv:2004.06503, 4.14. */
static double orbital_angular_momentum(const Binary *binary, double eta, double v) {
    const double delta = sqrt(1 - 4 * eta);
    const double sum = binary->spin_1[2] + binary->spin_2[2];
    const double difference = delta * (binary->spin_1[2] - binary->spin_2[2]);
    const double series[] = {
        1,
        0,
        1.5 + eta / 6,
        5. / 6 * ((eta - 2) * sum - 2 * difference),
        (81 + eta * (eta - 57)) / 24,
        -7. / 144 * ((72 + eta * (2 * eta - 121)) * sum + (72 - 31 * eta) * difference),
        (10935 + eta * (2214 * M_PI * M_PI - 62001 + eta * (1674 + 7 * eta))) / 1296,
    };
    double total = 0;
    for (int power = 6; power >= 0; power--) {
        total = total * v + series[power];
    }
    return eta / v * total;
}

static Vector3 total_spin(const double *state) {
    return vector3_mix(1, vector3_load(state + SPIN_1), 1, vector3_load(state + SPIN_2));
}

/* The direction of the total angular momentum at the reference frequency. */
static Vector3 precession_axis(const Binary *binary, double eta, const double *state,
                               double reference_frequency_hz) {
    const double total_mass_s = (binary->mass_1_msun + binary->mass_2_msun) * LAL_MTSUN_SI;
    Vector3 total = total_spin(state);
    total.z +=
        orbital_angular_momentum(binary, eta, cbrt(M_PI * total_mass_s * reference_frequency_hz));
    const double length = vector3_length(total);
    return length < 1e-10 ? (Vector3){0, 0, 1} : vector3_scale(1 / length, total);
}

/* The aligned-spin fit, with the spin in the orbit's plane added in quadrature. */
static double final_spin(const Binary *binary, double eta, const double *state) {
    const double total_mass = binary->mass_1_msun + binary->mass_2_msun;
    const double share_1 = binary->mass_1_msun / total_mass;
    const double share_2 = binary->mass_2_msun / total_mass;
    const Vector3 normal = vector3_load(state + ORBIT_NORMAL);
    const double aligned = XLALSimIMRPhenomXFinalSpin2017(
        eta, vector3_dot(normal, vector3_load(state + SPIN_1)) / (share_1 * share_1),
        vector3_dot(normal, vector3_load(state + SPIN_2)) / (share_2 * share_2));
    const double in_plane = vector3_length(vector3_cross(normal, total_spin(state)));
    return copysign(fmin(1, hypot(aligned, in_plane)), aligned);
}

bool phenomt_frame_evolve(PhenomTFrame *frame, const Ansatz *ansatz, const Binary *binary,
                          double reference_frequency_hz, double reference_time, double start_time) {
    Evolution evolution = {.ansatz = ansatz};
    double state[STATE_SIZE] = {[ROTATION] = 1};
    spin_equations_for(binary, SPIN_TERMS_PHENOM_T, &evolution.equations, state);
    const OdeProblem problem = {.slope = slope,
                                .context = &evolution,
                                .absolute_tolerance = TOLERANCE,
                                .first_step = 0.03 * fabs(reference_time) + 1};
    const double earliest = fmin(start_time, reference_time - SHORTEST_PATH);
    const double latest = fmax(0, reference_time + SHORTEST_PATH);
    if (ode_solve(&problem, reference_time, state, earliest, &frame->before) != ODE_REACHED_END ||
        ode_solve(&problem, reference_time, state, latest, &frame->after) != ODE_REACHED_END) {
        return false;
    }

    const double *peak = ode_node(&frame->after, frame->after.count - 1);
    frame->precesses = true;
    frame->reference_time = reference_time;
    frame->final_spin = final_spin(binary, ansatz->eta, peak);
    frame->at_peak = rotation_in(peak);
    frame->axis = precession_axis(binary, ansatz->eta, state, reference_frequency_hz);
    frame->precession_rate = ansatz_ringdown_precession(ansatz, frame->final_spin);
    frame->counter_rate =
        -frame->precession_rate * vector3_dot(frame->axis, vector3_load(peak + ORBIT_NORMAL));
    return true;
}

static inline void sample_path(const OdePath *path, const double *times, int from, int to,
                               float *const *components) {
    double values[MOST_TIMES_AT_ONCE];
    for (int c = 0; c < 4 && from < to; c++) {
        ode_sample(path, ROTATION + c, to - from, times + from, values + from);
        for (int k = from; k < to; k++) {
            components[c][k] = (float)values[k];
        }
    }
}

static inline void sample_ringdown(const PhenomTFrame *frame, const double *times, int from, int to,
                                   float *const *components) {
    const Vector3 axis = frame->axis;
    const Quaternion at_peak = frame->at_peak;
    const double precession = frame->precession_rate / (4 * M_PI);
    const double counter = frame->counter_rate / (4 * M_PI);
    float *w = components[0];
    float *x = components[1];
    float *y = components[2];
    float *z = components[3];
#pragma omp simd
    for (int k = from; k < to; k++) {
        float sine = 0;
        float cosine = 0;
        float counter_sine = 0;
        float counter_cosine = 0;
        sincos_turns(precession * times[k], &sine, &cosine);
        sincos_turns(counter * times[k], &counter_sine, &counter_cosine);
        const Quaternion rotation = quaternion_product(
            quaternion_product((Quaternion){cosine, sine * axis.x, sine * axis.y, sine * axis.z},
                               at_peak),
            (Quaternion){counter_cosine, 0, 0, counter_sine});
        w[k] = (float)rotation.w;
        x[k] = (float)rotation.x;
        y[k] = (float)rotation.y;
        z[k] = (float)rotation.z;
    }
}

static inline int count_before(double limit, int count, const double *times) {
    int before = 0;
    for (int k = 0; k < count; k++) {
        before += times[k] < limit;
    }
    return before;
}

VECTORISED void phenomt_frame_sample(const PhenomTFrame *frame, int count, const double *times,
                                     const Stretch *stretch, int first) {
    float *const components[] = {stretch->w + first, stretch->x + first, stretch->y + first,
                                 stretch->z + first};
    if (!frame->precesses) {
        for (int c = 0; c < 4; c++) {
            for (int k = 0; k < count; k++) {
                components[c][k] = c == 0;
            }
        }
        return;
    }
    const int reference = count_before(frame->reference_time, count, times);
    const int peak = count_before(0, count, times);
    sample_path(&frame->before, times, 0, reference, components);
    sample_path(&frame->after, times, reference, peak, components);
    sample_ringdown(frame, times, peak, count, components);
}
