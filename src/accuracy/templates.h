/* Every template of one binary at one inclination, as a Fourier series in two angles.
 *
 * The template at (azimuth, phase) has phi_ref = azimuth + phase, and its in-plane spins turned by
 * -phase. Modes up to l = 5 make it a series of degree 5 in each, so 11 x 11 samples fix it. */
#pragma once

#include <stddef.h>

#include "accuracy/band.h"

enum {
    FOURIER_TERMS = 11, /* 1, cos x, sin x, cos 2x, ... */
    FOURIER_ROWS = 12,  /* those, padded for matrix_multiply() */
    GRAM_TERMS = 2 * FOURIER_TERMS - 1,
    GRAM_ROWS = 24,
    GRAM_COLUMNS = 64,
};

/* The inner products of h+ and hx. */
enum { PLUS_PLUS, PLUS_CROSS, CROSS_CROSS, GRAM_ENTRIES };

typedef struct {
    /* One where the azimuth does nothing that the phase or the polarisability cannot do. */
    int azimuth_terms;
    bool aligned;
    float *series; /* [azimuth_terms][FOURIER_ROWS][POLARISATIONS][the band's length] */
    float gram[GRAM_ROWS][GRAM_COLUMNS]; /* each row holds [GRAM_ENTRIES][GRAM_TERMS] */
    float *scratch;
    size_t series_capacity, scratch_capacity;
} Templates;

/* The value of each term of a Fourier series, and its first two derivatives. */
void fourier_terms(double angle, int count, float terms[3][GRAM_ROWS]);

/* With its in-plane spins turned about the orbit's axis. */
Binary binary_turned(const Binary *binary, double angle);

/* A model that separates its phase must have been solved for this binary. False where it fails. */
bool templates_fill(Templates *templates, SparseBand *band, Model *model, const Binary *binary,
                    double iota);

/* The whitened h+ and then hx. */
void templates_at(const Templates *templates, const SparseBand *band, double azimuth, double phase,
                  float *polarisations);

void templates_clear(Templates *templates);
