/* The sampler's coordinates keep the prior, whichever quantities it is given in. */
#include <math.h>

#include "simulated.h"

#include "analysis/focus.h"

static const Quantity PROBES[] = {CHIRP_MASS, MASS_RATIO, A_1,    A_2,      CHI_EFF, CHI_P,
                                  TILT_2,     PHI_12,     PHI_JL, THETA_JN, RA};
enum { PROBE_COUNT = G_N_ELEMENTS(PROBES), POINTS = 20000, BOX_POINTS = 400000 };

typedef struct {
    double total, sums[PROBE_COUNT], squares[PROBE_COUNT];
} Moments;

static void add(Moments *moments, const Parameters *parameters, double weight) {
    moments->total += weight;
    for (int i = 0; i < PROBE_COUNT; i++) {
        const double value = quantity_value(PROBES[i], parameters);
        moments->sums[i] += weight * value;
        moments->squares[i] += weight * value * value;
    }
}

static void add_position(Moments *moments, const Focus *focus, const Position *position,
                         double weight) {
    const Space space = focus_space(focus);
    const Parameters binary = focus_binary(focus, position);
    add(moments, &binary,
        weight * (focus->is_set ? exp(space.log_prior_ratio(focus, position)) : 1));
}

static void assert_alike(const Moments *found, const Moments *expected, int probe_count) {
    for (int i = 0; i < probe_count; i++) {
        const double mean = expected->sums[i] / expected->total;
        const double spread = sqrt(fabs(expected->squares[i] / expected->total - mean * mean));
        assert_double_equal(found->sums[i] / found->total, mean, 0.06 * spread + 1e-6);
    }
}

/* Both its draws and its density, with its ratio to the prior, must give the prior. */
static void check_space(const Focus *focus, const Moments *expected, int probe_count) {
    const Space space = focus_space(focus);
    const double log_allowed_share = prior_log_allowed_share(focus->coordinates->prior);
    Random random = {1};
    Moments drawn = {0};
    Position lowest;
    Position highest;
    for (int n = 0; n < POINTS; n++) {
        Position position;
        space.draw(space.context, &random, &position);
        for (int i = 0; i < space.dimension; i++) {
            lowest.at[i] = n ? fmin(lowest.at[i], position.at[i]) : position.at[i];
            highest.at[i] = n ? fmax(highest.at[i], position.at[i]) : position.at[i];
        }
        if (isfinite(space.log_density(space.context, &position))) {
            add_position(&drawn, focus, &position, 1.0 / POINTS);
        }
    }
    assert_double_equal(log(drawn.total), log_allowed_share, 0.03);
    assert_alike(&drawn, expected, probe_count);

    Moments weighed = {0};
    for (int n = 0; n < BOX_POINTS; n++) {
        Position position;
        double volume = 1;
        for (int i = 0; i < space.dimension; i++) {
            position.at[i] =
                lowest.at[i] + (highest.at[i] - lowest.at[i]) * random_uniform(&random);
            volume *= highest.at[i] - lowest.at[i];
        }
        const double weight = volume * exp(space.log_density(space.context, &position));
        if (weight > 0) {
            add_position(&weighed, focus, &position, weight / BOX_POINTS);
        }
    }
    assert_double_equal(log(weighed.total), log_allowed_share, 0.03);
    assert_alike(&weighed, expected, probe_count);
}

static void check(const char *priors, int dimension) {
    g_autoptr(Job) job = simulated_job(1000, priors, "");
    const Prior *prior = job->analysis.prior;
    const ExtrinsicPrior extrinsic =
        extrinsic_prior_from(prior, job->analysis.network.start_time, true);
    const Coordinates coordinates = coordinates_from(&extrinsic, 20);
    assert_int_equal(coordinates.dimension, dimension);
    Random random = {2};
    Moments expected = {0};
    for (int n = 0; n < POINTS; n++) {
        const Parameters parameters = prior_draw(prior, &random);
        add(&expected, &parameters, 1);
    }
    const int probe_count = extrinsic.given[RA] ? PROBE_COUNT : PROBE_COUNT - 1;
    Focus focus = {.coordinates = &coordinates};
    check_space(&focus, &expected, probe_count);

    const double weights[] = {1, 4, 2, 1, 1};
    focus_set(&focus, coordinates_mass_ranges(&coordinates, random), 0.3, G_N_ELEMENTS(weights),
              weights);
    check_space(&focus, &expected, probe_count);
}

static void precessing(void **state) {
    (void)state;
    check("chirp_mass = UniformInComponentsChirpMass(minimum=10, maximum=40)", 9);
    check("mass_1 = Uniform(minimum=20, maximum=60), mass_2 = Uniform(minimum=10, maximum=40), "
          "mass_ratio = Constraint(minimum=0.3, maximum=1), "
          "cos_tilt_1 = Uniform(minimum=0, maximum=1), cos_theta_jn = Uniform(minimum=-1, "
          "maximum=0.5), "
          "phi_jl = Uniform(minimum=-np.pi, maximum=np.pi), phi_12 = Uniform(minimum=1, maximum=2)",
          9);
}

static void aligned(void **state) {
    (void)state;
    check("total_mass = LogUniform(minimum=40, maximum=90), "
          "symmetric_mass_ratio = Uniform(minimum=0.1, maximum=0.24), "
          "chi_1 = AlignedSpin(), chi_2 = Uniform(minimum=-0.5, maximum=0.9)",
          5);
}

static void partly_fixed(void **state) {
    (void)state;
    check("chirp_mass = 30, mass_ratio = Uniform(minimum=0.3, maximum=1), a_2 = 0.4, "
          "ra = Uniform(minimum=1, maximum=1.1), dec = 0.3",
          8);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(precessing),
        cmocka_unit_test(aligned),
        cmocka_unit_test(partly_fixed),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
