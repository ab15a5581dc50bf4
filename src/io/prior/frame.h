/* The entries of a prior that are in the frame of the detectors: the time of arrival in one of
 * them, and the zenith and azimuth about a baseline. */
#pragma once

#include "binary/prior.h"
#include "io/text/literal.h"

/* Takes a detector's name, or `geocent`. NULL is the Earth's centre too. */
bool time_reference_named(const char *name, TimeReference *reference, ChorusError *error);

/* Whether the key is such as `H1_time` or `geocent_time`, and if so whose time it is. */
bool is_time_key(const char *key, TimeReference *reference);

/* DEC for `zenith`, RA for `azimuth`, and otherwise QUANTITY_COUNT. */
Quantity sky_angle_replaced_by(const char *key);

/* Refuses a prior on one of those that is not isotropic. One that is, is so in every frame. */
bool check_isotropic(const Literal *value, Quantity replaced, ChorusError *error);

/* Gives RA and DEC isotropic priors, and refuses any other that they have. */
bool make_sky_isotropic(Prior *prior, ChorusError *error);
