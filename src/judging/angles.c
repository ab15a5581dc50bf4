#include "judging/angles.h"

#include <glib.h>
#include <math.h>

double circular_mean(const double *values, int count, double period) {
    double x = 0;
    double y = 0;
    for (int i = 0; period > 0 && i < count; i++) {
        x += cos(2 * M_PI / period * values[i]);
        y += sin(2 * M_PI / period * values[i]);
    }
    return period / (2 * M_PI) * atan2(y, x);
}

double angle_near(double angle, double centre, double period) {
    return period > 0 ? angle - period * rint((angle - centre) / period) : angle;
}

double *angles_near(const double *values, int count, double centre, double period) {
    double *moved = g_new(double, count);
    for (int i = 0; i < count; i++) {
        moved[i] = angle_near(values[i], centre, period);
    }
    return moved;
}
