#include "model/phenomx/phenomx.h"

#include <glib.h>
#include <lal/LALSimInspiralWaveformParams.h>

#include "model/lal_settings.h"
#include "model/phenomx/closed_form_angles.h"
#include "model/phenomx/spin_taylor_angles.h"
#include "model/phenomx/tuned_angles.h"
#include "model/phenomx/twist.h"
#include "model/phenomx/variant.h"

/* Under this in-plane spin, LAL leaves the SpinTaylor angles and the tuning for closed forms. */
static const double NEGLIGIBLE_SPIN = 1e-7;

typedef struct {
    const ModelSettings *settings;
    Variant variant;
    LALDict *dictionary;
    Orbit orbit;
    Solution solution;
} Workspace;

static void *create(const ModelSettings *settings, ChorusError *error) {
    LALDict *dictionary = lal_dictionary(settings, error);
    if (!dictionary) {
        return NULL;
    }
    Workspace *w = g_new0(Workspace, 1);
    variant_of(settings, &w->variant);
    w->settings = settings;
    w->dictionary = dictionary;
    if (w->variant.precession == TUNED_ANGLES) {
        const int bin_count = (int)(settings->maximum_frequency_hz * settings->duration_s) + 2;
        w->solution.asymmetry.ratios = g_new(double, bin_count);
        XLALSimInspiralWaveformParamsInsertPhenomXHMReleaseVersion(dictionary, 122019);
    }
    w->orbit = orbit_create();
    w->solution.angles = angles_create(w->variant.lowest_order, w->variant.highest_order);
    w->solution.modes = modes_create(w->variant.wanted);
    return w;
}

static void free_workspace(void *workspace) {
    Workspace *w = workspace;
    XLALDestroyDict(w->dictionary);
    g_free(w->solution.asymmetry.ratios);
    orbit_free(&w->orbit);
    angles_free(&w->solution.angles);
    g_free(w);
}

static bool fall_back_on(Workspace *w, int version) {
    XLALSimInspiralWaveformParamsInsertPhenomXPrecVersion(w->dictionary, version);
    return angles_in_closed_form(&w->solution.angles, &w->solution.source, w->dictionary);
}

static bool solve_spin_taylor(Workspace *w) {
    Solution *s = &w->solution;
    if (source_in_plane_spin(&s->source) < NEGLIGIBLE_SPIN) {
        return fall_back_on(w, VERSION_NNLO);
    }
    const OrbitOutcome outcome = angles_from_spin_taylor(&s->angles, &w->orbit, &s->source,
                                                         w->settings, w->variant.evolved_remnant);
    return outcome == ORBIT_BREAKS_DOWN ? fall_back_on(w, VERSION_MSA) : outcome == ORBIT_SOLVED;
}

static bool solve_tuned(Workspace *w) {
    Solution *s = &w->solution;
    const bool tuned = source_in_plane_spin(&s->source) >= NEGLIGIBLE_SPIN;
    XLALSimInspiralWaveformParamsInsertPhenomXPNRUseTunedAngles(w->dictionary, tuned);
    XLALSimInspiralWaveformParamsInsertPhenomXPNRUseTunedCoprec(w->dictionary, tuned);
    s->asymmetry.present = tuned;
    return (tuned ? angles_tuned : angles_in_closed_form)(&s->angles, &s->source, w->dictionary);
}

static bool solve_angles(Workspace *w) {
    Solution *s = &w->solution;
    angles_reset(&s->angles);
    switch (w->variant.precession) {
    case CLOSED_FORM_ANGLES:
        return angles_in_closed_form(&s->angles, &s->source, w->dictionary);
    case SPIN_TAYLOR_ANGLES:
        return solve_spin_taylor(w);
    case TUNED_ANGLES:
        return solve_tuned(w);
    default:
        angles_without_precession(&s->angles);
        return source_in_plane_spin(&s->source) == 0;
    }
}

static bool solve(void *workspace, const Binary *binary) {
    Workspace *w = workspace;
    Solution *s = &w->solution;
    if (!source_prepare(&s->source, binary, w->settings, w->dictionary) || !solve_angles(w) ||
        !spline_is_finite(&s->angles.table) || !modes_fit(&s->modes, &s->source, w->dictionary)) {
        return false;
    }
    if (s->asymmetry.present) {
        asymmetry_solve(&s->asymmetry, &s->source, &s->modes, &s->angles);
    }
    return true;
}

static bool observe(void *workspace, View view, Frequencies frequencies, Harmonics *harmonics) {
    const Workspace *w = workspace;
    return twist(&w->solution, view, frequencies, harmonics);
}

static bool serves_aligned(const ModelSettings *settings) {
    Variant variant;
    return variant_of(settings, &variant) && variant.precession == NO_PRECESSION;
}

static bool serves_precessing(const ModelSettings *settings) {
    Variant variant;
    return variant_of(settings, &variant) && variant.precession != NO_PRECESSION;
}

static bool has_spin_taylor_angles(const ModelSettings *settings) {
    Variant variant;
    return variant_of(settings, &variant) && variant.precession == SPIN_TAYLOR_ANGLES;
}

const ModelKind PHENOM_X_ALIGNED = {.serves = serves_aligned,
                                    .create = create,
                                    .free = free_workspace,
                                    .solve = solve,
                                    .observe = observe,
                                    .separates_phase = true,
                                    .aligned_spins_only = true,
                                    .cost = 0.03};

const ModelKind PHENOM_X_PRECESSING = {.serves = serves_precessing,
                                       .jumps_with_phase = has_spin_taylor_angles,
                                       .create = create,
                                       .free = free_workspace,
                                       .solve = solve,
                                       .observe = observe,
                                       .separates_phase = true,
                                       .cost = 0.1};
