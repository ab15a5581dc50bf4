#include "likelihood/quadratic.h"

#include <math.h>

/* GSL would report a matrix with no factor through its global handler, and here that is no error.
 */
bool quadratic_factor(Quadratic *quadratic) {
    for (int i = 0; i < quadratic->size; i++) {
        double *row = quadratic->precision[i];
        for (int j = 0; j < i; j++) {
            const double *above = quadratic->precision[j];
            for (int k = 0; k < j; k++) {
                row[j] -= row[k] * above[k];
            }
            row[j] /= above[j];
            row[i] -= row[j] * row[j];
            quadratic->gradient[i] -= row[j] * quadratic->gradient[j];
        }
        if (!(row[i] > 0)) {
            return false;
        }
        row[i] = sqrt(row[i]);
        quadratic->gradient[i] /= row[i];
    }
    return true;
}

void quadratic_point(const Quadratic *quadratic, int first, const double *normals, double *point) {
    for (int i = quadratic->size - 1; i >= first; i--) {
        double sum = quadratic->gradient[i] + normals[i];
        for (int j = i + 1; j < quadratic->size; j++) {
            sum -= quadratic->precision[j][i] * point[j];
        }
        point[i] = sum / quadratic->precision[i][i];
    }
}

double quadratic_log_volume(const Quadratic *quadratic, int first) {
    double sum = 0;
    for (int i = first; i < quadratic->size; i++) {
        sum -= log(quadratic->precision[i][i]);
    }
    return sum;
}

double half_square(const double *vector, int first, int end) {
    double sum = 0;
    for (int i = first; i < end; i++) {
        sum += vector[i] * vector[i];
    }
    return sum / 2;
}
