/* The inner products of one binary's harmonics, with each other and with the data at each arrival
 * time. Every extrinsic parameter then costs no waveform. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "likelihood/compression.h"

/* (h|h) = F+^2 form[0] + 2 F+ Fx form[1] + Fx^2 form[2]. */
enum { FORM_TERMS = 3 };
/* Harmonics differ in order by less than this. */
enum { MAX_BEATS = 11 };
/* A row holds [polarisation][harmonic][real, imaginary], and is padded to whole vectors. */
enum { MAX_ROW_WIDTH = 48 };

/* A binary's harmonics as each detector sees them. Only calibration makes them differ. */
typedef struct {
    const Harmonics *seen[MAX_DETECTORS];
} Signal;

static inline Signal signal_seen_alike(const Harmonics *harmonics) {
    return (Signal){{harmonics, harmonics, harmonics, harmonics}};
}

typedef struct {
    /* form[i] = Re sum over n of beats[i][n] exp(i n phase). */
    float complex beats[FORM_TERMS][MAX_BEATS];
    Span rows;     /* those that are filled */
    float *series; /* the rows, from rows.first on */
    size_t series_capacity;
} DetectorProducts;

typedef struct {
    const Compression *compression;
    Signal signal;
    const Harmonics *harmonics; /* any detector's, for their count and orders */
    int row_width, beat_count;
    /* The harmonic that is loudest in the network. It finds the signal for the others. */
    int dominant;
    double dominant_share, dominant_rms_frequency_hz;
    /* Its plus and cross with each other, in each detector. */
    float complex dominant_overlap[MAX_DETECTORS][FORM_TERMS];
    DetectorProducts detectors[MAX_DETECTORS];
} Products;

/* Starts on a binary, with no rows filled. Zero the struct before its first use. False when the
 * waveform is empty or not finite. */
bool products_start(Products *products, const Compression *compression, Signal signal);
void products_free(Products *products);

/* Half the squared SNR that the dominant harmonic finds, at every SCAN_STRIDE-th row. */
void products_scan(const Products *products, int detector, float *scores);

/* Fills enough rows to interpolate anywhere in `wanted`. */
void products_fill(Products *products, int detector, Span wanted);

/* As the scan, for each of those filled rows. `scores` is indexed by row. */
void products_score_rows(const Products *products, int detector, Span rows, float *scores);

/* The rows at the first `count` of these fractional places among the filled ones, with the carrier
 * put back. */
void products_rows_at(const Products *products, int detector, int count, const double places[LANES],
                      float rows[][MAX_ROW_WIDTH]);
