#include "model/phenomt/phenomt.h"

#include <glib.h>
#include <string.h>

#include "model/lal_settings.h"
#include "model/phenom.h"
#include "model/phenomt/frame.h"

static const Mode MODES[PHENOMT_MODE_COUNT] = {{2, 1}, {2, 2}, {3, 3}, {4, 4}, {5, 5}};

/* LAL's options, at the values that are reproduced here. */
static const ModelArgument DEFAULTS[] = {
    {"PhenomXPrecVersion", 300},     {"PhenomXPFinalSpinMod", 4},    {"PhenomXPConvention", 1},
    {"PhenomTHMInspiralVersion", 0}, {"PhenomTPHMMergerVersion", 1},
};

static const double HIGHEST_MASS_RATIO = 200;
/* The ringdown is over when each mode has fallen to this share of the loudest one's peak. */
static const double SILENCE = 2e-5;
/* The track's times are spaced in proportion to their distance from the peak plus this. */
static const double PEAK_WIDTH = 15;
enum { TRACK_POINTS = 48 };

typedef struct {
    const ModelSettings *settings;
    int mode_count;
    Mode modes[PHENOMT_MODE_COUNT];
    PhenomTFit fit;
    Ansatz ansatz;
    PhenomTFrame frame;
    double track_time[TRACK_POINTS], track_frequency[TRACK_POINTS];
    TimeDomain *domain;
} PhenomT;

static bool is_available(Mode mode) {
    for (int i = 0; i < PHENOMT_MODE_COUNT; i++) {
        if (MODES[i].l == mode.l && MODES[i].m == abs(mode.m)) {
            return true;
        }
    }
    return false;
}

static bool has_no_effect(const ModelArgument *argument) {
    for (size_t i = 0; i < G_N_ELEMENTS(DEFAULTS); i++) {
        if (strcmp(argument->name, DEFAULTS[i].name) == 0) {
            return argument->value == DEFAULTS[i].value;
        }
    }
    return g_str_has_prefix(argument->name, "PhenomXHM") ||
           g_str_has_prefix(argument->name, "PhenomXPHM");
}

static bool reproduces(const ModelSettings *settings) {
    for (int i = 0; i < settings->argument_count; i++) {
        if (!has_no_effect(&settings->arguments[i])) {
            return false;
        }
    }
    for (int i = 0; i < settings->mode_count; i++) {
        const Mode mode = settings->modes[i];
        if (!is_available(mode) || !model_takes_mode(settings, (Mode){mode.l, -mode.m})) {
            return false;
        }
    }
    return lal_is_known_release();
}

static bool serves_precessing(const ModelSettings *settings) {
    return g_ascii_strcasecmp(settings->name, "IMRPhenomTPHM") == 0 && reproduces(settings);
}

static bool serves_aligned(const ModelSettings *settings) {
    return g_ascii_strcasecmp(settings->name, "IMRPhenomTHM") == 0 && reproduces(settings);
}

static void *create(const ModelSettings *settings, ChorusError *error) {
    (void)error;
    PhenomT *model = g_new0(PhenomT, 1);
    model->settings = settings;
    for (int i = 0; i < PHENOMT_MODE_COUNT; i++) {
        if (model_takes_mode(settings, MODES[i])) {
            model->modes[model->mode_count++] = MODES[i];
        }
    }
    model->frame = phenomt_frame_create();
    model->domain = time_domain_create(settings, model->mode_count, model->modes);
    return model;
}

static void release(void *workspace) {
    PhenomT *model = workspace;
    phenomt_frame_free(&model->frame);
    time_domain_free(model->domain);
    g_free(model);
}

static void outline_orbit(PhenomT *model, double first_time, SignalOutline *outline) {
    const double ratio = pow(1 + fmax(-first_time / PEAK_WIDTH, 1), 1. / (TRACK_POINTS - 1));
    double time = 0;
    for (int k = TRACK_POINTS - 1; k >= 0; k--) {
        model->track_time[k] = time;
        model->track_frequency[k] = whole_power(ansatz_speed(&model->ansatz, time), 3);
        time = PEAK_WIDTH - ratio * (PEAK_WIDTH - time);
    }
    outline->track_count = TRACK_POINTS;
    outline->track_time = model->track_time;
    outline->track_frequency = model->track_frequency;
}

static void outline_ringdown(const PhenomT *model, SignalOutline *outline) {
    const ModeAnsatz *modes = model->ansatz.modes;
    double peak = 0;
    int highest_l = 0;
    for (int i = 0; i < model->mode_count; i++) {
        highest_l = MAX(highest_l, model->modes[i].l);
        peak = fmax(peak, fabs(ringing_amplitude(modes[i].amplitude.ringing, 0)));
        outline->highest_frequency =
            fmax(outline->highest_frequency, modes[i].phase.ringing.frequency);
    }
    for (int i = 0; i < model->mode_count; i++) {
        const RingingAmplitude ringing = modes[i].amplitude.ringing;
        const double late = fabs(ringing.level + copysign(1, ringing.rate) * ringing.rise);
        outline->silent_time =
            fmax(outline->silent_time,
                 modes[i].amplitude.peak_time + log(late / (SILENCE * peak)) / ringing.decay);
    }
    const RingingFrame *frame = &model->frame.ringing;
    outline->highest_frequency += highest_l * (fabs(frame->rate) - frame->rate * frame->axis.z);
}

static bool solve(void *workspace, const Binary *given) {
    PhenomT *model = workspace;
    const ModelSettings *settings = model->settings;
    const Binary binary =
        given->mass_1_msun < given->mass_2_msun ? phenom_exchanged(given) : *given;
    if (!binary_is_physical(&binary) ||
        binary.mass_1_msun > HIGHEST_MASS_RATIO * binary.mass_2_msun) {
        return false;
    }
    SignalOutline outline = {.total_mass_msun = binary.mass_1_msun + binary.mass_2_msun,
                             .conditioning = lal_conditioning(given, settings->start_frequency_hz),
                             .end_time = PHENOMT_END_TIME};
    if (!phenomt_fit_orbit(&model->fit, &binary, outline.conditioning.start_frequency_hz,
                           settings->reference_frequency_hz, &model->ansatz)) {
        return false;
    }
    outline.start_time = model->fit.start_time;
    const double first_time = time_domain_first_time(model->domain, &outline);
    if (!phenomt_frame_evolve(&model->frame, &model->fit, &model->ansatz, &binary,
                              settings->reference_frequency_hz, first_time)) {
        return false;
    }
    phenomt_fit_modes(&model->fit, model->mode_count, model->modes, &model->ansatz);

    outline_orbit(model, first_time, &outline);
    outline_ringdown(model, &outline);
    const Sampling *sampling = time_domain_plan(model->domain, &outline);
    for (int i = 0; sampling && i < sampling->count; i++) {
        ansatz_sample(&model->ansatz, &sampling->stretches[i]);
        phenomt_frame_sample(&model->frame, &sampling->stretches[i]);
    }
    return sampling != NULL;
}

static bool solve_aligned(void *workspace, const Binary *binary) {
    return binary_is_aligned(binary) && solve(workspace, binary);
}

static bool observe(void *workspace, View view, Frequencies frequencies, Harmonics *harmonics) {
    const PhenomT *model = workspace;
    return time_domain_observe(model->domain, view, frequencies, harmonics);
}

const ModelKind PHENOM_TPHM = {.serves = serves_precessing,
                               .create = create,
                               .free = release,
                               .solve = solve,
                               .observe = observe,
                               .separates_phase = true,
                               .cost = 0.11};

const ModelKind PHENOM_THM = {.serves = serves_aligned,
                              .create = create,
                              .free = release,
                              .solve = solve_aligned,
                              .observe = observe,
                              .separates_phase = true,
                              .aligned_spins_only = true,
                              .cost = 0.07};
