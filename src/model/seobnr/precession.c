/* The equations are solved in the co-precessing frame itself. That frame never turns about the
 * normal to the orbit (Boyle, Owen and Pfeiffer, arXiv:1110.2965), so its quaternion follows from
 * the normal's motion, and no Euler angle appears. The clock is the integral of v^5 dt, by which
 * the spins precess at a nearly steady rate. */
#include "model/seobnr/precession.h"

/* A spin is held as a_i = X_i chi_i, so that one tolerance weighs each as the orbit does. */
enum { VELOCITY = 0, SPIN_1 = 1, SPIN_2 = 4, QUATERNION = 7, DIMENSION = 11 };

enum { MAX_NODES = 12008 };

static const double TOLERANCE = 1e-7;
static const double FIRST_STEP = 0.1;

/* The spins are needed a little below the starting frequency while the inspiral converges. */
static const double FREQUENCY_MARGIN = 0.9;

/* pyseobnr stops at its last step below 0.35. */
static const double HIGHEST_FREQUENCY = 0.35;

/* For some spins the series for dv/dt has a zero, which v approaches for ever. The solution ends
 * when that series, which starts at 1, has fallen this low. */
static const double STALLED_CHIRP = 1e-3;

void eob_precession_create(Precession *precession) {
    precession->spins = spline_create(SPIN_COLUMNS, MAX_NODES);
    precession->frame = spline_create(FRAME_COLUMNS, MAX_NODES);
    precession->path = ode_path_create(DIMENSION, MAX_NODES / 2 - 1);
}

void eob_precession_free(Precession *precession) {
    spline_free(&precession->spins);
    spline_free(&precession->frame);
    ode_path_free(&precession->path);
}

static Vector3 spin_of(Masses masses, const double *y, int body) {
    return vector3_scale(masses.fraction[body], vector3_load(y + (body ? SPIN_2 : SPIN_1)));
}

static double leading_chirp(double nu, double v) {
    return 32. / 5 * nu * whole_power(v, 4);
}

VECTORISED static void slope(double clock, const double *y, double *dy, void *context) {
    (void)clock;
    const Precession *precession = context;
    const Masses masses = precession->masses;
    const double v = y[VELOCITY];
    const Vector3 s1 = spin_of(masses, y, 0);
    const Vector3 s2 = spin_of(masses, y, 1);
    double rate[SERIES_LANES];
    series_values(&precession->rates, v, s1, s2, rate);

    /* The frame's angular velocity is l x dl/dt. */
    const Vector3 coupling = vector3_cross(s1, s2);
    const double tilt_x = -rate[TILT_1] * s1.x - rate[TILT_2] * s2.x;
    const double tilt_y = -rate[TILT_1] * s1.y - rate[TILT_2] * s2.y;
    const Vector3 frame = {tilt_x - rate[TILT_SPIN_SPIN] * coupling.y,
                           tilt_y + rate[TILT_SPIN_SPIN] * coupling.x, 0};

    const Vector3 axis_1 =
        vector3_mix(-rate[SPIN_SPIN], s2, -1, (Vector3){frame.x, frame.y, -rate[TURN_1]});
    const Vector3 axis_2 =
        vector3_mix(-rate[SPIN_SPIN], s1, -1, (Vector3){frame.x, frame.y, -rate[TURN_2]});
    vector3_store(vector3_cross(axis_1, vector3_load(y + SPIN_1)), dy + SPIN_1);
    vector3_store(vector3_cross(axis_2, vector3_load(y + SPIN_2)), dy + SPIN_2);

    const double *q = y + QUATERNION;
    const Quaternion turn = quaternion_product((Quaternion){q[0], q[1], q[2], q[3]},
                                               (Quaternion){0, frame.x / 2, frame.y / 2, 0});
    dy[QUATERNION] = turn.w;
    dy[QUATERNION + 1] = turn.x;
    dy[QUATERNION + 2] = turn.y;
    dy[QUATERNION + 3] = turn.z;
    dy[VELOCITY] =
        leading_chirp(masses.nu, v) * (rate[CHIRP] - 1712. / 105 * whole_power(v, 6) * log(v));
}

static bool has_ended(double clock, const double *y, const double *dy, void *context) {
    (void)clock;
    const Precession *precession = context;
    const double frequency = whole_power(y[VELOCITY], 3);
    return frequency > HIGHEST_FREQUENCY || frequency < precession->lowest_frequency ||
           dy[VELOCITY] < STALLED_CHIRP * leading_chirp(precession->masses.nu, y[VELOCITY]);
}

VECTORISED static void append_node(Precession *precession, const double *y) {
    const Masses masses = precession->masses;
    const double v = y[VELOCITY];
    const Vector3 spin[2] = {spin_of(masses, y, 0), spin_of(masses, y, 1)};
    double along[SERIES_LANES];
    series_values(&precession->momentum, v, spin[0], spin[1], along);
    Vector3 momentum = vector3_mix(along[ALONG_SPIN_1], spin[0], along[ALONG_SPIN_2], spin[1]);
    momentum.z +=
        along[ALONG_NORMAL] / v - 128. / 3 * masses.nu * masses.nu * whole_power(v, 7) * log(v);

    Spline *spins = &precession->spins;
    Spline *frame = &precession->frame;
    const int node = spins->count++;
    frame->count = spins->count;
    spins->knots[node] = frame->knots[node] = v * v * v;
    for (int body = 0; body < 2; body++) {
        const Vector3 chi = vector3_scale(1 / whole_power(masses.fraction[body], 2), spin[body]);
        spline_column(spins, NORMAL_1 + body)[node] = chi.z;
        spline_column(spins, MOMENTUM_1 + body)[node] =
            vector3_dot(chi, momentum) / vector3_length(momentum);
    }
    spline_column(spins, SPIN_PRODUCT)[node] =
        vector3_dot(spin[0], spin[1]) / (masses.nu * masses.nu);
    for (int i = 0; i < 4; i++) {
        spline_column(frame, FRAME_W + i)[node] = y[QUATERNION + i];
    }
    spline_column(frame, TOTAL_X)[node] = momentum.x + spin[0].x + spin[1].x;
    spline_column(frame, TOTAL_Y)[node] = momentum.y + spin[0].y + spin[1].y;
    spline_column(frame, TOTAL_Z)[node] = momentum.z + spin[0].z + spin[1].z;
}

static double swept_angle(const Spline *frame) {
    double angle = 0;
    for (int node = 1; node < frame->count; node++) {
        double chord = 0;
        for (int column = FRAME_W; column <= FRAME_Z; column++) {
            const double *q = spline_column(frame, column) + node;
            chord += (q[0] - q[-1]) * (q[0] - q[-1]);
        }
        angle += 2 * sqrt(chord);
    }
    return angle;
}

bool eob_precess(Precession *precession, const Source *source) {
    const Masses masses = source->masses;
    const Vector3 *chi = source->chi;
    const Quaternion q = source->frame;
    precession->lowest_frequency = FREQUENCY_MARGIN * source->start_frequency;
    double start[DIMENSION] = {
        [VELOCITY] = cbrt(source->reference_frequency), [QUATERNION] = q.w, q.x, q.y, q.z};
    double spin_square[2];
    for (int body = 0; body < 2; body++) {
        const double mass = masses.fraction[body];
        vector3_store(vector3_scale(mass, chi[body]), start + (body ? SPIN_2 : SPIN_1));
        precession->square[body] = vector3_dot(chi[body], chi[body]);
        spin_square[body] = whole_power(mass, 4) * precession->square[body];
    }
    precession->masses = masses;
    eob_rate_series(masses, spin_square, &precession->rates);
    eob_momentum_series(masses, spin_square, &precession->momentum);

    const OdeProblem problem = {.slope = slope,
                                .stop = has_ended,
                                .context = precession,
                                .tolerance = TOLERANCE,
                                .first_step = FIRST_STEP};
    OdePath *path = &precession->path;
    ode_start(path, &problem, 0, start);
    if (ode_extend(path, &problem, -INFINITY) != ODE_STOPPED ||
        whole_power(path->nodes->y[VELOCITY], 3) > precession->lowest_frequency ||
        ode_extend(path, &problem, INFINITY) == ODE_PATH_FULL) {
        return false;
    }
    Spline *spins = &precession->spins;
    spins->count = 0;
    for (const OdeNode *node = path->nodes; node <= ode_last(path); node++) {
        if (node <= path->origin || node->y[VELOCITY] > node[-1].y[VELOCITY]) {
            append_node(precession, node->y);
        }
    }
    spline_fit(spins, SPLINE_NOT_A_KNOT);
    spline_fit(&precession->frame, SPLINE_NOT_A_KNOT);
    precession->last_frequency = fmin(spins->knots[spins->count - 1], HIGHEST_FREQUENCY);
    precession->swept_angle = swept_angle(&precession->frame);
    return true;
}

Spins eob_spins_at(const Precession *precession, double frequency) {
    double columns[SPIN_COLUMNS];
    spline_sample_all(&precession->spins, 1, &frequency, columns, 1);
    return spins_in(precession, columns, 1, 0);
}

Quaternion eob_frame_at(const Precession *precession, double frequency, Vector3 *total_direction) {
    double at[FRAME_COLUMNS];
    spline_sample_all(&precession->frame, 1, &frequency, at, 1);
    const Vector3 total = vector3_load(at + TOTAL_X);
    *total_direction = vector3_scale(1 / vector3_length(total), total);
    return (Quaternion){at[FRAME_W], at[FRAME_X], at[FRAME_Y], at[FRAME_Z]};
}
