/* Vectors in space. */
#pragma once

#include <math.h>

typedef struct {
    double x, y, z;
} Vector3;

static inline Vector3 vector3_load(const double *components) {
    return (Vector3){components[0], components[1], components[2]};
}

static inline void vector3_store(Vector3 a, double *components) {
    components[0] = a.x;
    components[1] = a.y;
    components[2] = a.z;
}

static inline Vector3 vector3_scale(double p, Vector3 a) {
    return (Vector3){p * a.x, p * a.y, p * a.z};
}

/* p a + q b */
static inline Vector3 vector3_mix(double p, Vector3 a, double q, Vector3 b) {
    return (Vector3){p * a.x + q * b.x, p * a.y + q * b.y, p * a.z + q * b.z};
}

static inline double vector3_dot(Vector3 a, Vector3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline Vector3 vector3_cross(Vector3 a, Vector3 b) {
    return (Vector3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline double vector3_length(Vector3 a) {
    return sqrt(vector3_dot(a, a));
}
