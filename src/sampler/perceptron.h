/* A small neural network with one output, and its training. */
#pragma once

#include "base/random.h"
#include "sampler/mixture.h"

enum { INPUTS = 32, WIDTH = 64, HIDDEN_LAYERS = 3 };

typedef struct {
    float first[INPUTS][WIDTH];
    float inner[HIDDEN_LAYERS - 1][WIDTH][WIDTH];
    float biases[HIDDEN_LAYERS][WIDTH];
    float last[WIDTH];
    float offset[16]; /* only the first is used; the rest keeps the size whole vectors */
} Perceptron;

typedef struct {
    float inputs[INPUTS];
    float output;
} Example;

void perceptron_randomise(Perceptron *perceptron, Random *random);

/* For at most CHUNK examples, of which only the first `input_count` inputs count. */
void perceptron_predict(const Perceptron *perceptron, int input_count, int count,
                        const Example *examples, float *outputs);

/* Each step of Adam (Kingma and Ba, arXiv:1412.6980) sees CHUNK examples, drawn evenly from the
 * indices in `menu`. */
void perceptron_train(Perceptron *perceptron, int input_count, const Example *examples,
                      int menu_count, const int *menu, int steps, Random *random);
