#include "model/seobnr/precession_series.h"

#include <gsl/gsl_math.h>
#include <string.h>

#include "base/polynomial.h"

static const double PI_SQUARED = M_PI * M_PI;

/* A series' coefficients of v^0, v^1, ... */
typedef double Orders[SERIES_ORDERS];

/* The binary as one of its bodies sees it. Exchanging them gives the terms of the other. */
typedef struct {
    int index;
    double nu;
    double delta; /* its own mass less the other's */
    double other; /* the other's mass */
    double ratio; /* the other's mass over its own */
    double square;
} Body;

static Body body_of(Masses masses, const double square[2], int index) {
    const double own = masses.fraction[index];
    const double other = masses.fraction[1 - index];
    return (Body){index, masses.nu, own - other, other, other / own, square[index]};
}

static void add(SeriesSet *set, int series, int factor, double scale, const Orders orders) {
    for (int order = 0; order < SERIES_ORDERS; order++) {
        set->term[factor][order][series] += scale * orders[order];
    }
}

/* clang-format off */

static void add_turn(SeriesSet *set, Body b) {
    const double nu = b.nu;
    const int series = TURN_1 + b.index;
    add(set, series, NO_SPIN, 1, (Orders){
        [0] = 3. / 4 + nu / 2 - 3. / 4 * b.delta,
        [2] = POLYNOMIAL(nu, 9. / 16, 5. / 4, -1. / 24) + b.delta * (5 * nu / 8 - 9. / 16),
        [4] = POLYNOMIAL(nu, 27. / 32, 3. / 16, -105. / 32, -1. / 48) +
              b.delta * POLYNOMIAL(nu, -27. / 32, 39. / 8, -5. / 32)});
    add(set, series, L_S1 + b.index, 1, (Orders){
        [1] = -3 * b.ratio / 2,
        [3] = 9 * b.ratio / 4 - 17 * nu / 12 - 15 * b.other / 4,
        [5] = 27 * b.ratio / 16 + nu * (121 * nu / 144 - 91. / 16) +
              b.other * (385 * nu / 48 - 97. / 16)});
    add(set, series, L_S2 - b.index, 1, (Orders){
        [1] = -3. / 2,
        [3] = nu / 12 - 1. / 2,
        [5] = POLYNOMIAL(nu, -9. / 4, 139. / 48, 103. / 144)});
}

static void add_tilt(SeriesSet *set, Body b) {
    const double nu = b.nu;
    const int series = TILT_1 + b.index;
    add(set, series, NO_SPIN, 1 / nu, (Orders){
        [1] = -(3 + 2 * nu - 3 * b.delta) / 4,
        [3] = (POLYNOMIAL(nu, 9, -9, 2) - 9 * b.delta * (1 + nu)) / 8,
        [5] = (POLYNOMIAL(nu, 81, 27, 423, -2) + 9 * b.delta * POLYNOMIAL(nu, -9, -21, 7)) / 96});
    add(set, series, L_S1 + b.index, 1 / (nu * nu), (Orders){
        [2] = 3 * (1 - 2 * nu - b.delta) / 4,
        [4] = (POLYNOMIAL(nu, -9, 21, 4) + 3 * b.delta * (3 - nu)) / 2,
        [6] = (POLYNOMIAL(nu, 279, -366, -1381, -138) +
               b.delta * POLYNOMIAL(nu, -279, -192, 439)) / 96});
    add(set, series, L_S2 - b.index, 1 / nu, (Orders){
        [2] = 3. / 2,
        [4] = -(99 + 20 * nu - 15 * b.delta) / 16,
        [6] = (POLYNOMIAL(nu, 207, 1413, -32) - 3 * b.delta * (9 + 71 * nu)) / 192});
}

static void add_chirp_of_body(SeriesSet *set, Body b) {
    const double nu = b.nu;
    const double x = b.other;
    add(set, CHIRP, L_S1 + b.index, 1 / nu, (Orders){
        [3] = -19 * nu / 6 - 25 * x / 4,
        [5] = nu * (79 * nu / 6 - 21611. / 1008) + x * (281 * nu / 8 - 809. / 84),
        [6] = -M_PI * (74 * nu + 151 * x) / 6,
        [7] = (nu * POLYNOMIAL(nu, -1932041, 2538207, -454398) +
               x * POLYNOMIAL(nu, -1195759, 4626414, -1646001)) / 18144,
        [8] = M_PI * (2 * nu * (102909 * nu - 93914) + 9 * x * (50483 * nu - 13320)) / 2016});
    add(set, CHIRP, L_S1_SQUARED + b.index, 1 / (nu * nu), (Orders){
        [4] = 719 * x * x / 96,
        [6] = (nu * (19665 + 177611 * nu) + x * (135961 * nu - 19665)) / 4032,
        [7] = 209 * M_PI * x * x / 8,
        [8] = (nu * POLYNOMIAL(nu, -11888267, 14283281, -6086003) +
               x * POLYNOMIAL(nu, 11888267, 12189903, -16745701)) / 48384});
    add(set, CHIRP, NO_SPIN, b.square / (nu * nu), (Orders){
        [4] = -233 * x * x / 96,
        [6] = (x * (76527 - 8239 * nu) - nu * (76527 + 42077 * nu)) / 4032,
        [7] = -6 * M_PI * x * x,
        [8] = (nu * POLYNOMIAL(nu, 8207303, 19211067, 2904783) +
               x * POLYNOMIAL(nu, -8207303, -21933531, 5264553)) / 145152});
}

static void add_shared_chirp(SeriesSet *set, double nu) {
    add(set, CHIRP, NO_SPIN, 1, (Orders){
        [0] = 1,
        [2] = -743. / 336 - 11 * nu / 4,
        [3] = 4 * M_PI,
        [4] = POLYNOMIAL(nu, 34103, 122949, 59472) / 18144,
        [5] = -M_PI * (4159 + 15876 * nu) / 672,
        [6] = POLYNOMIAL(nu, 16447322263. / 139708800 + 16 * PI_SQUARED / 3 -
                                 1712 * (M_EULER + 2 * M_LN2) / 105,
                         451 * PI_SQUARED / 48 - 56198689. / 217728, 541. / 896, -5605. / 2592),
        [7] = 5 * M_PI * POLYNOMIAL(nu, -2649, 143470, 146392) / 12096});
    add(set, CHIRP, L_S1_L_S2, 1 / nu, (Orders){
        [4] = 721. / 48,
        [6] = 14433. / 224 - 11779 * nu / 288,
        [7] = 207 * M_PI / 4,
        [8] = 13 * POLYNOMIAL(nu, 1615505, -780799, 17857) / 24192});
    add(set, CHIRP, S1_S2, 1 / nu, (Orders){
        [4] = -247. / 48,
        [6] = 16255. / 672 + 6373 * nu / 288,
        [7] = -12 * M_PI,
        [8] = -POLYNOMIAL(nu, 9355721, 15851457, 3413361) / 72576});
}

void eob_rate_series(Masses masses, const double square[2], SeriesSet *set) {
    const double nu = masses.nu;
    memset(set, 0, sizeof *set);
    for (int index = 0; index < 2; index++) {
        const Body body = body_of(masses, square, index);
        add_turn(set, body);
        add_tilt(set, body);
        add_chirp_of_body(set, body);
    }
    add_shared_chirp(set, nu);
    add(set, SPIN_SPIN, NO_SPIN, 1, (Orders){
        [1] = -1. / 2,
        [3] = nu / 4,
        [5] = -POLYNOMIAL(nu, 3. / 8, 49. / 16, 1. / 48)});
    add(set, TILT_SPIN_SPIN, NO_SPIN, masses.delta / nu, (Orders){
        [4] = 3. / 8,
        [6] = -9 * (1 + 2 * nu) / 32});
}

static void add_momentum_of_body(SeriesSet *set, Body b) {
    const double nu = b.nu;
    const double x = b.other;
    const double leading = -(nu + 3 * x);
    const double next = nu * (nu - 45) + 3 * x * (10 * nu - 9);
    const double last = nu * POLYNOMIAL(nu, -243, 165, 1) - 3 * x * POLYNOMIAL(nu, 27, -156, 5);
    const int series = ALONG_SPIN_1 + b.index;
    add(set, series, NO_SPIN, 1, (Orders){[2] = leading / 4, [4] = next / 48, [6] = last / 96});
    add(set, series, L_S1 + b.index, 1, (Orders){
        [3] = b.ratio / 2,
        [5] = (33 * b.ratio + 5 * nu - 12 * x) / 24,
        [7] = (189 * b.ratio + nu * (1689 - 235 * nu) - 3 * x * (224 + 339 * nu)) / 288});
    add(set, series, L_S2 - b.index, 1, (Orders){
        [3] = 1. / 2,
        [5] = 5. / 4 - 7 * nu / 24,
        [7] = POLYNOMIAL(nu, 1080, -3141, -446) / 576});
    add(set, ALONG_NORMAL, L_S1 + b.index, 1, (Orders){
        [3] = 7 * leading / 12,
        [5] = 11 * next / 144,
        [7] = 5 * last / 96});
    add(set, ALONG_NORMAL, L_S1_SQUARED + b.index, 1, (Orders){
        [4] = b.ratio,
        [6] = (121 * nu - 315 * b.ratio + 396 * x) / 72,
        [8] = (nu * (3123 - 505 * nu) - 2997 * b.ratio + x * (10746 - 8499 * nu)) / 864});
    add(set, ALONG_NORMAL, NO_SPIN, b.square, (Orders){
        [4] = -b.ratio / 2,
        [6] = b.ratio - nu / 3 - 5 * x / 3,
        [8] = 5 * (27 * b.ratio + nu * (165 + nu) + x * (59 * nu - 273)) / 144});
}

void eob_momentum_series(Masses masses, const double square[2], SeriesSet *set) {
    const double nu = masses.nu;
    memset(set, 0, sizeof *set);
    for (int index = 0; index < 2; index++) {
        add_momentum_of_body(set, body_of(masses, square, index));
    }
    add(set, ALONG_NORMAL, NO_SPIN, nu, (Orders){
        [0] = 1,
        [2] = (9 + nu) / 6,
        [4] = POLYNOMIAL(nu, 81, -57, 1) / 24,
        [6] = POLYNOMIAL(nu, 10935, 9 * (246 * PI_SQUARED - 6889), 1674, 7) / 1296,
        [8] = POLYNOMIAL(nu, 13778100,
                         27 * (395476 - 983040 * (M_EULER + 2 * M_LN2) - 96825 * PI_SQUARED),
                         900 * (71207 - 2706 * PI_SQUARED), -77400, -1100) / 622080});
    add(set, ALONG_NORMAL, L_S1_L_S2, 1, (Orders){
        [4] = 2,
        [6] = 13 * nu / 36 - 7. / 6,
        [8] = POLYNOMIAL(nu, 3240, 1083, -722) / 864});
    add(set, ALONG_NORMAL, S1_S2, 1, (Orders){
        [4] = -1,
        [6] = 2 * nu / 3,
        [8] = -5 * POLYNOMIAL(nu, 18, 147, 1) / 72});
}

/* clang-format on */
