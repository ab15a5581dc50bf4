#include "sampler/surrogate.h"

#include <glib.h>

#include "base/vector.h"
#include "sampler/weights.h"

/* The networks learn the guess itself down to this far below the reference, and its logarithm
 * beyond. Their output is in units of OUTPUT_SCALE. */
static const double LINEAR_DEPTH = 8;
static const double OUTPUT_SCALE = 5;
/* Inputs level off at this many standard deviations. */
static const float INPUT_REACH = 8;
/* However poor a draw is, it is studied this often, relative to a good one. */
static const double LEAST_RELEVANCE = 0.03;
static const double SHARE_FOR_GUIDE = 0.4;
/* How far a guess may exceed the best likelihood yet found. */
static const double OPTIMISM = 1;
enum { MENU_PER_DRAW = 4, TRAINING_STEPS = 1500 };

static double output_of(double guess) {
    const double depth = -guess - LINEAR_DEPTH;
    return depth > 0 ? -LINEAR_DEPTH / OUTPUT_SCALE - log1p(fmin(depth, 1e4) / OUTPUT_SCALE)
                     : guess / OUTPUT_SCALE;
}

static double guess_of(double output) {
    const double depth = -output - LINEAR_DEPTH / OUTPUT_SCALE;
    return depth > 0 ? -LINEAR_DEPTH - OUTPUT_SCALE * (expf((float)fmin(depth, 20)) - 1)
                     : output * OUTPUT_SCALE;
}

/* The first input marks the guide's draws. Then come the coordinates that do not wrap round, the
 * cosine and sine of those that do, and the hints. */
static int input_count(const Space *space) {
    int count = 1 + space->dimension + space->hint_count;
    for (int i = 0; i < space->dimension; i++) {
        count += space->period[i] > 0;
    }
    return count;
}

/* Parts a position into its straight coordinates, whose number it returns, and the other inputs. */
static inline int split(const Space *space, const Position *position, Position *straight,
                        float *features) {
    int count = 0;
    for (int i = 0; i < space->dimension; i++) {
        if (space->period[i] > 0) {
            sincosf((float)(2 * M_PI * position->at[i] / space->period[i]), features, features + 1);
            features += 2;
        } else {
            straight->at[count++] = position->at[i];
        }
    }
    if (space->hint_count > 0) {
        space->hints(space->context, position, features);
    }
    return count;
}

static inline void fill_inputs(const Surrogate *surrogate, const Space *space,
                               const Position *position, Example *example) {
    *example = (Example){0};
    const int straight_count = surrogate->ellipsoid.dimension;
    float *features = example->inputs + 1 + straight_count;
    Position straight;
    split(space, position, &straight, features);
    double ball[MAX_DIMENSION];
    ellipsoid_to_ball(&surrogate->ellipsoid, straight.at, ball);
    for (int i = 0; i < straight_count; i++) {
        example->inputs[1 + i] = (float)ball[i];
    }
    for (int i = 0; i < INPUTS - 1 - straight_count; i++) {
        features[i] = (features[i] - surrogate->feature_mean[i]) * surrogate->feature_scale[i];
    }
#pragma omp simd
    for (int i = 0; i < INPUTS; i++) {
        const float reach = example->inputs[i] / INPUT_REACH;
        example->inputs[i] /= sqrtf(1 + reach * reach);
    }
}

static void scale_inputs(Surrogate *surrogate, const Space *space, const Lesson *lesson) {
    const Draws *draws = lesson->draws;
    g_autofree Position *straight = g_new(Position, draws->count);
    Space straight_space = {0};
    double sums[INPUTS] = {0};
    double squares[INPUTS] = {0};
    for (int n = 0; n < draws->count; n++) {
        float features[INPUTS] = {0};
        straight_space.dimension = split(space, &draws->positions[n], &straight[n], features);
        for (int i = 0; i < INPUTS; i++) {
            sums[i] += lesson->weights[n] * features[i];
            squares[i] += lesson->weights[n] * features[i] * features[i];
        }
    }
    ellipsoid_fit(&surrogate->ellipsoid, &straight_space, draws->count, straight, lesson->weights);
    for (int i = 0; i < INPUTS; i++) {
        surrogate->feature_mean[i] = (float)sums[i];
        surrogate->feature_scale[i] =
            (float)(1 / sqrt(fabs(squares[i] - sums[i] * sums[i]) + 1e-10));
    }
}

/* Fills an example for each draw, and its share of the study, which sum to `share`. */
static void set_examples(const Surrogate *surrogate, const Space *space, const Draws *draws,
                         double reference, double share, Example *examples, double *relevance) {
    double total = 0;
    for (int n = 0; n < draws->count; n++) {
        const double guess = draws_log_aim(draws, n, surrogate->beta) - reference;
        const double depth = fmax(0, -guess) / (1.5 * LINEAR_DEPTH);
        fill_inputs(surrogate, space, &draws->positions[n], &examples[n]);
        examples[n].output = (float)output_of(guess);
        relevance[n] = isnan(guess) ? 0 : LEAST_RELEVANCE + 1 / (1 + depth * depth * depth * depth);
        total += relevance[n];
    }
    for (int n = 0; n < draws->count; n++) {
        relevance[n] *= share / total;
    }
}

static void set_guide_examples(const Surrogate *surrogate, const Space *space, const Draws *guide,
                               Example *examples, double *relevance) {
    draws_weights(guide, surrogate->beta, relevance);
    const double reference = draws_mean(guide, surrogate->beta, relevance);
    set_examples(surrogate, space, guide, reference, SHARE_FOR_GUIDE, examples, relevance);
    for (int n = 0; n < guide->count; n++) {
        examples[n].inputs[0] = 1;
    }
}

void surrogate_start(Surrogate *surrogate, Random *random) {
    for (int i = 0; i < ENSEMBLE; i++) {
        perceptron_randomise(&surrogate->networks[i], random);
    }
}

void surrogate_learn(Surrogate *surrogate, const Space *space, const Lesson *lesson,
                     Random random) {
    const Draws *draws = lesson->draws;
    scale_inputs(surrogate, space, lesson);
    surrogate->beta = lesson->beta;
    surrogate->reference = draws_mean(draws, lesson->beta, lesson->weights);
    surrogate->ceiling =
        draws_best(draws, draws->count, lesson->beta) - surrogate->reference + OPTIMISM;

    const int count = draws->count + (lesson->guide ? lesson->guide->count : 0);
    g_autofree Example *examples = g_new(Example, count);
    g_autofree double *relevance = g_new(double, count);
    set_examples(surrogate, space, draws, surrogate->reference,
                 lesson->guide ? 1 - SHARE_FOR_GUIDE : 1, examples, relevance);
    if (lesson->guide) {
        set_guide_examples(surrogate, space, lesson->guide, examples + draws->count,
                           relevance + draws->count);
    }
    const int menu_count = MENU_PER_DRAW * count;
    g_autofree int *menu = g_new(int, menu_count);
    weights_resample(count, relevance, &random, menu_count, menu);
#pragma omp parallel for num_threads(MIN(lesson->threads, ENSEMBLE))
    for (int i = 0; i < ENSEMBLE; i++) {
        Random own = random_branch(random, i);
        perceptron_train(&surrogate->networks[i], input_count(space), examples, menu_count, menu,
                         TRAINING_STEPS, &own);
    }
}

VECTORISED void surrogate_guess(const Surrogate *surrogate, const Space *space, int count,
                                const Position *positions, double *guesses) {
    Example examples[CHUNK] = {0};
    for (int n = 0; n < count; n++) {
        fill_inputs(surrogate, space, &positions[n], &examples[n]);
        guesses[n] = -INFINITY;
    }
    for (int i = 0; i < ENSEMBLE; i++) {
        float outputs[CHUNK];
        perceptron_predict(&surrogate->networks[i], input_count(space), count, examples, outputs);
        for (int n = 0; n < count; n++) {
            guesses[n] = MAX(guesses[n], outputs[n]);
        }
    }
    for (int n = 0; n < count; n++) {
        guesses[n] = fmin(guess_of(guesses[n]), surrogate->ceiling);
    }
}
