/* How the co-precessing frame turns about the total angular momentum J (Pratten et al.,
 * arXiv:2004.06503, section III and appendix C). */
#pragma once

#include "base/spline.h"
#include "model/phenomx/source.h"

/* Against the frequency of the (2,2) mode. The haversine is the squared sine of half beta. */
enum { ANGLE_ALPHA, ANGLE_HAVERSINE, ANGLE_EPSILON, ANGLE_COLUMNS };

/* The frame is Rz(alpha) Ry(beta) Rz(-epsilon), up to constants in alpha and epsilon. */
typedef struct {
    int lowest_order, highest_order; /* the modes' m, which set the range of the table */
    Spline table;
    /* LAL reads the SpinTaylor epsilon one step of its grid ahead. That is the published model. */
    double epsilon_lead;
    double j_polar; /* in the source frame */
} Angles;

Angles angles_create(int lowest_order, int highest_order);
void angles_free(Angles *angles);

/* The mode of order m at frequency f turns as the (2,2) mode does at 2 f / m. */
double angles_lowest_frequency(const Angles *angles, const Source *source);
double angles_highest_frequency(const Angles *angles, const Source *source);

/* The MSA angles take the spin-orbit terms of L from Chatziioannou et al., arXiv:1703.03967. */
typedef enum { MOMENTUM_STANDARD, MOMENTUM_MSA } OrbitalMomentum;

/* Sets the direction of J from the reference frequency. */
void angles_aim(Angles *angles, const Source *source, OrbitalMomentum momentum);

void angles_without_precession(Angles *angles);

/* The multiple-scale (MSA) or single-spin (NNLO) angles, as the dictionary says. As in LAL, the
 * second stand in where the first break down. Sets the source's final spin. */
bool angles_in_closed_form(Angles *angles, Source *source, LALDict *dictionary);
