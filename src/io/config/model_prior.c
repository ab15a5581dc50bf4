#include "io/config/model_prior.h"

#include <math.h>

#include "io/accuracy/fit_file.h"
#include "io/config/models.h"
#include "io/data/noise_file.h"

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
    if (!check_spins_aligned("exact", &draw, error) ||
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
    } else if (!open_files && !config_is(config, KEY, "published")) {
        return true;
    } else if (config_is(config, KEY, "exact")) {
        analysis->model_prior = read_exact(config, segment, analysis, power, error);
    } else {
        analysis->model_prior = read_fitted(config, analysis, power, error);
    }
    return analysis->model_prior || config_blame(config, KEY, error);
}
