/* A signal's network SNR, and the part of it that is due to precession. */
#pragma once

#include "detector/network.h"
#include "model/polarisations.h"

/* The inner products of two waveforms in one detector. */
typedef struct {
    double first, second; /* each with itself */
    double complex mixed; /* the first's conjugate with the second */
} Products;

/* All that the SNRs need from waveforms, at 1 Mpc. */
typedef struct {
    Products polarisations[MAX_DETECTORS]; /* these change with theta_jn */
    Products harmonics[MAX_DETECTORS];     /* the two loudest of the precession; these do not */
    double opening_angle;                  /* between J and L */
} Loudness;

typedef struct {
    double network, precession;
} Snr;

/* A workspace for one thread. It borrows the network and the model. */
typedef struct {
    const Network *network;
    Model *model, *precession_model;
    Polarisations signal;
    double complex *harmonics[2];
} SnrMeter;

bool snr_meter_init(SnrMeter *meter, const Network *network, Model *model, ChorusError *error);
void snr_meter_clear(SnrMeter *meter);

/* Each fills its part of the loudness. False where a model fails. */
bool measure_polarisations(SnrMeter *meter, const Parameters *parameters, Loudness *loudness);
bool measure_precession(SnrMeter *meter, const Parameters *parameters, Loudness *loudness);

/* Cheap, for any sky position, polarisation, distance and time. */
Snr loudness_snr(const Network *network, const Loudness *loudness, const Parameters *parameters);
