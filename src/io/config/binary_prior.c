#include "io/config/binary_prior.h"

#include <math.h>
#include <string.h>

#include "io/config/models.h"
#include "io/prior/reader.h"

enum { TRIAL_DRAWS = 1000 }; /* as many as bilby tries */

static bool check_range(Config *config, const ModelSettings *model, ModelRange reached,
                        ChorusError *error) {
    ModelRange allowed;
    ModelRange trained;
    if (!model_range(model, &allowed, &trained)) {
        return true;
    }
    if (reached.mass_ratio > allowed.mass_ratio || reached.spin > allowed.spin) {
        return bad_input(error,
                         "%s needs mass_ratio of at least %.3f and spins of at most %g, but the "
                         "prior reaches %.3f and %.2f",
                         model->name, ceil(1e3 / allowed.mass_ratio) / 1e3, allowed.spin,
                         1 / reached.mass_ratio, reached.spin);
    }
    if (reached.mass_ratio > trained.mass_ratio || reached.spin > trained.spin) {
        config_note(config,
                    "%s was trained down to mass_ratio %.2f and up to spin %.1f; it extrapolates "
                    "over the rest of the prior",
                    model->name, 1 / trained.mass_ratio, trained.spin);
    }
    return true;
}

static bool check_draws(Config *config, const Segment *segment, const char *aligned_model,
                        const Analysis *analysis, ChorusError *error) {
    const bool limits_duration = config_flag(config, "enforce-signal-duration");
    Random random = {0};
    ModelRange reached = {0};
    for (int i = 0; i < TRIAL_DRAWS; i++) {
        const Parameters draw = prior_draw(analysis->prior, &random);
        reached.mass_ratio =
            fmax(reached.mass_ratio, fmax(draw.mass_1 / draw.mass_2, draw.mass_2 / draw.mass_1));
        reached.spin = fmax(reached.spin, fmax(draw.a_1, draw.a_2));
        if (limits_duration &&
            !check_signal_duration(segment, segment->model_band.minimum_hz, &draw, 0, error)) {
            return false;
        }
    }
    for (int i = 0; i < analysis->model_count; i++) {
        if (!check_range(config, &analysis->models[i], reached, error)) {
            return false;
        }
    }
    const Parameters draw = prior_draw(analysis->prior, &random);
    return !aligned_model || check_spins_aligned(aligned_model, &draw, error);
}

static bool check_times(const Segment *segment, const Prior *prior, ChorusError *error) {
    const Distribution *time = prior_distribution(prior, GEOCENT_TIME);
    const double tail = 1e-9; /* a Gaussian has no ends */
    const double first = distribution_quantile(time, tail);
    const double last = distribution_quantile(time, 1 - tail);
    return (segment_holds(segment, first) && segment_holds(segment, last)) ||
           bad_input(error,
                     "the prior on %s, %.3f to %.3f, reaches outside the segment, %.3f to "
                     "%.3f; see trigger-time, deltaT and post-trigger-duration",
                     prior_parameter_name(prior, GEOCENT_TIME), first, last, segment->start_time,
                     segment->start_time + segment->duration_s);
}

static void note_defaults(Config *config, const Prior *prior) {
    g_autoptr(GString) names = g_string_new(NULL);
    for (Quantity quantity = 0; prior && quantity < QUANTITY_COUNT; quantity++) {
        if (prior_is_default(prior, quantity)) {
            list_name(names, quantity_name(quantity));
            g_string_append(
                names, distribution_is_fixed(prior_distribution(prior, quantity)) ? " = 0" : "");
        }
    }
    if (names->len) {
        config_note(config, "bilby's default prior stands in for %s", names->str);
    }
}

bool binary_prior_load(Config *config, const Segment *segment, bool open_files,
                       const char *aligned_model, Analysis *analysis, ChorusError *error) {
    bool ignores_geocent_time = false;
    const PriorSettings settings = {
        .dictionary = config_text(config, "prior-dict"),
        .file = config_text(config, "prior-file"),
        .default_prior = config_text(config, "default-prior"),
        .cosmology = config_text(config, "cosmology"),
        .time_reference = config_text(config, "time-reference"),
        .ignores_geocent_time = &ignores_geocent_time,
        .trigger_time = segment->trigger_time,
        .delta_t_s = config_number(config, "deltaT"),
    };
    const bool is_in_file = settings.file && !settings.dictionary;
    if (is_in_file && !open_files) {
        return true;
    }
    if (settings.file && settings.dictionary) {
        config_note(config, "prior-dict is set, so prior-file is not read");
    }
    analysis->prior = prior_read(&settings, error);
    note_defaults(config, analysis->prior);
    if (ignores_geocent_time) {
        config_note(config, "time-reference is %s, so the prior on geocent_time is not used",
                    settings.time_reference);
    }
    return (analysis->prior && check_times(segment, analysis->prior, error) &&
            check_draws(config, segment, aligned_model, analysis, error)) ||
           config_blame(config, is_in_file ? "prior-file" : "prior-dict", error);
}
