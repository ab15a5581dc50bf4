#include "model/phenomt/frame.h"

#include <lal/LALConstants.h>

#include "model/phenom.h"
#include "model/spin_precession.h"

enum { ROTATION = SPIN_STATE_SIZE, STATE_SIZE = ROTATION + 4, MOST_STEPS = 20000 };

/* Of each step. The frame is then right to about 1e-4. */
static const double TOLERANCE = 1e-6;
/* The path starts this long before the reference time at least, so that it is never empty. */
static const double SHORTEST_PATH = 1e-3;
/* LAL takes a binary as aligned when its dimensionless in-plane spins add up to less. */
static const double LEAST_PRECESSING_SPIN = 1e-8;

PhenomTFrame phenomt_frame_create(void) {
    return (PhenomTFrame){.path = ode_path_create(STATE_SIZE, MOST_STEPS)};
}

void phenomt_frame_free(PhenomTFrame *frame) {
    ode_path_free(&frame->path);
}

typedef struct {
    const Ansatz *ansatz;
    SpinEquations equations;
} Evolution;

static Quaternion rotation_in(const double *state) {
    return (Quaternion){state[ROTATION], state[ROTATION + 1], state[ROTATION + 2],
                        state[ROTATION + 3]};
}

VECTORISED static void slope(double time, const double *state, double *rates, void *context) {
    const Evolution *evolution = context;
    spin_precession_rates(&evolution->equations, ansatz_speed(evolution->ansatz, time), state,
                          rates);
    const Vector3 half_turning = vector3_scale(
        0.5, vector3_cross(vector3_load(state + ORBIT_NORMAL), vector3_load(rates + ORBIT_NORMAL)));
    const Quaternion rate = quaternion_product(
        (Quaternion){0, half_turning.x, half_turning.y, half_turning.z}, rotation_in(state));
    rates[ROTATION] = rate.w;
    vector3_store((Vector3){rate.x, rate.y, rate.z}, rates + ROTATION + 1);
}

/* The direction of the total angular momentum at the reference frequency. */
static Vector3 precession_axis(const Binary *binary, const double *state,
                               double reference_frequency_hz) {
    const double total_mass_s = (binary->mass_1_msun + binary->mass_2_msun) * LAL_MTSUN_SI;
    Vector3 total = vector3_mix(1, vector3_load(state + SPIN_1), 1, vector3_load(state + SPIN_2));
    total.z += phenom_orbital_momentum(binary, cbrt(M_PI * total_mass_s * reference_frequency_hz),
                                       MOMENTUM_STANDARD);
    const double length = vector3_length(total);
    return length < 1e-10 ? (Vector3){0, 0, 1} : vector3_scale(1 / length, total);
}

bool phenomt_frame_evolve(PhenomTFrame *frame, PhenomTFit *fit, const Ansatz *ansatz,
                          const Binary *binary, double reference_frequency_hz, double start_time) {
    frame->ringing = (RingingFrame){.start = {.w = 1}, .axis = {0, 0, 1}};
    frame->precesses = hypot(binary->spin_1[0] + binary->spin_2[0],
                             binary->spin_1[1] + binary->spin_2[1]) >= LEAST_PRECESSING_SPIN;
    if (!frame->precesses) {
        return true;
    }
    fit->reference_time = fmin(fit->reference_time, 0);
    Evolution evolution = {.ansatz = ansatz};
    double state[STATE_SIZE] = {[ROTATION] = 1};
    spin_equations_for(binary, SPIN_TERMS_PHENOM_T, &evolution.equations, state);
    const OdeProblem problem = {.slope = slope,
                                .context = &evolution,
                                .tolerance = TOLERANCE,
                                .first_step = 0.03 * fabs(fit->reference_time) + 1};
    ode_start(&frame->path, &problem, fit->reference_time, state);
    const double earliest = fmin(start_time, fit->reference_time - SHORTEST_PATH);
    if (ode_extend(&frame->path, &problem, earliest) != ODE_REACHED_END ||
        ode_extend(&frame->path, &problem, 0) != ODE_REACHED_END) {
        return false;
    }

    const double *peak = ode_last(&frame->path)->y;
    fit->binary.final_spin = phenom_final_spin(binary, peak);
    frame->ringing = (RingingFrame){
        .start = rotation_in(peak),
        .axis = quaternion_rotate(quaternion_inverse(rotation_in(peak)),
                                  precession_axis(binary, state, reference_frequency_hz)),
        .rate = GetEulerSlope(fit->binary.final_spin, fit->binary.final_mass)};
    return true;
}

void phenomt_frame_sample(const PhenomTFrame *frame, const Stretch *stretch) {
    if (frame->precesses) {
        ode_sample(&frame->path, ROTATION, stretch->first_time, stretch->step,
                   stretch_count_before(stretch, 0),
                   (float *[]){stretch->w, stretch->x, stretch->y, stretch->z});
    }
    ringing_frame_sample(&frame->ringing, frame->precesses ? 0 : stretch->first_time, stretch);
}
