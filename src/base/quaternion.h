/* Rotations as unit quaternions. */
#pragma once

#include "base/vector3.h"

typedef struct {
    double w, x, y, z;
} Quaternion;

/* The rotation `b`, and then `a`. */
static inline Quaternion quaternion_product(Quaternion a, Quaternion b) {
    return (Quaternion){a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z,
                        a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y,
                        a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
                        a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w};
}

static inline Quaternion quaternion_inverse(Quaternion q) {
    return (Quaternion){q.w, -q.x, -q.y, -q.z};
}

static inline Vector3 quaternion_rotate(Quaternion q, Vector3 a) {
    const Quaternion turned = quaternion_product(
        quaternion_product(q, (Quaternion){0, a.x, a.y, a.z}), quaternion_inverse(q));
    return (Vector3){turned.x, turned.y, turned.z};
}

/* Rz(alpha) Ry(beta) Rz(gamma). */
static inline Quaternion quaternion_from_euler(double alpha, double beta, double gamma) {
    const double sum = (alpha + gamma) / 2;
    const double difference = (alpha - gamma) / 2;
    return (Quaternion){cos(beta / 2) * cos(sum), -sin(beta / 2) * sin(difference),
                        sin(beta / 2) * cos(difference), cos(beta / 2) * sin(sum)};
}
