/* Samples of an angle, laid out on a line. A period of zero stands for what is no angle. */
#pragma once

/* The direction of the samples' resultant. */
double circular_mean(const double *values, int count, double period);

/* The same angle, within half a period of `centre`. */
double angle_near(double angle, double centre, double period);

/* A copy with each value so moved. Free it with g_free(). */
double *angles_near(const double *values, int count, double centre, double period);
