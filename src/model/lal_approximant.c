#include "model/lal_approximant.h"

#include <glib.h>
#include <lal/Date.h>
#include <lal/FileIO.h>
#include <lal/FrequencySeries.h>
#include <lal/LALConstants.h>
#include <lal/LALSimInspiralWaveformCache.h>
#include <math.h>

#include "model/lal_catalogue.h"
#include "model/lal_settings.h"

/* A time-domain model is sampled so that the ringdown of its highest mode, in units of the inverse
 * total mass, stays under the Nyquist frequency, and never more coarsely than detectors' data. */
static const double HIGHEST_RINGDOWN = 0.35, LEAST_NYQUIST_HZ = 2048;

/* LAL interpolates across a whole grid, which beats a list of more than this share of its bins. */
static const double SPARSE_SHARE = 0.2;

static const double MEGAPARSEC_M = 1e6 * LAL_PC_SI;

typedef struct {
    const ModelSettings *settings;
    LalEntry entry;
    LALDict *dictionary;
    double start_hz; /* below the band, where higher amplitude orders need that */
    double *listed_hz;
    Binary binary;
} Workspace;

typedef COMPLEX16FrequencySeries *Strain[POLARISATIONS];

static bool is_time_domain(const Workspace *workspace) {
    return !XLALSimInspiralImplementedFDApproximants(workspace->entry.approximant);
}

double ringdown_nyquist_hz(const Binary *binary) {
    const double ringdown_hz =
        HIGHEST_RINGDOWN / ((binary->mass_1_msun + binary->mass_2_msun) * LAL_MTSUN_SI);
    return fmax(exp2(ceil(log2(ringdown_hz))), LEAST_NYQUIST_HZ);
}

static double nyquist_hz(const Workspace *workspace) {
    return fmax(ringdown_nyquist_hz(&workspace->binary), workspace->entry.nyquist_hz);
}

static int call_on_grid(const Workspace *workspace, View view, Strain strain) {
    const ModelSettings *settings = workspace->settings;
    const Binary *b = &workspace->binary;
    const bool transformed = is_time_domain(workspace);
    return (transformed ? XLALSimInspiralFD : XLALSimInspiralChooseFDWaveform)(
        &strain[PLUS], &strain[CROSS], b->mass_1_msun * LAL_MSUN_SI, b->mass_2_msun * LAL_MSUN_SI,
        b->spin_1[0], b->spin_1[1], b->spin_1[2], b->spin_2[0], b->spin_2[1], b->spin_2[2],
        MEGAPARSEC_M, view.iota, view.phi_ref, 0, 0, 0, 1 / settings->duration_s,
        workspace->start_hz, transformed ? nyquist_hz(workspace) : settings->maximum_frequency_hz,
        settings->reference_frequency_hz, workspace->dictionary, workspace->entry.approximant);
}

/* The list spans the band whichever bins it holds, since models size their tables by its ends. */
static int call_on_list(const Workspace *workspace, View view, Frequencies frequencies,
                        Strain strain) {
    const ModelSettings *settings = workspace->settings;
    const Binary *b = &workspace->binary;
    REAL8Sequence list = {frequencies.count + 2, workspace->listed_hz};
    list.data[0] = nextafter(workspace->start_hz, 0);
    for (int k = 0; k < frequencies.count; k++) {
        list.data[k + 1] = frequencies.bins[k] / settings->duration_s;
    }
    list.data[list.length - 1] = nextafter(settings->maximum_frequency_hz, INFINITY);
    /* Some models switch their interpolation off in the dictionary that they are given. */
    LALDict *dictionary = XLALDictDuplicate(workspace->dictionary);
    const int status = XLALSimInspiralChooseFDWaveformSequence(
        &strain[PLUS], &strain[CROSS], view.phi_ref, b->mass_1_msun * LAL_MSUN_SI,
        b->mass_2_msun * LAL_MSUN_SI, b->spin_1[0], b->spin_1[1], b->spin_1[2], b->spin_2[0],
        b->spin_2[1], b->spin_2[2], settings->reference_frequency_hz, MEGAPARSEC_M, view.iota,
        dictionary, workspace->entry.approximant, &list);
    XLALDestroyDict(dictionary);
    return status;
}

static void copy_strain(const Workspace *workspace, Strain strain, Frequencies frequencies,
                        bool listed, int first, Harmonics *harmonics) {
    const double duration_s = workspace->settings->duration_s;
    const double delay_s =
        is_time_domain(workspace) ? duration_s + XLALGPSGetREAL8(&strain[PLUS]->epoch) : 0;
    for (int k = 0; k < frequencies.count; k++) {
        const size_t index = listed ? k + 1 : frequencies.bins[k];
        const double turns = delay_s * frequencies.bins[k] / duration_s;
        const double complex factor = (delay_s ? cexp(-2 * M_PI * I * turns) : 1) / STRAIN_UNIT;
        for (int p = 0; p < POLARISATIONS && index < strain[p]->data->length; p++) {
            const float complex value = strain[p]->data->data[index] * factor;
            harmonic_real(harmonics, 0, p)[first + k] = crealf(value);
            harmonic_imag(harmonics, 0, p)[first + k] = cimagf(value);
        }
    }
}

static bool call_lal(const Workspace *workspace, View view, Frequencies frequencies, bool listed,
                     Strain strain) {
    XLALClearErrno();
    const int status = listed ? call_on_list(workspace, view, frequencies, strain)
                              : call_on_grid(workspace, view, strain);
    /* Some failures set only the error number. In bilby they raise an exception too. */
    return status == XLAL_SUCCESS && XLALClearErrno() == XLAL_SUCCESS && strain[PLUS] &&
           strain[CROSS];
}

static bool observe(void *data, View view, Frequencies frequencies, Harmonics *harmonics) {
    const Workspace *workspace = data;
    const ModelSettings *settings = workspace->settings;
    const Frequencies band = model_begin_single_harmonic(settings, frequencies, harmonics);
    const bool listed =
        workspace->entry.takes_any_frequencies &&
        band.count < SPARSE_SHARE * settings->maximum_frequency_hz * settings->duration_s;

    Strain strain = {NULL, NULL};
    bool made = false;
    if (workspace->entry.reentrant) {
        made = call_lal(workspace, view, band, listed, strain);
    } else {
#pragma omp critical(lal_static_state)
        made = call_lal(workspace, view, band, listed, strain);
    }
    if (made) {
        copy_strain(workspace, strain, band, listed, band.bins - frequencies.bins, harmonics);
    }
    XLALDestroyCOMPLEX16FrequencySeries(strain[PLUS]);
    XLALDestroyCOMPLEX16FrequencySeries(strain[CROSS]);
    return made && harmonics_are_finite(harmonics, frequencies.count);
}

static bool solve(void *data, const Binary *binary) {
    Workspace *workspace = data;
    workspace->binary = *binary;
    return binary_is_physical(binary);
}

static void free_workspace(void *data) {
    Workspace *workspace = data;
    XLALDestroyDict(workspace->dictionary);
    g_free(workspace->listed_hz);
    g_free(workspace);
}

static Workspace *new_workspace(const ModelSettings *settings, ChorusError *error) {
    LALDict *dictionary = lal_dictionary(settings, error);
    if (!dictionary) {
        return NULL;
    }
    Workspace *workspace = g_new(Workspace, 1);
    const size_t listed = SPARSE_SHARE * settings->maximum_frequency_hz * settings->duration_s;
    *workspace = (Workspace){.settings = settings,
                             .dictionary = dictionary,
                             .start_hz = settings->start_frequency_hz,
                             .listed_hz = g_new(double, listed + 3)};
    lal_find(settings->name, &workspace->entry);
    if (XLALSimInspiralWaveformParamsLookupPhenomXPNRUseTunedAngles(dictionary)) {
        workspace->entry.reentrant = workspace->entry.takes_any_frequencies = false;
    }
    const int amplitude_order = XLALSimInspiralWaveformParamsLookupPNAmplitudeOrder(dictionary);
    if (amplitude_order != 0) {
        workspace->start_hz = XLALSimInspiralfLow2fStart(workspace->start_hz, amplitude_order,
                                                         workspace->entry.approximant);
    }
    return workspace;
}

/* Whether LAL makes any waveform with these settings. The first call also reads a model's data
 * file, which HDF5 cannot do in threads. */
static bool gives_waveforms(const ModelSettings *settings) {
    /* Total mass times starting frequency: short signals first, which cost least. */
    static const double TRIALS_MSUN_HZ[] = {1400, 500, 3000};
    ChorusError ignored;
    Workspace *workspace = new_workspace(settings, &ignored);
    bool made = false;
    for (size_t i = 0; !made && i < G_N_ELEMENTS(TRIALS_MSUN_HZ); i++) {
        const double total_msun = TRIALS_MSUN_HZ[i] / settings->start_frequency_hz;
        workspace->binary =
            (Binary){.mass_1_msun = 0.6 * total_msun, .mass_2_msun = 0.4 * total_msun};
        if (XLALSimInspiralGetSpinSupportFromApproximant(workspace->entry.approximant) ==
            LAL_SIM_INSPIRAL_PRECESSINGSPIN) {
            workspace->binary.spin_1[0] = 0.3;
        }
        Strain strain = {NULL, NULL};
        made = call_lal(workspace, (View){.iota = 1}, (Frequencies){0}, false, strain);
        XLALDestroyCOMPLEX16FrequencySeries(strain[PLUS]);
        XLALDestroyCOMPLEX16FrequencySeries(strain[CROSS]);
    }
    free_workspace(workspace);
    return made;
}

/* LAL says only that it failed, so this finds the setting without which it does not. */
static void explain_failure(const ModelSettings *settings, const LalEntry *entry,
                            ChorusError *error) {
    ModelSettings fewer = *settings;
    fewer.mode_count = 0;
    if (settings->mode_count > 0 && gives_waveforms(&fewer)) {
        bad_input(error, "%s does not have all the modes of mode-array", entry->name);
        return;
    }
    while (fewer.argument_count > 0) {
        const ModelArgument *dropped = &fewer.arguments[--fewer.argument_count];
        if (gives_waveforms(&fewer)) {
            bad_input(error, "%s fails with the waveform argument %s = %g", entry->name,
                      dropped->name, dropped->value);
            return;
        }
    }
    bad_input(error, "%s gives no waveform from %g to %g Hz with a reference frequency of %g Hz%s",
              entry->name, settings->start_frequency_hz, settings->maximum_frequency_hz,
              settings->reference_frequency_hz,
              strstr(entry->name, "ROM") ? ", or its data files are not in LAL_DATA_PATH" : "");
}

static bool has_data_file(const LalEntry *entry, ChorusError *error) {
    if (!entry->data_file) {
        return true;
    }
    char *path = XLALFileResolvePath(entry->data_file);
    const bool found = path != NULL;
    XLALFree(path);
    return found ||
           bad_input(error,
                     "%s needs the data file %s, which is published at %s. Put it in a folder that "
                     "LAL_DATA_PATH names",
                     entry->name, entry->data_file, entry->data_source);
}

static void *create(const ModelSettings *settings, ChorusError *error) {
    Workspace *workspace = new_workspace(settings, error);
    if (workspace && workspace->entry.unsound) {
        bad_input(error,
                  "%s with these settings needs LAL's own code, which gives wrong waveforms at "
                  "random; use IMRPhenomXPHM with mode-array = [[2, 2], [2, -2]]",
                  settings->name);
        free_workspace(workspace);
        return NULL;
    }
    if (!workspace || gives_waveforms(settings)) {
        return workspace;
    }
    if (has_data_file(&workspace->entry, error)) {
        explain_failure(settings, &workspace->entry, error);
    }
    free_workspace(workspace);
    return NULL;
}

static bool serves_any(const ModelSettings *settings) {
    LalEntry entry;
    return lal_find(settings->name, &entry);
}

static bool serves_aligned(const ModelSettings *settings) {
    LalEntry entry;
    if (!lal_find(settings->name, &entry)) {
        return false;
    }
    const int support = XLALSimInspiralGetSpinSupportFromApproximant(entry.approximant);
    return support == LAL_SIM_INSPIRAL_ALIGNEDSPIN || support == LAL_SIM_INSPIRAL_SPINLESS;
}

const ModelKind LAL_ALIGNED = {.serves = serves_aligned,
                               .create = create,
                               .free = free_workspace,
                               .solve = solve,
                               .observe = observe,
                               .aligned_spins_only = true,
                               .cost = 3};

const ModelKind LAL_PRECESSING = {.serves = serves_any,
                                  .create = create,
                                  .free = free_workspace,
                                  .solve = solve,
                                  .observe = observe,
                                  .cost = 6};
