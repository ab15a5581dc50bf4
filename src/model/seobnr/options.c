#include "model/seobnr/options.h"

#include <glib.h>
#include <string.h>

enum { DEFAULT_MAX_L = 4, HIGHEST_L = 5 };

/* pyseobnr's options that are reproduced at one value only. */
static const ModelArgument FIXED[] = {
    {"postadiabatic", 1},
    {"enable_antisymmetric_modes", 0},
    {"antisymmetric_modes_hm", 0},
    {"dTpeak", 0},
    {"da6", 0},
    {"ddSO", 0},
    {"deltaT_sampling", 0},
    {"convention_coprecessing_phase22_set_to_0_at_reference_frequency", 0},
    {"convention_t0_set_to_0_at_coprecessing_amplitude22_peak", 0},
};

/* `lmax_nyquist` says which ringdowns pyseobnr checks against its sampling rate. Ours always holds
 * them. The other two choose between routes to the same waveform. */
static const char *const WITHOUT_EFFECT[] = {"lmax_nyquist", "polarizations_from_coprec",
                                             "omega_prec_deviation", NULL};

static bool check_argument(const ModelArgument *argument, ChorusError *error) {
    for (size_t i = 0; i < G_N_ELEMENTS(FIXED); i++) {
        if (strcmp(argument->name, FIXED[i].name) == 0) {
            return argument->value == FIXED[i].value ||
                   bad_input(error, "SEOBNRv5PHM supports only %s = %g, not %g", argument->name,
                             FIXED[i].value, argument->value);
        }
    }
    if (strcmp(argument->name, "lmax") == 0) {
        return (argument->value >= 2 && argument->value <= HIGHEST_L) ||
               bad_input(error, "SEOBNRv5PHM needs an lmax from 2 to %d, not %g", HIGHEST_L,
                         argument->value);
    }
    return g_strv_contains(WITHOUT_EFFECT, argument->name) ||
           bad_input(error, "SEOBNRv5PHM does not support the argument %s", argument->name);
}

/* (l,-m) always comes with (l,m), so either names the pair. */
static bool read_mode_array(const ModelSettings *settings, bool wanted[EOB_MODES],
                            ChorusError *error) {
    for (int i = 0; i < settings->mode_count; i++) {
        const Mode listed = settings->modes[i];
        int mode = 0;
        while (mode < EOB_MODES &&
               (EOB_MODE[mode].l != listed.l || EOB_MODE[mode].m != abs(listed.m))) {
            mode++;
        }
        if (mode == EOB_MODES) {
            return bad_input(error,
                             "mode-array: SEOBNRv5PHM has no mode (%d,%d); it has (2,2), (2,1), "
                             "(3,3), (3,2), (4,4), (4,3) and (5,5)",
                             listed.l, listed.m);
        }
        wanted[mode] = true;
    }
    /* As in pyseobnr, a mixed mode brings the one that it mixes with. */
    wanted[MODE_22] |= wanted[MODE_32];
    wanted[MODE_33] |= wanted[MODE_43];
    return wanted[MODE_22] || bad_input(error, "mode-array: SEOBNRv5PHM needs the mode (2,2)");
}

bool eob_read_options(const ModelSettings *settings, ModeChoice *choice, ChorusError *error) {
    for (int i = 0; i < settings->argument_count; i++) {
        if (!check_argument(&settings->arguments[i], error)) {
            return false;
        }
    }
    bool listed[EOB_MODES] = {false};
    if (settings->mode_count && !read_mode_array(settings, listed, error)) {
        return false;
    }
    const double max_l = model_argument(settings, "lmax", 0);
    choice->count = 0;
    for (int mode = 0; mode < EOB_MODES; mode++) {
        const bool within_max_l = EOB_MODE[mode].l <= (max_l > 0 ? max_l : DEFAULT_MAX_L);
        if (settings->mode_count && max_l > 0 && listed[mode] != within_max_l) {
            return bad_input(error, "SEOBNRv5PHM: mode-array and lmax = %g disagree on (%d,%d)",
                             max_l, EOB_MODE[mode].l, EOB_MODE[mode].m);
        }
        if (settings->mode_count ? listed[mode] : within_max_l) {
            choice->modes[choice->count++] = mode;
        }
    }
    return true;
}
