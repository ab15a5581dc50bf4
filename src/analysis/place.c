/* The ratio of the two SNRs does not depend on distance, and is zero when J points at us. So we
 * look for a sky position at which some inclination on a grid passes the wanted ratio, solve for
 * the inclination below that one, and then set the distance. */
#include "analysis/place.h"

#include <glib.h>
#include <math.h>

enum { INCLINATION_STEPS = 12, SKY_TRIALS = 2000, MAX_REFINEMENTS = 40 };
static const double RATIO_TOLERANCE = 1e-4;    /* relative */
static const double PROMISED_TOLERANCE = 1e-2; /* a model may jump, and so miss the one above */

/* A drawn position has at least half the sky's mean antenna power, which is 2/5. */
static const double LEAST_ANTENNA_POWER = 0.2;

typedef struct {
    SnrMeter *meter;
    double wanted_ratio, best_ratio;
    Parameters point;
    int measured; /* how many steps of the grid have their loudness */
    Loudness grid[INCLINATION_STEPS];
    ChorusError *error;
} Search;

static double grid_inclination(int step) {
    return M_PI * step / INCLINATION_STEPS;
}

static double ratio_at(Search *search, const Loudness *loudness, double theta_jn) {
    search->point.theta_jn = theta_jn;
    const Snr snr = loudness_snr(search->meter->network, loudness, &search->point);
    return snr.precession / snr.network;
}

static bool measure_at(Search *search, double theta_jn, Loudness *loudness) {
    search->point.theta_jn = theta_jn;
    *loudness = search->grid[0];
    return measure_polarisations(search->meter, &search->point, loudness) ||
           bad_input(search->error, "%s fails for this binary",
                     search->meter->model->settings.name);
}

static void draw_sky(const Network *network, Random *random, Parameters *point) {
    for (double power = 0; power < LEAST_ANTENNA_POWER * network->count;) {
        point->ra = 2 * M_PI * random_uniform(random);
        point->dec = asin(2 * random_uniform(random) - 1);
        point->psi = M_PI * random_uniform(random);
        power = 0;
        for (int i = 0; i < network->count; i++) {
            const Response response = detector_response(&network->detectors[i], point);
            power += response.plus * response.plus + response.cross * response.cross;
        }
    }
}

/* The first step of the grid that reaches the ratio here, or 0. False if the model fails. */
static bool scan_inclinations(Search *search, int *found) {
    *found = 0;
    for (int step = 1; step < INCLINATION_STEPS && *found == 0; step++) {
        if (step > search->measured &&
            !measure_at(search, grid_inclination(step), &search->grid[step])) {
            return false;
        }
        search->measured = MAX(search->measured, step);
        const double ratio = ratio_at(search, &search->grid[step], grid_inclination(step));
        search->best_ratio = MAX(search->best_ratio, ratio);
        *found = ratio >= search->wanted_ratio ? step : 0;
    }
    return true;
}

/* False position, with the Illinois rule. It leaves the point at the root. */
static bool refine_inclination(Search *search, int step, Loudness *loudness) {
    const double wanted = search->wanted_ratio;
    double older = grid_inclination(step - 1);
    double newer = grid_inclination(step);
    double older_miss = (step == 1 ? 0 : ratio_at(search, &search->grid[step - 1], older)) - wanted;
    double newer_miss = ratio_at(search, &search->grid[step], newer) - wanted;
    *loudness = search->grid[step];
    for (int i = 0; i < MAX_REFINEMENTS && fabs(newer_miss) > RATIO_TOLERANCE * wanted; i++) {
        const double next = older - older_miss * (newer - older) / (newer_miss - older_miss);
        if (!measure_at(search, next, loudness)) {
            return false;
        }
        const double miss = ratio_at(search, loudness, next) - wanted;
        const bool crossed = miss * newer_miss < 0;
        older = crossed ? newer : older;
        older_miss = crossed ? newer_miss : older_miss / 2;
        newer = next;
        newer_miss = miss;
    }
    return fabs(newer_miss) <= PROMISED_TOLERANCE * wanted ||
           failure(search->error, "the search for an inclination did not converge");
}

bool place_binary(SnrMeter *meter, Snr target, Random random, Parameters *parameters, Snr *reached,
                  ChorusError *error) {
    Search search = {.meter = meter,
                     .wanted_ratio = target.precession / target.network,
                     .point = *parameters,
                     .error = error};
    search.point.luminosity_distance = 1;
    if (!measure_precession(meter, parameters, &search.grid[0])) {
        return bad_input(error, "%s fails for this binary", meter->precession_model->settings.name);
    }
    int step = 0;
    for (int trial = 0; trial < SKY_TRIALS && step == 0; trial++) {
        if (trial > 0 || isnan(parameters->ra + parameters->dec + parameters->psi)) {
            draw_sky(meter->network, &random, &search.point);
        }
        if (!scan_inclinations(&search, &step)) {
            return false;
        }
    }
    if (step == 0) {
        return bad_input(error,
                         "at a network SNR of %g, this binary reaches a precession SNR of about "
                         "%.2f, not %g",
                         target.network, floor(100 * search.best_ratio * target.network) / 100,
                         target.precession);
    }
    Loudness loudness;
    if (!refine_inclination(&search, step, &loudness)) {
        return false;
    }
    *parameters = search.point;
    parameters->luminosity_distance =
        loudness_snr(meter->network, &loudness, &search.point).network / target.network;
    *reached = loudness_snr(meter->network, &loudness, parameters);
    return true;
}
