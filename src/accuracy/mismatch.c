#include "accuracy/mismatch.h"

#include <glib.h>
#include <gsl/gsl_statistics_double.h>
#include <math.h>

#include "accuracy/early_start.h"
#include "accuracy/search.h"
#include "base/matrix.h"

enum { POLARISABILITIES = 7, PHASES = 6, INCLINATIONS = 7 };

struct Mismatcher {
    Starts model_starts, reference_starts;
    Model *model, *reference; /* among those, for the binary in hand */
    SparseBand band;
    Search search;
    float *signal;
    size_t signal_capacity;
};

Mismatcher *mismatcher_create(const MismatchSettings *settings, ChorusError *error) {
    Mismatcher *self = g_new0(Mismatcher, 1);
    const bool has_band =
        band_init(&self->band, settings->noise, settings->minimum_frequency_hz,
                  settings->model.maximum_frequency_hz, settings->model.duration_s) ||
        bad_input(error, "the noise curve does not reach the band, %g to %g Hz",
                  settings->minimum_frequency_hz, settings->model.maximum_frequency_hz);
    if (!has_band || !starts_init(&self->model_starts, &settings->model, error) ||
        !starts_init(&self->reference_starts, &settings->reference, error)) {
        g_clear_pointer(&self, mismatcher_free);
    }
    return self;
}

void mismatcher_free(Mismatcher *mismatcher) {
    if (mismatcher) {
        starts_clear(&mismatcher->model_starts);
        starts_clear(&mismatcher->reference_starts);
        band_clear(&mismatcher->band);
        search_clear(&mismatcher->search);
        g_aligned_free(mismatcher->signal);
        g_free(mismatcher);
    }
}

static bool no_waveform(const Model *model, ChorusError *error) {
    return failure(error, "%s gives no waveform for this binary", model->settings.name);
}

static bool solve(Model *model, const Binary *binary, ChorusError *error) {
    if (model->kind->aligned_spins_only && !binary_is_aligned(binary)) {
        return bad_input(error, "%s takes only aligned spins", model->settings.name);
    }
    return model->kind->solve(model->workspace, binary) || no_waveform(model, error);
}

static bool begin(Mismatcher *self, const Binary *binary, ChorusError *error) {
    band_place(&self->band, binary);
    floats_reserve(&self->signal, &self->signal_capacity,
                   (size_t)POLARISATIONS * self->band.length);
    self->reference = starts_earliest(&self->reference_starts, &self->band, binary);
    self->model = starts_earliest(&self->model_starts, &self->band, binary);
    return solve(self->reference, binary, error) && solve(self->model, binary, error);
}

/* The first view of an inclination brings its templates too. */
static bool take_view(Mismatcher *self, const Binary *binary, View view, bool is_first,
                      ChorusError *error) {
    SparseBand *band = &self->band;
    if (!band_observe(band, self->reference, view)) {
        return no_waveform(self->reference, error);
    }
    band_whiten(band, 0, self->signal);
    if (!(band_dot(band, self->signal, self->signal) > 0)) {
        return failure(error, "%s has no signal in the band", self->reference->settings.name);
    }
    if (is_first) {
        if (!templates_fill(&self->search.templates, band, self->model, binary, view.iota)) {
            return no_waveform(self->model, error);
        }
        search_open_window(&self->search, band, self->signal, view.phi_ref);
    }
    search_take_signal(&self->search, band, self->signal, view.phi_ref);
    return true;
}

static bool summarise(const Mismatcher *self, const double *values, int count, Mismatch *mismatch,
                      ChorusError *error) {
    mismatch->mean = gsl_stats_mean(values, 1, count);
    mismatch->deviation = gsl_stats_sd_with_fixed_mean(values, 1, count, mismatch->mean);
    return mismatch->mean < 1 || no_waveform(self->model, error);
}

bool mismatch_averaged(Mismatcher *mismatcher, const Binary *binary, Mismatch *mismatch,
                       ChorusError *error) {
    /* A simulation cannot be turned. */
    const bool is_fixed = mismatcher->reference_starts.models[0]->settings.simulation != NULL;
    const double *s1 = binary->spin_1;
    const double *spin = hypot(s1[0], s1[1]) > 1e-12 ? s1 : binary->spin_2;
    const Binary turned = binary_turned(binary, is_fixed ? 0 : -atan2(spin[1], spin[0]));
    if (!begin(mismatcher, &turned, error)) {
        return false;
    }
    double values[POLARISABILITIES * PHASES * INCLINATIONS];
    int count = 0;
    for (int i = 0; i < INCLINATIONS; i++) {
        for (int j = 0; j < PHASES; j++) {
            const View view = {M_PI * i / (INCLINATIONS - 1), 2 * M_PI * j / PHASES};
            if (!take_view(mismatcher, &turned, view, j == 0, error)) {
                return false;
            }
            for (int k = 0; k < POLARISABILITIES; k++) {
                const double kappa = M_PI_2 * k / (POLARISABILITIES - 1);
                values[count] =
                    search_mismatch(&mismatcher->search, &mismatcher->band, kappa, false);
                count += !isnan(values[count]);
            }
        }
    }
    return summarise(mismatcher, values, count, mismatch, error);
}

bool mismatch_aligned(Mismatcher *mismatcher, const Binary *binary, View view, Mismatch *mismatch,
                      ChorusError *error) {
    if (!binary_is_aligned(binary)) {
        return bad_input(error, "the aligned mismatch needs spins along the orbit's axis");
    }
    if (!begin(mismatcher, binary, error) || !take_view(mismatcher, binary, view, true, error)) {
        return false;
    }
    const double value = search_mismatch(&mismatcher->search, &mismatcher->band, 0, true);
    return summarise(mismatcher, &value, 1, mismatch, error);
}
