#include "model/simulation/waveform.h"

#include <glib.h>
#include <lal/LALConstants.h>
#include <lal/LALSimInspiral.h>
#include <lal/RealFFT.h>
#include <lal/SphericalHarmonics.h>

#include "model/lal_approximant.h"
#include "model/simulation/simulation.h"

/* Of one mode: over ten minutes of signal. */
static const double MOST_SAMPLES = 1 << 22;
/* The modes are kept for the next observer when all of them take no more samples than this. */
static const double MOST_KEPT_SAMPLES = 1 << 21;

/* Spins that cancel within the plane to this leave J on the orbit's axis, but for rounding. bilby's
 * angles then lose their direction, and iota and the phase alone place the observer. */
static const double CANCELLED_SPIN = 1e-5;

typedef struct {
    const ModelSettings *settings;
    int mode_count;
    const SimulatedMode *modes[MAX_SIMULATED_MODES];

    double total_mass_msun, step_s;
    OrbitState state;
    double spin_offset; /* the larger distance of a given spin from the simulation's */
    int count;          /* of samples in the signal */
    double *times;      /* in units of the total mass */
    double complex *kept;
    REAL8FFTPlan *plan;
    int segment_count; /* of samples in the segment, for which the plan is */
} Workspace;

bool model_is_simulation(const ModelSettings *settings) {
    return g_ascii_strcasecmp(settings->name, SIMULATION_MODEL_NAME) == 0;
}

static void *create(const ModelSettings *settings, ChorusError *error) {
    const Simulation *simulation = settings->simulation;
    if (!simulation) {
        bad_input(error, "%s needs numerical-relativity-file", SIMULATION_MODEL_NAME);
        return NULL;
    }
    for (int i = 0; i < settings->mode_count; i++) {
        if (!simulation_mode(simulation, settings->modes[i])) {
            bad_input(error, "mode-array has (%d,%d), and %s does not", settings->modes[i].l,
                      settings->modes[i].m, simulation->name);
            return NULL;
        }
    }
    Workspace *workspace = g_new0(Workspace, 1);
    workspace->settings = settings;
    for (int i = 0; i < simulation->mode_count; i++) {
        if (model_takes_mode(settings, simulation->modes[i].mode)) {
            workspace->modes[workspace->mode_count++] = &simulation->modes[i];
        }
    }
    return workspace;
}

static void release(void *data) {
    Workspace *workspace = data;
    g_free(workspace->times);
    g_free(workspace->kept);
    XLALDestroyREAL8FFTPlan(workspace->plan);
    g_free(workspace);
}

/* But for the direction within the plane. */
static bool spins_agree(const double *given, const double *simulated) {
    return fabs(given[2] - simulated[2]) <= SPIN_TOLERANCE &&
           fabs(hypot(given[0], given[1]) - hypot(simulated[0], simulated[1])) <= SPIN_TOLERANCE;
}

static double distance_between(const double *given, const double *simulated) {
    return vector3_length(vector3_mix(1, vector3_load(given), -1, vector3_load(simulated)));
}

static bool is_simulated(const ModelSettings *settings, const Binary *binary, double *spin_offset) {
    const double total_mass_msun = binary->mass_1_msun + binary->mass_2_msun;
    ChorusError ignored;
    if (!binary_is_physical(binary) || !simulation_reaches(settings, total_mass_msun, &ignored)) {
        return false;
    }
    const Binary simulated = simulation_binary(settings, total_mass_msun);
    *spin_offset = cabs(spin_in_plane(&simulated)) < CANCELLED_SPIN
                       ? cabs(spin_in_plane(binary))
                       : fmax(distance_between(binary->spin_1, simulated.spin_1),
                              distance_between(binary->spin_2, simulated.spin_2));
    const double ratio = binary->mass_2_msun / binary->mass_1_msun;
    return fabs(ratio / simulation_mass_ratio(settings->simulation) - 1) <= MASS_RATIO_TOLERANCE &&
           spins_agree(binary->spin_1, simulated.spin_1) &&
           spins_agree(binary->spin_2, simulated.spin_2);
}

/* Zero outside the times that the mode was recorded for. */
static void sample_mode(const Workspace *workspace, const SimulatedMode *mode,
                        double complex *samples) {
    const int count = workspace->count;
    g_autofree double *amplitude = g_new(double, count);
    g_autofree double *phase = g_new(double, count);
    spline_sample(&mode->amplitude, 0, 0, count, workspace->times, amplitude);
    spline_sample(&mode->phase, 0, 0, count, workspace->times, phase);
    const double first = fmax(mode->amplitude.knots[0], mode->phase.knots[0]);
    const double last = fmin(mode->amplitude.knots[mode->amplitude.count - 1],
                             mode->phase.knots[mode->phase.count - 1]);
    for (int k = 0; k < count; k++) {
        const bool is_recorded = workspace->times[k] >= first && workspace->times[k] <= last;
        samples[k] = is_recorded ? amplitude[k] * cexp(I * phase[k]) : 0;
    }
}

static void keep_modes(Workspace *workspace) {
    g_clear_pointer(&workspace->kept, g_free);
    const size_t count = workspace->count;
    if ((double)count * workspace->mode_count <= MOST_KEPT_SAMPLES) {
        workspace->kept = g_new(double complex, count * workspace->mode_count);
        for (int i = 0; i < workspace->mode_count; i++) {
            sample_mode(workspace, workspace->modes[i], workspace->kept + i * count);
        }
    }
}

static bool solve(void *data, const Binary *binary) {
    Workspace *workspace = data;
    const ModelSettings *settings = workspace->settings;
    if (!is_simulated(settings, binary, &workspace->spin_offset)) {
        return false;
    }
    const double total_mass_msun = binary->mass_1_msun + binary->mass_2_msun;
    const double segment_count = ceil(2 * ringdown_nyquist_hz(binary) * settings->duration_s);
    const double step_s = settings->duration_s / segment_count;
    const double step = step_s / (total_mass_msun * LAL_MTSUN_SI);
    const double start = simulation_start_time(settings, total_mass_msun);
    const double count = ceil((simulation_end_time(settings->simulation) - start) / step);
    if (!(count >= 1 && count <= MOST_SAMPLES && segment_count <= MOST_SAMPLES)) {
        return false;
    }

    workspace->total_mass_msun = total_mass_msun;
    workspace->step_s = step_s;
    workspace->state = simulation_state(settings, total_mass_msun);
    workspace->count = (int)count;
    workspace->times = g_renew(double, workspace->times, workspace->count);
    for (int k = 0; k < workspace->count; k++) {
        workspace->times[k] = start + k * step;
    }
    keep_modes(workspace);
    if (workspace->segment_count != (int)segment_count) {
        workspace->segment_count = (int)segment_count;
        XLALDestroyREAL8FFTPlan(workspace->plan);
        workspace->plan = XLALCreateForwardREAL8FFTPlan(workspace->segment_count, 0);
    }
    return workspace->plan != NULL;
}

/* Where the observer is in the simulation's frame, and the turn from that frame's basis of
 * polarisations to LAL's: arXiv:1703.01076, section V. */
typedef struct {
    double theta, phi;
    double complex turn;
} Sight;

static Sight line_of_sight(const OrbitState *state, View view) {
    const Vector3 x = state->separation;
    const Vector3 y = vector3_cross(state->normal, x);
    const Vector3 outward =
        vector3_mix(sin(view.iota), vector3_mix(sin(view.phi_ref), x, cos(view.phi_ref), y),
                    cos(view.iota), state->normal);
    const Vector3 nodes = vector3_mix(cos(view.phi_ref), x, -sin(view.phi_ref), y);
    const double theta = atan2(hypot(outward.x, outward.y), outward.z);
    const double phi = atan2(outward.y, outward.x);
    const Vector3 south = {cos(theta) * cos(phi), cos(theta) * sin(phi), -sin(theta)};
    const Vector3 east = {-sin(phi), cos(phi), 0};
    const double angle = atan2(vector3_dot(nodes, south), vector3_dot(nodes, east));
    return (Sight){theta, phi, cexp(-2 * I * angle)};
}

/* r (h+ - i hx) / M. Free with g_free(). */
static double complex *project_modes(const Workspace *workspace, View view) {
    const size_t count = workspace->count;
    const Sight sight = line_of_sight(&workspace->state, view);
    double complex *strain = g_new0(double complex, count);
    g_autofree double complex *fresh = g_new(double complex, count);
    for (int i = 0; i < workspace->mode_count; i++) {
        const Mode mode = workspace->modes[i]->mode;
        const double complex *samples = fresh;
        if (workspace->kept) {
            samples = workspace->kept + i * count;
        } else {
            sample_mode(workspace, workspace->modes[i], fresh);
        }
        const double complex weight = sight.turn * XLALSpinWeightedSphericalHarmonic(
                                                       sight.theta, sight.phi, -2, mode.l, mode.m);
        for (size_t k = 0; k < count; k++) {
            strain[k] += weight * samples[k];
        }
    }
    return strain;
}

/* The transform of one polarisation, tapered, with the signal's end at the end of the segment.
 * Free with g_free(). */
static double complex *transform(const Workspace *workspace, const double complex *strain,
                                 int polarisation) {
    const int length = MAX(workspace->count, workspace->segment_count);
    g_autofree double *series = g_new0(double, length);
    REAL8Vector signal = {workspace->count, series + length - workspace->count};
    for (int k = 0; k < workspace->count; k++) {
        signal.data[k] = polarisation == PLUS ? creal(strain[k]) : -cimag(strain[k]);
    }
    XLALSimInspiralREAL8WaveTaper(&signal, LAL_SIM_INSPIRAL_TAPER_START);

    const REAL8Vector segment = {workspace->segment_count,
                                 series + length - workspace->segment_count};
    COMPLEX16Vector spectrum = {segment.length / 2 + 1, NULL};
    spectrum.data = g_new0(double complex, spectrum.length);
    XLALREAL8ForwardFFT(&spectrum, &segment, workspace->plan);
    return spectrum.data;
}

static bool observe(void *data, View view, Frequencies frequencies, Harmonics *harmonics) {
    const Workspace *workspace = data;
    const ModelSettings *settings = workspace->settings;
    /* For an observer on the axis, bilby's angles lose the spins' direction within the plane. */
    if (workspace->spin_offset * fabs(sin(view.iota)) > SPIN_TOLERANCE) {
        return false;
    }
    const Frequencies band =
        frequencies_within(model_begin_single_harmonic(settings, frequencies, harmonics), 0,
                           workspace->segment_count / 2.);
    const long first = band.bins - frequencies.bins;

    const double total_mass_msun = workspace->total_mass_msun;
    const double scale =
        total_mass_msun * LAL_MRSUN_SI / (1e6 * LAL_PC_SI) / STRAIN_UNIT * workspace->step_s;
    const double end_s =
        workspace->times[0] * total_mass_msun * LAL_MTSUN_SI + workspace->count * workspace->step_s;
    g_autofree double complex *strain = project_modes(workspace, view);
    for (int p = 0; p < POLARISATIONS; p++) {
        g_autofree double complex *spectrum = transform(workspace, strain, p);
        for (int k = 0; k < band.count; k++) {
            const double turns = end_s * band.bins[k] / settings->duration_s;
            const float complex value =
                scale * spectrum[band.bins[k]] * cexp(-2 * M_PI * I * turns);
            harmonic_real(harmonics, 0, p)[first + k] = crealf(value);
            harmonic_imag(harmonics, 0, p)[first + k] = cimagf(value);
        }
    }
    return harmonics_are_finite(harmonics, frequencies.count);
}

const ModelKind SIMULATED = {.serves = model_is_simulation,
                             .create = create,
                             .free = release,
                             .solve = solve,
                             .observe = observe,
                             .cost = 10};
