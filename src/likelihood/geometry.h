/* Directions on the sky, in the Earth's frame. */
#pragma once

#include <math.h>

#include "detector/network.h"

static inline double dot(const double a[3], const double b[3]) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* From one detector to another, in light-seconds. Returns its length. */
static inline double baseline(const Detector *from, const Detector *to, double vector[3]) {
    for (int i = 0; i < 3; i++) {
        vector[i] = to->position_s[i] - from->position_s[i];
    }
    return sqrt(dot(vector, vector));
}

/* F+ and Fx at psi = 0, for a source along the unit vector (x, y, z). At other angles,
 * F+ = plus cos 2psi + cross sin 2psi and Fx = cross cos 2psi - plus sin 2psi. */
static inline void antenna_pattern(const float tensor[3][3], float x, float y, float z, float *plus,
                                   float *cross) {
    const float radius = sqrtf(x * x + y * y + 1e-30F);
    const float east_x = -y / radius;
    const float east_y = x / radius;
    const float south_x = z * east_y;
    const float south_y = -z * east_x;
    const float bent_x = tensor[0][0] * south_x + tensor[0][1] * south_y - tensor[0][2] * radius;
    const float bent_y = tensor[1][0] * south_x + tensor[1][1] * south_y - tensor[1][2] * radius;
    const float bent_z = tensor[2][0] * south_x + tensor[2][1] * south_y - tensor[2][2] * radius;
    *plus = tensor[0][0] * east_x * east_x + 2 * tensor[0][1] * east_x * east_y +
            tensor[1][1] * east_y * east_y -
            (bent_x * south_x + bent_y * south_y - bent_z * radius);
    *cross = 2 * (bent_x * east_x + bent_y * east_y);
}

static inline void single_tensor(const Detector *detector, float tensor[3][3]) {
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) {
            tensor[i][j] = (float)detector->tensor[i][j];
        }
    }
}
