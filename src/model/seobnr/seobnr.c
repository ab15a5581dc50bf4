#include "model/seobnr/seobnr.h"

#include <glib.h>
#include <lal/LALConstants.h>

#include "model/seobnr/options.h"
#include "model/seobnr/waveform.h"

static const double HIGHEST_MASS_RATIO = 100;
static const double HIGHEST_SPIN = 1 + 1e-12; /* with room for rounding */

/* The orbit never starts inside this Newtonian radius. */
static const double LOWEST_START_RADIUS = 10.5;

/* In decay times of (2,2): the length of pyseobnr's ringdown, and the part that is worth sampling.
 */
static const double RINGDOWN_LENGTH = 30, AUDIBLE_LENGTH = 12;

typedef struct {
    const ModelSettings *settings;
    Waveform *waveform;
    TimeDomain *domain;
    double track_time[MAX_ORBIT_NODES];
} Seobnr;

static bool serves(const ModelSettings *settings) {
    return g_ascii_strcasecmp(settings->name, "SEOBNRv5PHM") == 0;
}

static void *create(const ModelSettings *settings, ChorusError *error) {
    ModeChoice choice;
    if (!eob_read_options(settings, &choice, error)) {
        return NULL;
    }
    Mode modes[EOB_MODES];
    for (int i = 0; i < choice.count; i++) {
        modes[i] = EOB_MODE[choice.modes[i]];
    }
    Seobnr *model = g_new(Seobnr, 1);
    model->settings = settings;
    model->waveform = eob_waveform_create(choice.count, choice.modes);
    model->domain = time_domain_create(settings, choice.count, modes);
    return model;
}

static void release(void *workspace) {
    Seobnr *model = workspace;
    eob_waveform_free(model->waveform);
    time_domain_free(model->domain);
    g_free(model);
}

static bool is_in_range(const Binary *binary) {
    return binary->mass_1_msun > 0 && isfinite(binary->mass_1_msun) &&
           binary->mass_1_msun <= HIGHEST_MASS_RATIO * binary->mass_2_msun &&
           binary->mass_2_msun <= HIGHEST_MASS_RATIO * binary->mass_1_msun &&
           vector3_length(vector3_load(binary->spin_1)) <= HIGHEST_SPIN &&
           vector3_length(vector3_load(binary->spin_2)) <= HIGHEST_SPIN;
}

/* The model's x axis points to the heavier body. If that is the second, its frame is the source
 * frame turned half way round. */
static Source source_of(const Binary *binary, double start_hz, double reference_hz) {
    const bool turned = binary->mass_2_msun > binary->mass_1_msun;
    const double per_hz = M_PI * (binary->mass_1_msun + binary->mass_2_msun) * LAL_MTSUN_SI;
    Source source = {.masses = masses_of(fmax(binary->mass_1_msun, binary->mass_2_msun),
                                         fmin(binary->mass_1_msun, binary->mass_2_msun)),
                     .frame = {.w = !turned, .z = turned},
                     .start_frequency = fmin(per_hz * fmin(start_hz, reference_hz),
                                             pow(LOWEST_START_RADIUS, -1.5)),
                     .reference_frequency = per_hz * reference_hz};
    const double *const spins[2] = {binary->spin_1, binary->spin_2};
    const double sign = turned ? -1 : 1;
    for (int body = 0; body < 2; body++) {
        const double *spin = spins[body ^ turned];
        source.chi[body] = (Vector3){sign * spin[0], sign * spin[1], spin[2]};
    }
    return source;
}

static void outline_times(Seobnr *model, SignalOutline *outline) {
    const Waveform *waveform = model->waveform;
    const double attachment = waveform->attachment.time - waveform->peak_time;
    const double decay_time = 1 / waveform->ringing[0].rings[0].amplitude.decay;
    outline->start_time = -waveform->peak_time;
    outline->end_time = attachment + floor(RINGDOWN_LENGTH * decay_time);
    outline->silent_time = attachment + AUDIBLE_LENGTH * decay_time;
    for (int i = 0; i < waveform->mode_count; i++) {
        const int mode = waveform->modes[i];
        const double ringing = waveform->ringing[i].rings[0].phase.frequency +
                               2 * EOB_MODE[mode].l * fabs(waveform->ringing_frame.rate);
        outline->highest_frequency = fmax(outline->highest_frequency, ringing);
    }
    for (int k = 0; k < waveform->slow.count; k++) {
        model->track_time[k] = waveform->slow.knots[k] - waveform->peak_time;
    }
    outline->track_count = waveform->slow.count;
    outline->track_time = model->track_time;
    outline->track_frequency = spline_slopes(&waveform->slow, SLOW_PHASE);
}

static bool solve(void *workspace, const Binary *binary) {
    Seobnr *model = workspace;
    if (!is_in_range(binary)) {
        return false;
    }
    SignalOutline outline = {.total_mass_msun = binary->mass_1_msun + binary->mass_2_msun,
                             .conditioning =
                                 lal_conditioning(binary, model->settings->start_frequency_hz)};
    const Source source = source_of(binary, outline.conditioning.start_frequency_hz,
                                    model->settings->reference_frequency_hz);
    if (!eob_waveform_solve(model->waveform, &source)) {
        return false;
    }
    outline_times(model, &outline);
    const Sampling *sampling = time_domain_plan(model->domain, &outline);
    for (int i = 0; sampling && i < sampling->count; i++) {
        eob_waveform_sample(model->waveform, model->waveform->peak_time, &sampling->stretches[i]);
    }
    return sampling != NULL;
}

static bool observe(void *workspace, View view, Frequencies frequencies, Harmonics *harmonics) {
    const Seobnr *model = workspace;
    return time_domain_observe(model->domain, view, frequencies, harmonics);
}

const ModelKind SEOBNR_V5_PHM = {.serves = serves,
                                 .create = create,
                                 .free = release,
                                 .solve = solve,
                                 .observe = observe,
                                 .separates_phase = true,
                                 .cost = 0.3};
