#include "model/seobnr/waveform.h"

#include <glib.h>

/* The remnant follows from the spins at this separation. */
static const double REMNANT_RADIUS = 10;

/* The corrections change quickly just before the attachment, so the knots there are close. */
static const double FINE_STEP = 1.25;
enum { FINE_KNOTS = 32 };

/* The peak is sought around the attachment, and then around the best sample. */
static const double PEAK_SEARCH_STEP = 1;
enum { PEAK_SEARCH_POINTS = 96, PEAK_REFINEMENT_POINTS = 16 };

Waveform *eob_waveform_create(int mode_count, const int *modes) {
    Waveform *waveform = g_new0(Waveform, 1);
    waveform->mode_count = mode_count;
    memcpy(waveform->modes, modes, mode_count * sizeof *modes);
    eob_orbit_create(&waveform->orbit);
    eob_modes_create(&waveform->inspiral, &waveform->orbit);
    waveform->spectrum = eob_spectrum_create();
    waveform->slow = spline_create(SLOW_ENVELOPES + 2 * mode_count, MAX_ORBIT_NODES);
    return waveform;
}

void eob_waveform_free(Waveform *waveform) {
    eob_orbit_free(&waveform->orbit);
    eob_modes_free(&waveform->inspiral);
    spline_free(&waveform->spectrum);
    spline_free(&waveform->slow);
    g_free(waveform);
}

static Spins spins_at_time(const Orbit *orbit, double time) {
    return eob_spins_at(&orbit->precession, spline_at(&orbit->path, ORBIT_FREQUENCY, 0, time));
}

/* Note, equation 41. */
static Attachment find_attachment(const Orbit *orbit, Remnant remnant, const Vector3 chi[2]) {
    const double isco_time =
        eob_orbit_crossing(orbit, ORBIT_RADIUS, remnant.isco_radius, orbit->window_start);
    const Spins at_isco = spins_at_time(orbit, isco_time);
    const double predicted =
        isco_time - eob_attachment_lead(orbit->hamiltonian.masses, at_isco.along_normal);
    const double time = fmin(predicted, orbit->window_end);
    const Spins spins = spins_at_time(orbit, time);
    return (Attachment){.time = time,
                        .predicted_time = predicted,
                        .frequency = spline_at(&orbit->path, ORBIT_FREQUENCY, 0, time),
                        .chi = {spins.along_normal[0], spins.along_normal[1]},
                        .chi_a = (chi[0].z - chi[1].z) / 2};
}

/* The orbit's own nodes, thinned where they crowd, and then even steps up to the attachment. */
static void lay_knots(const Spline *path, double attachment_time, Spline *slow) {
    const double step = fmin(FINE_STEP, attachment_time / (2 * FINE_KNOTS));
    const double fine_start = attachment_time - (FINE_KNOTS - 1) * step;
    slow->knots[0] = 0;
    slow->count = 1;
    for (int node = 1; path->knots[node] < fine_start - step; node++) {
        if (path->knots[node] > slow->knots[slow->count - 1] + 2 * step &&
            slow->count < slow->capacity - FINE_KNOTS) {
            slow->knots[slow->count++] = path->knots[node];
        }
    }
    for (int i = 0; i < FINE_KNOTS; i++) {
        slow->knots[slow->count++] = fine_start + i * step;
    }
}

static void tabulate(Waveform *waveform, double phase_origin) {
    Spline *slow = &waveform->slow;
    InspiralModes *inspiral = &waveform->inspiral;
    lay_knots(&waveform->orbit.path, waveform->attachment.time, slow);
    eob_modes_sample(inspiral, slow->count, slow->knots);
    for (int i = 0; i < waveform->mode_count; i++) {
        eob_envelope(inspiral, waveform->modes[i], spline_column(slow, SLOW_ENVELOPES + 2 * i),
                     spline_column(slow, SLOW_ENVELOPES + 2 * i + 1));
    }
    const Spline quaternion = spline_columns(&waveform->orbit.precession.frame, FRAME_W, 4);
    spline_sample_all(&quaternion, slow->count, column_of(inspiral->points, ORBIT_FREQUENCY),
                      spline_column(slow, SLOW_FRAME), slow->capacity);
    for (int k = 0; k < slow->count; k++) {
        spline_column(slow, SLOW_PHASE)[k] =
            column_of(inspiral->points, ORBIT_PHASE)[k] - phase_origin;
    }
    spline_fit(slow, SPLINE_NOT_A_KNOT);
}

static void attach_ringdown(Waveform *waveform, double phase_origin) {
    const Attachment *attachment = &waveform->attachment;
    RingingFrame *frame = &waveform->ringing_frame;
    *frame = eob_ringing_frame(&waveform->orbit.precession, attachment, &waveform->spectrum,
                               waveform->remnant);

    ModeState states[EOB_MODES] = {0};
    for (int i = 0; i < waveform->mode_count; i++) {
        const int mode = waveform->modes[i];
        states[mode] = eob_mode_state(&waveform->inspiral, attachment, mode, phase_origin);
    }
    const FitVariables at = fit_variables(waveform->orbit.hamiltonian.masses, attachment->chi);
    for (int i = 0; i < waveform->mode_count; i++) {
        waveform->ringing[i] = eob_ringing_mode(waveform->modes[i], states, at, &waveform->spectrum,
                                                waveform->remnant, frame);
    }
}

/* The top of the parabola through the loudest of `count` samples around a time. */
static double loudest_time(const Waveform *waveform, double centre, double step, int count) {
    float values[2 * EOB_MODES + 4][PEAK_SEARCH_POINTS];
    Stretch stretch = {.count = count, .first_time = -step * count / 2, .step = step};
    stretch.w = values[0];
    stretch.x = values[1];
    stretch.y = values[2];
    stretch.z = values[3];
    for (int i = 0; i < waveform->mode_count; i++) {
        stretch.real[i] = values[4 + 2 * i];
        stretch.imag[i] = values[5 + 2 * i];
    }
    eob_waveform_sample(waveform, centre, &stretch);
    double power[PEAK_SEARCH_POINTS] = {0};
    for (int row = 4; row < 4 + 2 * waveform->mode_count; row++) {
        for (int k = 0; k < count; k++) {
            power[k] += (double)values[row][k] * values[row][k];
        }
    }
    int best = 1;
    for (int k = 2; k < count - 1; k++) {
        best = power[k] > power[best] ? k : best;
    }
    const double *near = power + best;
    const double offset = (near[1] - near[-1]) / (2 * (2 * near[0] - near[1] - near[-1]));
    return centre + stretch.first_time + step * (best + CLAMP(offset, -1, 1));
}

bool eob_waveform_solve(Waveform *waveform, const Source *source) {
    const double reference_frequency = source->reference_frequency;
    Orbit *orbit = &waveform->orbit;
    if (!eob_orbit_solve(orbit, source) ||
        !(reference_frequency <= spline_at(&orbit->path, ORBIT_FREQUENCY, 0, orbit->window_end))) {
        return false;
    }
    const double reference_time =
        reference_frequency > source->start_frequency
            ? eob_orbit_crossing(orbit, ORBIT_FREQUENCY, reference_frequency, 0)
            : 0;
    const double phase_origin = spline_at(&orbit->path, ORBIT_PHASE, 0, reference_time);
    const double remnant_time = eob_orbit_crossing(orbit, ORBIT_RADIUS, REMNANT_RADIUS, 0);
    waveform->remnant = eob_remnant(source->masses, spins_at_time(orbit, remnant_time));
    waveform->attachment = find_attachment(orbit, waveform->remnant, source->chi);
    if (!(waveform->attachment.time > PEAK_SEARCH_POINTS * PEAK_SEARCH_STEP / 2)) {
        return false;
    }

    eob_modes_correct(&waveform->inspiral, &waveform->attachment, waveform->mode_count,
                      waveform->modes);
    tabulate(waveform, phase_origin);
    attach_ringdown(waveform, phase_origin);
    const double rough_peak =
        loudest_time(waveform, waveform->attachment.time, PEAK_SEARCH_STEP, PEAK_SEARCH_POINTS);
    waveform->peak_time =
        loudest_time(waveform, rough_peak, 2 * PEAK_SEARCH_STEP / PEAK_REFINEMENT_POINTS,
                     PEAK_REFINEMENT_POINTS);
    return isfinite(waveform->peak_time);
}
