#include "sampler/scouts.h"

#include <math.h>
#include <stdbool.h>

#include "sampler/weights.h"

static const double BETA_SHARE = 0.8;
static const double FAVOUR_POWER = 3;
static const double MOST_REMOTENESS = 30;
static const double LEAST_EFFECTIVE_POINTS = 250;
enum { TRIAL_TRIES = 500 };

static double remoteness(const Ellipsoid *ellipsoid, const Position *position) {
    double ball[MAX_DIMENSION];
    ellipsoid_to_ball(ellipsoid, position->at, ball);
    double squares = 0;
    for (int i = 0; i < ellipsoid->dimension; i++) {
        squares += ball[i] * ball[i];
    }
    return MIN(1 + squares / (ellipsoid->dimension + 1), MOST_REMOTENESS);
}

void scouts_fit(Scouts *scouts, const Space *space, const Lesson *lesson, Random *random) {
    const Draws *draws = lesson->draws;
    Ellipsoid posterior;
    ellipsoid_fit(&posterior, space, draws->count, draws->positions, lesson->weights);
    g_autofree double *weights = g_new(double, draws->count);
    draws_weights(draws, BETA_SHARE * lesson->beta, weights);
    for (int i = 0; i < draws->count; i++) {
        weights[i] *= pow(remoteness(&posterior, &draws->positions[i]), FAVOUR_POWER);
    }
    weights_flatten(draws->count, weights, LEAST_EFFECTIVE_POINTS);
    mixture_fit(&scouts->mixture, space, draws->count, draws->positions, weights, lesson->threads,
                random);
}

static bool try_one(const Scouts *scouts, const Space *space, Random *random, Position *position) {
    *position = (Position){0};
    return mixture_draw(&scouts->mixture, random, position) &&
           isfinite(space->log_density(space->context, position));
}

void scouts_draw(Scouts *scouts, const Space *space, int wanted, Random *random,
                 GArray *positions) {
    Position position;
    int allowed = 1;
    for (int i = 1; i < TRIAL_TRIES; i++) {
        allowed += try_one(scouts, space, random, &position);
    }
    scouts->tries = wanted * TRIAL_TRIES / allowed;
    for (int i = 0; i < scouts->tries; i++) {
        if (try_one(scouts, space, random, &position)) {
            g_array_append_val(positions, position);
        }
    }
}
