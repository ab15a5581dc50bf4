#include "model/phenomx/phenomx.h"

#include <glib.h>
#include <lal/LALSimInspiralWaveformParams.h>

#include "model/lal_settings.h"
#include "model/phenomx/spin_taylor_angles.h"
#include "model/phenomx/twist.h"
#include "model/phenomx/variant.h"

/* Under this in-plane spin, LAL leaves the SpinTaylor angles for the single-spin ones. */
static const double NEGLIGIBLE_SPIN = 1e-7;

typedef struct {
    const ModelSettings *settings;
    Variant variant;
    LALDict *dictionary;
    double *bin_roots;
    Source source;
    Orbit orbit;
    Angles angles;
    Modes modes;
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
    const int bin_count = (int)(settings->maximum_frequency_hz * settings->duration_s) + 2;
    w->bin_roots = g_new(double, bin_count);
    for (int bin = 0; bin < bin_count; bin++) {
        w->bin_roots[bin] = cbrt(bin);
    }
    w->orbit = orbit_create();
    w->angles = angles_create(w->variant.lowest_order, w->variant.highest_order);
    w->modes = modes_create(w->variant.wanted);
    return w;
}

static void free_workspace(void *workspace) {
    Workspace *w = workspace;
    XLALDestroyDict(w->dictionary);
    g_free(w->bin_roots);
    orbit_free(&w->orbit);
    angles_free(&w->angles);
    modes_free(&w->modes);
    g_free(w);
}

static double in_plane_spin(const Binary *b) {
    return hypot(hypot(b->spin_1[0], b->spin_1[1]), hypot(b->spin_2[0], b->spin_2[1]));
}

static bool fall_back_on(Workspace *w, int version) {
    XLALSimInspiralWaveformParamsInsertPhenomXPrecVersion(w->dictionary, version);
    return angles_in_closed_form(&w->angles, &w->source, w->dictionary);
}

static bool solve_angles(Workspace *w) {
    const double in_plane = in_plane_spin(&w->source.binary);
    if (w->variant.precession == NO_PRECESSION) {
        angles_without_precession(&w->angles);
        return in_plane == 0;
    }
    if (w->variant.precession == CLOSED_FORM_ANGLES) {
        return angles_in_closed_form(&w->angles, &w->source, w->dictionary);
    }
    if (in_plane < NEGLIGIBLE_SPIN) {
        return fall_back_on(w, VERSION_NNLO);
    }
    const OrbitOutcome outcome = angles_from_spin_taylor(&w->angles, &w->orbit, &w->source,
                                                         w->settings, w->variant.evolved_remnant);
    return outcome == ORBIT_BREAKS_DOWN ? fall_back_on(w, VERSION_MSA) : outcome == ORBIT_SOLVED;
}

static bool solve(void *workspace, const Binary *binary) {
    Workspace *w = workspace;
    return source_prepare(&w->source, binary, w->settings, w->dictionary) && solve_angles(w) &&
           spline_is_finite(&w->angles.table) &&
           modes_tabulate(&w->modes, &w->source, w->dictionary);
}

static bool observe(void *workspace, View view, Frequencies frequencies, Harmonics *harmonics) {
    const Workspace *w = workspace;
    twist(&w->source, &w->modes, &w->angles, view, w->settings->duration_s, w->bin_roots,
          frequencies, harmonics);
    return isfinite(view.iota + view.phi_ref);
}

static bool serves_aligned(const ModelSettings *settings) {
    Variant variant;
    return variant_of(settings, &variant) && variant.precession == NO_PRECESSION;
}

static bool serves_precessing(const ModelSettings *settings) {
    Variant variant;
    return variant_of(settings, &variant) && variant.precession != NO_PRECESSION;
}

const ModelKind PHENOM_X_ALIGNED = {.serves = serves_aligned,
                                    .create = create,
                                    .free = free_workspace,
                                    .solve = solve,
                                    .observe = observe,
                                    .separates_phase = true,
                                    .aligned_spins_only = true,
                                    .cost = 0.08};

const ModelKind PHENOM_X_PRECESSING = {.serves = serves_precessing,
                                       .create = create,
                                       .free = free_workspace,
                                       .solve = solve,
                                       .observe = observe,
                                       .separates_phase = true,
                                       .cost = 0.15};
