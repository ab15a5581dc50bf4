/* Directions on the sky, in the Earth's frame, and how a detector responds to them. */
#pragma once

#include "base/vector3.h"
#include "detector/network.h"

/* From one detector to another, in light-seconds. */
static inline Vector3 baseline_s(const Detector *from, const Detector *to) {
    return vector3_mix(1, vector3_load(to->position_s), -1, vector3_load(from->position_s));
}

/* How long before the Earth's centre a detector sees a source in that direction. */
static inline double lead_s(const Detector *detector, Vector3 direction) {
    return vector3_dot(vector3_load(detector->position_s), direction);
}

typedef struct {
    float at[3][3];
} Tensor;

static inline Tensor tensor_of(const Detector *detector) {
    Tensor tensor;
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) {
            tensor.at[i][j] = (float)detector->tensor[i][j];
        }
    }
    return tensor;
}

typedef struct {
    float plus, cross;
} Pattern;

/* F+ and Fx at psi = 0, for a source along the unit vector (x, y, z). */
static inline Pattern antenna_pattern(const Tensor *tensor, float x, float y, float z) {
    const float (*t)[3] = tensor->at;
    const float radius = sqrtf(x * x + y * y + 1e-30F);
    const float east_x = -y / radius;
    const float east_y = x / radius;
    const float south_x = z * east_y;
    const float south_y = -z * east_x;
    const float bent_x = t[0][0] * south_x + t[0][1] * south_y - t[0][2] * radius;
    const float bent_y = t[1][0] * south_x + t[1][1] * south_y - t[1][2] * radius;
    const float bent_z = t[2][0] * south_x + t[2][1] * south_y - t[2][2] * radius;
    return (Pattern){t[0][0] * east_x * east_x + 2 * t[0][1] * east_x * east_y +
                         t[1][1] * east_y * east_y -
                         (bent_x * south_x + bent_y * south_y - bent_z * radius),
                     2 * (bent_x * east_x + bent_y * east_y)};
}

/* What one detector makes of a binary: (d|h) = F+ data_plus + Fx data_cross, and
 * (h|h) = F+^2 plus + 2 F+ Fx mixed + Fx^2 cross. With a pattern at psi = 0, the functions below
 * give their coefficients in c = cos 2psi and s = sin 2psi instead. */
typedef struct {
    float c, s;
} LinearInPsi;

typedef struct {
    float cc, cs, ss; /* of c^2, 2 c s and s^2 */
} QuadraticInPsi;

static inline LinearInPsi data_in_psi(Pattern f, float data_plus, float data_cross) {
    return (LinearInPsi){f.plus * data_plus + f.cross * data_cross,
                         f.cross * data_plus - f.plus * data_cross};
}

static inline QuadraticInPsi form_in_psi(Pattern f, float plus, float mixed, float cross) {
    const float a = f.plus;
    const float b = f.cross;
    return (QuadraticInPsi){a * a * plus + 2 * a * b * mixed + b * b * cross,
                            a * b * (plus - cross) + (b * b - a * a) * mixed,
                            b * b * plus - 2 * a * b * mixed + a * a * cross};
}
