#include "io/config/priors.h"

#include <lal/LALConstants.h>
#include <lal/LALSimInspiral.h>
#include <math.h>
#include <string.h>

#include "io/accuracy/fit_file.h"
#include "io/config/models.h"
#include "io/data/noise_file.h"
#include "io/prior/reader.h"
#include "io/text/text.h"

enum { TRIAL_DRAWS = 1000 };               /* as many as bilby tries */
static const double DURATION_SAFETY = 1.1; /* bilby's */

bool check_signal_duration(const Segment *segment, double frequency_hz,
                           const Parameters *parameters, double slack_s, ChorusError *error) {
    const double duration_s = DURATION_SAFETY * XLALSimInspiralTaylorF2ReducedSpinChirpTime(
                                                    frequency_hz, parameters->mass_1 * LAL_MSUN_SI,
                                                    parameters->mass_2 * LAL_MSUN_SI, 0, -1);
    return duration_s <= segment->duration_s + slack_s ||
           bad_input(error,
                     "the signal of masses %.3g and %.3g lasts %.1f s from %g Hz, longer than the "
                     "segment's duration of %g s; enforce-signal-duration = False allows that",
                     parameters->mass_1, parameters->mass_2, duration_s, frequency_hz,
                     segment->duration_s);
}

bool check_spins_aligned(const ModelSettings *model, const Parameters *parameters,
                         ChorusError *error) {
    const double in_plane = fabs(parameters->a_1 * sin(parameters->tilt_1)) +
                            fabs(parameters->a_2 * sin(parameters->tilt_2));
    return in_plane < 1e-12 ||
           bad_input(error, "%s takes only aligned spins: give chi_1 and chi_2", model->name);
}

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

static bool check_draws(Config *config, const Segment *segment, const Analysis *analysis,
                        ChorusError *error) {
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
    const Parameters draw = prior_draw(analysis->prior, &random);
    for (int i = 0; i < analysis->model_count; i++) {
        bool aligned = false;
        if (!model_check(&analysis->models[i], false, &aligned, error) ||
            !check_range(config, &analysis->models[i], reached, error) ||
            (aligned && !check_spins_aligned(&analysis->models[i], &draw, error))) {
            return false;
        }
    }
    return true;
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
            g_string_append_printf(names, "%s%s", names->len ? ", " : "", quantity_name(quantity));
        }
    }
    if (names->len) {
        config_note(config, "bilby's default prior stands in for %s", names->str);
    }
}

bool binary_prior_load(Config *config, const Segment *segment, bool open_files, Analysis *analysis,
                       ChorusError *error) {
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
            check_draws(config, segment, analysis, error)) ||
           config_blame(config, is_in_file ? "prior-file" : "prior-dict", error);
}

/* bilby_nr keeps its prior on models among the waveform arguments. */
static bool settle_model_prior(Config *config, ChorusError *error) {
    static const char ARGUMENTS[] = "waveform-arguments-dict";
    static const char *const PADE[] = {"bilby_nr.match.match_from_pade_pade_interpolant",
                                       "bilby_nr.match.match_from_interpolant", NULL};
    const Literal *interpolant = config_entry(config, ARGUMENTS, "match_interpolant");
    if (interpolant && !g_strv_contains(PADE, interpolant->text)) {
        return config_refuse(config, ARGUMENTS, error, "match_interpolant can only be %s", PADE[0]);
    }
    const bool is_bilby_nr = g_str_has_suffix(config_text(config, "frequency-domain-source-model"),
                                              "multi_model_binary_black_hole");
    config_settle(config, "model-prior", is_bilby_nr && !interpolant ? "uniform" : "published");
    const Literal *best = config_entry(config, ARGUMENTS, "use_best_match");
    config_settle(config, "model-prior-power", best && value_number(best) == 1 ? "inf" : "4");
    return config_number(config, "model-prior-power") >= 0 ||
           config_refuse(config, "model-prior-power", error,
                         "expected a number, 0 or more, or inf");
}

static ModelPrior *read_fitted(Config *config, const Analysis *analysis, double power,
                               ChorusError *error) {
    FitSet *fits = fit_file_read(config_text(config, "model-prior"), error);
    if (!fits) {
        return NULL;
    }
    g_autofree char *text = fit_set_to_json(fits);
    g_checksum_update(config_content(config), (const guchar *)text, -1);
    return model_prior_fitted(fits, analysis->models, analysis->model_count, power, error);
}

static ModelPrior *read_exact(Config *config, const Segment *segment, const Analysis *analysis,
                              double power, ChorusError *error) {
    Random random = {0};
    const Parameters draw = prior_draw(analysis->prior, &random);
    NoiseCurve noise = {0};
    if (!check_spins_aligned(&(ModelSettings){.name = "exact"}, &draw, error) ||
        !noise_file_read(config_text(config, "model-prior-psd"), NULL, POWER_DENSITY, &noise,
                         error)) {
        return NULL;
    }
    digest_noise_curve(config_content(config), &noise);
    const ModelSettings *first = &analysis->models[0];
    MismatchSettings settings = {
        .reference = {.duration_s = first->duration_s,
                      .start_frequency_hz = first->start_frequency_hz,
                      .maximum_frequency_hz = first->maximum_frequency_hz,
                      .reference_frequency_hz = first->reference_frequency_hz},
        .noise = &noise,
        .minimum_frequency_hz = fmax(segment->model_band.minimum_hz, first->start_frequency_hz)};
    g_strlcpy(settings.reference.name, config_text(config, "model-prior-reference"),
              sizeof settings.reference.name);
    ModelPrior *prior = model_prior_exact(settings, analysis->models, analysis->model_count, power,
                                          analysis->threads, error);
    noise_curve_clear(&noise);
    return prior;
}

bool model_prior_load(Config *config, const Segment *segment, bool open_files, Analysis *analysis,
                      ChorusError *error) {
    static const char KEY[] = "model-prior";
    if (!settle_model_prior(config, error)) {
        return false;
    }
    const double power = config_number(config, "model-prior-power");
    if (config_is(config, KEY, "uniform")) {
        analysis->model_prior = model_prior_uniform(analysis->model_count);
    } else if (config_is(config, KEY, "published")) {
        analysis->model_prior =
            model_prior_published(analysis->models, analysis->model_count, power, error);
    } else if (!open_files) {
        return true;
    } else if (config_is(config, KEY, "exact")) {
        analysis->model_prior = read_exact(config, segment, analysis, power, error);
    } else {
        analysis->model_prior = read_fitted(config, analysis, power, error);
    }
    return analysis->model_prior || config_blame(config, KEY, error);
}
