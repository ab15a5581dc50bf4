/* Angles. */
#pragma once

#include <math.h>

/* The equivalent angle from `lowest` to `lowest + period`. */
static inline double angle_wrapped(double angle, double lowest, double period) {
    return angle - period * floor((angle - lowest) / period);
}
