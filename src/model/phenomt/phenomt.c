#include "model/phenomt/phenomt.h"

#include <glib.h>
#include <lal/LALConstants.h>
#include <string.h>

#include "model/phenomt/frame.h"

static const Mode MODES[PHENOMT_MODE_COUNT] = {{2, 1}, {2, 2}, {3, 3}, {4, 4}, {5, 5}};

/* LAL's options, at the values that are reproduced here. */
static const ModelArgument DEFAULTS[] = {
    {"PhenomXPrecVersion", 300},     {"PhenomXPFinalSpinMod", 4},    {"PhenomXPConvention", 1},
    {"PhenomTHMInspiralVersion", 0}, {"PhenomTPHMMergerVersion", 1},
};

static const double HIGHEST_MASS_RATIO = 200;
/* LAL takes a binary as aligned when its dimensionless in-plane spins add up to less. */
static const double LEAST_PRECESSING_SPIN = 1e-8;

typedef struct {
    const ModelSettings *settings;
    int mode_count;
    Mode modes[PHENOMT_MODE_COUNT];
    Ansatz ansatz;
    PhenomTFrame frame;
    ModeTable table;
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
    return ansatz_matches_lal();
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
    model->table = mode_table_create(model->mode_count, model->modes);
    model->domain = time_domain_create(settings, model->mode_count, model->modes);
    return model;
}

static void release(void *workspace) {
    PhenomT *model = workspace;
    phenomt_frame_free(&model->frame);
    mode_table_free(&model->table);
    time_domain_free(model->domain);
    g_free(model);
}

/* LAL exchanges the bodies without turning the source frame to match, and so do we. */
static Binary heavier_first(const Binary *binary) {
    Binary sorted = *binary;
    if (binary->mass_1_msun < binary->mass_2_msun) {
        sorted.mass_1_msun = binary->mass_2_msun;
        sorted.mass_2_msun = binary->mass_1_msun;
        memcpy(sorted.spin_1, binary->spin_2, sizeof sorted.spin_1);
        memcpy(sorted.spin_2, binary->spin_1, sizeof sorted.spin_2);
    }
    return sorted;
}

static bool precesses(const Binary *binary) {
    return hypot(binary->spin_1[0] + binary->spin_2[0], binary->spin_1[1] + binary->spin_2[1]) >=
           LEAST_PRECESSING_SPIN;
}

/* The frame and the table of modes, from `start_time`. */
static bool evolve(PhenomT *model, const Binary *binary, double start_time) {
    Ansatz *ansatz = &model->ansatz;
    double reference_time = ansatz->reference_time;
    if (precesses(binary)) {
        reference_time = fmin(reference_time, 0);
        if (!phenomt_frame_evolve(&model->frame, ansatz, binary,
                                  model->settings->reference_frequency_hz, reference_time,
                                  start_time) ||
            !ansatz_set_final_spin(ansatz, model->frame.final_spin)) {
            return false;
        }
    } else {
        phenomt_frame_hold_still(&model->frame);
    }
    ansatz_set_modes(ansatz, model->mode_count, model->modes);
    mode_table_fill(&model->table, ansatz, reference_time, start_time);
    return true;
}

static void fill_stretch(PhenomT *model, const Stretch *stretch) {
    for (int first = 0; first < stretch->count; first += MOST_TIMES_AT_ONCE) {
        const int count = MIN(MOST_TIMES_AT_ONCE, stretch->count - first);
        double times[MOST_TIMES_AT_ONCE];
        for (int k = 0; k < count; k++) {
            times[k] = stretch->first_time + (first + k) * stretch->step;
        }
        mode_table_sample(&model->table, count, times, stretch, first);
        phenomt_frame_sample(&model->frame, count, times, stretch, first);
    }
}

static bool solve(void *workspace, const Binary *given) {
    PhenomT *model = workspace;
    const ModelSettings *settings = model->settings;
    const Binary binary = heavier_first(given);
    if (!binary_is_physical(&binary) ||
        binary.mass_1_msun > HIGHEST_MASS_RATIO * binary.mass_2_msun) {
        return false;
    }
    SignalOutline outline = {.total_mass_msun = binary.mass_1_msun + binary.mass_2_msun,
                             .conditioning = lal_conditioning(given, settings->start_frequency_hz),
                             .end_time = PHENOMT_END_TIME};
    if (!ansatz_set_orbit(&model->ansatz, &binary, outline.conditioning.start_frequency_hz,
                          settings->reference_frequency_hz)) {
        return false;
    }
    outline.start_time = model->ansatz.start_time;
    if (!evolve(model, &binary, time_domain_first_time(model->domain, &outline))) {
        return false;
    }

    const int highest_l = model->modes[model->mode_count - 1].l;
    outline.highest_frequency =
        mode_table_highest_frequency(&model->table) +
        highest_l * (fabs(model->frame.precession_rate) + model->frame.counter_rate);
    outline.silent_time = mode_table_silent_time(&model->table);
    outline.track_count = model->table.spline.count;
    outline.track_time = model->table.spline.knots;
    outline.track_frequency = model->table.orbital_frequency;
    const Sampling *sampling = time_domain_plan(model->domain, &outline);
    for (int i = 0; sampling && i < sampling->count; i++) {
        fill_stretch(model, &sampling->stretches[i]);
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
                               .cost = 0.2};

const ModelKind PHENOM_THM = {.serves = serves_aligned,
                              .create = create,
                              .free = release,
                              .solve = solve_aligned,
                              .observe = observe,
                              .separates_phase = true,
                              .aligned_spins_only = true,
                              .cost = 0.15};
