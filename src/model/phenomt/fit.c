#include "model/phenomt/fit.h"

#include <lal/LALConstants.h>
#include <lal/LALSimIMRPhenomXUtilities.h>
#include <lal/XLALError.h>
#include <string.h>

/* LAL moves a boundary between two of its formulas by one step. */
static const double VANISHING_STEP_S = 1e-9;
/* Half the angular frequency of any ringdown is above this. */
static const double SLOWEST_FINAL_ORBIT = 0.14;

static bool ask_lal(PhenomTFit *fit, const Binary *binary, double start_frequency_hz,
                    double reference_frequency_hz) {
    IMRPhenomTSetWaveformVariables(&fit->binary, binary->mass_1_msun * LAL_MSUN_SI,
                                   binary->mass_2_msun * LAL_MSUN_SI, binary->spin_1[2],
                                   binary->spin_2[2], 1, VANISHING_STEP_S, start_frequency_hz,
                                   reference_frequency_hz, 0, NULL);
    int status = 0;
    int code = 0;
    XLAL_TRY_SILENT(status = IMRPhenomTSetPhase22Coefficients(&fit->orbit, &fit->binary), code);
    return status == XLAL_SUCCESS && code == 0;
}

/* How far the (2,2) mode is below a frequency. */
static double shortfall(const PhenomTFit *fit, double time, double frequency) {
    return GetTimeOfFreq(time, &(LalTGoal){frequency, &fit->binary, &fit->orbit});
}

/* LAL brackets a time to one part in 1e4. At a few binaries in a hundred, chosen by rounding, its
 * answer is no better than that, which turns the whole waveform. One more step cures that. */
static double refine_time(const PhenomTFit *fit, double time, double frequency) {
    const double reach = 2e-4 * fabs(time);
    const double before = shortfall(fit, time - reach, frequency);
    const double after = shortfall(fit, time + reach, frequency);
    return before > 0 && after < 0 ? time + reach * (before + after) / (before - after) : time;
}

static Chirp chirp_of(const LalTOrbit *orbit, double eta) {
    Chirp chirp = {.eta = eta, .frequency = {1}};
    memcpy(chirp.frequency + 2, orbit->inspiral, sizeof orbit->inspiral);
    for (int k = 0; k < CHIRP_TERMS; k++) {
        chirp.phase[k] = k == 5 ? 0 : chirp.frequency[k] / (k - 5);
    }
    chirp.phase[6] -= CHIRP_LOGARITHM;
    return chirp;
}

/* The merger is fitted to the ringdown of aligned spins, whatever the final spin. */
static LatePhase late_phase_of(const LalTPhase *lal) {
    const double scale = -lal->aligned_ringing;
    LatePhase p = {
        .damping = lal->damping,
        .frequency = {lal->peak_frequency, scale * lal->peak_slope / lal->damping,
                      scale * lal->merger[0], scale * lal->merger[1], scale * lal->merger[2]},
        .ringing = {.frequency = lal->ringing,
                    .lag = (lal->ringing - lal->peak_frequency) * (1 + lal->ringing_weight) /
                           (lal->ringing_rate * lal->ringing_weight),
                    .rate = lal->ringing_rate,
                    .weight = lal->ringing_weight}};
    /* By parts: even - even'' is the frequency, and odd is even' / damping. */
    for (int n = MERGER_TERMS - 1; n >= 0; n--) {
        p.even[n] = p.frequency[n] + (n + 2 < MERGER_TERMS ? (n + 1) * (n + 2) * p.even[n + 2] : 0);
    }
    for (int n = 1; n < MERGER_TERMS; n++) {
        p.odd[n - 1] = n * p.even[n] / p.damping;
    }
    return p;
}

static void pass_through(LatePhase *p, double time, double phase) {
    p->offset += phase - merger_phase(p, time, merger_x(p, time));
    p->at_peak = merger_phase(p, 0, 0);
}

static double dominant_phase(const Ansatz *ansatz, double time) {
    const LatePhase *late = &ansatz->dominant;
    if (time <= ansatz->chirp_end) {
        const double theta = chirp_theta(&ansatz->chirp, time);
        return chirp_phase(&ansatz->chirp, theta, log(theta));
    }
    return time <= 0 ? merger_phase(late, time, merger_x(late, time))
                     : late->at_peak + ringing_phase(late->ringing, time);
}

static void set_dominant(const PhenomTFit *fit, Ansatz *ansatz) {
    const LalTOrbit *orbit = &fit->orbit;
    ansatz->dominant = late_phase_of(
        &(LalTPhase){.peak_frequency = orbit->peak_frequency,
                     .ringing_rate = orbit->ringing_rate,
                     .ringing_weight = orbit->ringing_weight,
                     .merger = {orbit->merger[0], orbit->merger[1], orbit->merger[2]},
                     .damping = orbit->damping,
                     .peak_slope = orbit->peak_slope,
                     .aligned_ringing = orbit->aligned_ringing,
                     .ringing = 2 * M_PI * XLALSimIMRPhenomXfring22(fit->binary.final_spin) /
                                fit->binary.final_mass});
    pass_through(&ansatz->dominant, ansatz->chirp_end, dominant_phase(ansatz, ansatz->chirp_end));
}

bool phenomt_fit_orbit(PhenomTFit *fit, const Binary *binary, double start_frequency_hz,
                       double reference_frequency_hz, Ansatz *ansatz) {
    const double total_mass = binary->mass_1_msun + binary->mass_2_msun;
    const double asymmetry = (binary->mass_1_msun - binary->mass_2_msun) / total_mass;
    fit->is_symmetric =
        fabs(asymmetry) < 1e-10 && fabs(binary->spin_1[2] - binary->spin_2[2]) < 1e-10;
    const double total_mass_s = total_mass * LAL_MTSUN_SI;
    const double reference = reference_frequency_hz * total_mass_s;
    /* LAL leaks memory when it cannot find a frequency, so a doubtful one is checked first. */
    if (M_PI * reference > SLOWEST_FINAL_ORBIT &&
        !(ask_lal(fit, binary, start_frequency_hz, start_frequency_hz) &&
          shortfall(fit, PHENOMT_END_TIME, reference) < 0)) {
        return false;
    }
    if (!ask_lal(fit, binary, start_frequency_hz, reference_frequency_hz)) {
        return false;
    }
    fit->start_time = refine_time(fit, fit->orbit.start_time, start_frequency_hz * total_mass_s);
    fit->reference_time = refine_time(fit, fit->orbit.reference_time, reference);
    ansatz->chirp = chirp_of(&fit->orbit, (1 - asymmetry * asymmetry) / 4);
    ansatz->chirp_end = fit->orbit.inspiral_end;
    set_dominant(fit, ansatz);
    return true;
}

static Amplitude amplitude_of(const LalTAmplitude *lal) {
    Amplitude a = {.real = {lal->scale * lal->newtonian},
                   .logarithm = 2 * lal->scale * lal->logarithm,
                   .peak_time = lal->peak_time,
                   .damping = lal->damping,
                   .ringing = {lal->level, lal->rise, lal->rate, lal->offset, lal->decay}};
    for (int k = 1; k < AMPLITUDE_TERMS; k++) {
        a.real[k] = lal->scale * (k < 8 ? lal->series[k - 1][0] : lal->fitted[k - 8]);
        a.imag[k] = k < 8 ? lal->scale * lal->series[k - 1][1] : 0;
    }
    a.real[6] += a.logarithm * log(4); /* LAL's is the logarithm of 16 v^2 */
    memcpy(a.merger, lal->merger, sizeof a.merger);
    return a;
}

static ModeAnsatz fit_mode(const PhenomTFit *fit, const Ansatz *ansatz, Mode lm) {
    /* By m: the leading post-Newtonian phase of each mode, which the amplitudes leave out. */
    static const double QUARTER_TURNS[] = {[1] = 1, [3] = -1, [4] = 2, [5] = 1};
    LalTAmplitude amplitude;
    IMRPhenomTSetHMAmplitudeCoefficients(lm.l, lm.m, &amplitude, &fit->orbit, &fit->binary);
    ModeAnsatz mode = {.m = lm.m,
                       .vanishes = fit->is_symmetric && lm.m % 2,
                       .amplitude = amplitude_of(&amplitude),
                       .early_offset = -M_PI_2 * QUARTER_TURNS[lm.m] -
                                       lm.m / 2. * dominant_phase(ansatz, fit->reference_time),
                       .merger_start = ansatz->chirp_end,
                       .phase = ansatz->dominant};
    double jump = 0;
    if (lm.m != 2) {
        LalTPhase phase;
        IMRPhenomTSetHMPhaseCoefficients(lm.l, lm.m, &phase, &fit->orbit, &amplitude, &fit->binary);
        mode.merger_start = PHENOMT_MERGER_START;
        mode.phase = late_phase_of(&phase);
        jump = -amplitude.angle_at_merger; /* from there on the amplitude is real */
    }
    pass_through(&mode.phase, mode.merger_start,
                 lm.m / 2. * dominant_phase(ansatz, mode.merger_start) + mode.early_offset + jump);
    return mode;
}

void phenomt_fit_modes(const PhenomTFit *fit, int count, const Mode *modes, Ansatz *ansatz) {
    set_dominant(fit, ansatz);
    ansatz->mode_count = count;
    for (int i = 0; i < count; i++) {
        ansatz->modes[i] = fit_mode(fit, ansatz, modes[i]);
    }
}
