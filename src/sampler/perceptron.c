#include "sampler/perceptron.h"

#include <glib.h>
#include <stdalign.h>
#include <string.h>

#include "base/matrix.h"
#include "base/vector.h"

enum {
    PARAMETERS = sizeof(Perceptron) / sizeof(float),
    EXAMPLE_STEP = sizeof(Example) / sizeof(float)
};

static const float LEARNING_RATE = 6e-3F;
static const float MOMENTUM = 0.9F;
static const float VARIANCE_MEMORY = 0.99F;
static const float WEIGHT_DECAY = 0.02F;
/* Errors beyond this count linearly, as in Huber's loss. */
static const float ROBUST_BEYOND = 0.2F;

typedef struct {
    alignas(64) float values[HIDDEN_LAYERS][CHUNK][WIDTH];
    float slopes[HIDDEN_LAYERS][CHUNK][WIDTH];
} Activity;

typedef struct {
    alignas(64) Perceptron gradient;
    Perceptron momentum, variance;
    Activity activity;
} Training;

static void randomise(float *weights, int count, double scale, Random *random) {
    for (int i = 0; i < count; i++) {
        weights[i] = (float)(scale * random_normal(random));
    }
}

void perceptron_randomise(Perceptron *perceptron, Random *random) {
    memset(perceptron, 0, sizeof *perceptron);
    randomise((float *)perceptron->first, INPUTS * WIDTH, 1 / sqrt(INPUTS), random);
    randomise((float *)perceptron->inner, (HIDDEN_LAYERS - 1) * WIDTH * WIDTH, 1 / sqrt(WIDTH),
              random);
    randomise(perceptron->last, WIDTH, 1 / sqrt(WIDTH), random);
}

/* A smooth rectifier, x times an algebraic sigmoid of x, which needs no exponential. */
static inline void activate(const float *biases, float *values, float *slopes) {
#pragma omp simd
    for (int j = 0; j < WIDTH; j++) {
        const float x = values[j] + biases[j];
        const float damping = 1 / sqrtf(1 + x * x);
        const float gate = 0.5F + 0.5F * x * damping;
        values[j] = x * gate;
        slopes[j] = gate + 0.5F * x * damping * damping * damping;
    }
}

static inline void forward(const Perceptron *perceptron, int input_count, int count,
                           const Example *examples, Activity *activity, float *outputs) {
    MatrixView left = {examples->inputs, EXAMPLE_STEP, 1};
    for (int layer = 0; layer < HIDDEN_LAYERS; layer++) {
        matrix_multiply(padded_to_row_group(count), layer ? WIDTH : input_count, WIDTH, left,
                        layer ? perceptron->inner[layer - 1][0] : perceptron->first[0],
                        activity->values[layer][0]);
        for (int n = 0; n < count; n++) {
            activate(perceptron->biases[layer], activity->values[layer][n],
                     activity->slopes[layer][n]);
        }
        left = (MatrixView){activity->values[layer][0], WIDTH, 1};
    }
    for (int n = 0; n < count; n++) {
        const float *values = activity->values[HIDDEN_LAYERS - 1][n];
        float sums[LANES] = {0};
        for (int first = 0; first < WIDTH; first += LANES) {
#pragma omp simd
            for (int j = 0; j < LANES; j++) {
                sums[j] += values[first + j] * perceptron->last[first + j];
            }
        }
        outputs[n] = perceptron->offset[0] + lanes_sum(sums);
    }
}

VECTORISED void perceptron_predict(const Perceptron *perceptron, int input_count, int count,
                                   const Example *examples, float *outputs) {
    Activity activity;
    forward(perceptron, input_count, count, examples, &activity, outputs);
}

static inline void find_gradient(const Perceptron *perceptron, int input_count,
                                 const Example *examples, Training *training) {
    Perceptron *gradient = &training->gradient;
    const Activity *activity = &training->activity;
    float outputs[CHUNK];
    forward(perceptron, input_count, CHUNK, examples, &training->activity, outputs);
    memset(gradient->biases, 0, sizeof *gradient - offsetof(Perceptron, biases));
    alignas(64) float errors[CHUNK][WIDTH];
    alignas(64) float scaled[CHUNK][WIDTH];
    alignas(64) float transposed[WIDTH][WIDTH];
    for (int n = 0; n < CHUNK; n++) {
        const float error = CLAMP(outputs[n] - examples[n].output, -ROBUST_BEYOND, ROBUST_BEYOND);
        gradient->offset[0] += error;
#pragma omp simd
        for (int j = 0; j < WIDTH; j++) {
            gradient->last[j] += error * activity->values[HIDDEN_LAYERS - 1][n][j];
            errors[n][j] = error * perceptron->last[j];
        }
    }
    for (int layer = HIDDEN_LAYERS - 1;; layer--) {
        for (int n = 0; n < CHUNK; n++) {
#pragma omp simd
            for (int j = 0; j < WIDTH; j++) {
                scaled[n][j] = errors[n][j] * activity->slopes[layer][n][j];
                gradient->biases[layer][j] += scaled[n][j];
            }
        }
        if (layer == 0) {
            break;
        }
        matrix_multiply(WIDTH, CHUNK, WIDTH, (MatrixView){activity->values[layer - 1][0], 1, WIDTH},
                        scaled[0], gradient->inner[layer - 1][0]);
        for (int i = 0; i < WIDTH; i++) {
            for (int j = 0; j < WIDTH; j++) {
                transposed[i][j] = perceptron->inner[layer - 1][j][i];
            }
        }
        matrix_multiply(CHUNK, WIDTH, WIDTH, (MatrixView){scaled[0], WIDTH, 1}, transposed[0],
                        errors[0]);
    }
    matrix_multiply(padded_to_row_group(input_count), CHUNK, WIDTH,
                    (MatrixView){examples->inputs, 1, EXAMPLE_STEP}, scaled[0], gradient->first[0]);
}

static inline void descend(Perceptron *perceptron, Training *training, float rate) {
    float *weights = (float *)perceptron;
    const float *gradient = (const float *)&training->gradient;
    float *momentum = (float *)&training->momentum;
    float *variance = (float *)&training->variance;
#pragma omp simd
    for (int i = 0; i < PARAMETERS; i++) {
        /* The small constants keep idle weights away from the denormal floats, which are slow. */
        momentum[i] += (1 - MOMENTUM) * (gradient[i] + 1e-15F - momentum[i]);
        variance[i] += (1 - VARIANCE_MEMORY) * (gradient[i] * gradient[i] + 1e-10F - variance[i]);
        weights[i] -= rate * (momentum[i] / sqrtf(variance[i]) + WEIGHT_DECAY * weights[i]);
    }
}

VECTORISED void perceptron_train(Perceptron *perceptron, int input_count, const Example *examples,
                                 int menu_count, const int *menu, int steps, Random *random) {
    Training *training = g_aligned_alloc0(1, sizeof *training, alignof(Training));
    const float warm_up_steps = 1 / (1 - VARIANCE_MEMORY);
    for (int step = 0; step < steps; step++) {
        Example chunk[CHUNK];
        for (int n = 0; n < CHUNK; n++) {
            chunk[n] = examples[menu[random_index(random, menu_count)]];
        }
        find_gradient(perceptron, input_count, chunk, training);
        descend(perceptron, training,
                LEARNING_RATE *
                    smaller((float)step / warm_up_steps, 1 - (float)step / (float)steps));
    }
    g_aligned_free(training);
}
