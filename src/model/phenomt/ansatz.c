#include "model/phenomt/ansatz.h"

#include <lal/LALConstants.h>
#include <lal/LALDict.h>
#include <lal/LALSimIMRPhenomXUtilities.h>
#include <lal/XLALError.h>
#include <math.h>

/* liblalsimulation exports these, but installs no header for them. */
int IMRPhenomTSetWaveformVariables(LalStruct *binary, double mass_1_kg, double mass_2_kg,
                                   double spin_1, double spin_2, double distance_m, double step_s,
                                   double start_hz, double reference_hz, double phi_ref,
                                   LALDict *options);
int IMRPhenomTSetPhase22Coefficients(LalStruct *orbit, const LalStruct *binary);
int IMRPhenomTSetHMAmplitudeCoefficients(int l, int m, LalStruct *amplitude, const LalStruct *orbit,
                                         const LalStruct *binary);
int IMRPhenomTSetHMPhaseCoefficients(int l, int m, LalStruct *phase, const LalStruct *orbit,
                                     const LalStruct *amplitude, const LalStruct *binary);
double IMRPhenomTomega22(double time, double theta, const LalStruct *binary,
                         const LalStruct *orbit);
double IMRPhenomTPhase22(double time, double theta_bar, const LalStruct *binary,
                         const LalStruct *orbit);
double IMRPhenomTHMPhase(double time, double phase_22, const LalStruct *phase,
                         const LalStruct *amplitude);
double complex IMRPhenomTHMAmp(double time, double x, const LalStruct *amplitude);
typedef struct {
    double frequency; /* times the total mass */
    const LalStruct *binary, *orbit;
} FrequencyGoal;
double GetTimeOfFreq(double time, const FrequencyGoal *goal); /* the goal minus the frequency */
double GetEulerSlope(double final_spin, double final_mass);

/* Words of `binary`, and of `orbit`. */
enum { FINAL_MASS = 18, RINGDOWN_SPIN = 20 };
enum { REFERENCE_TIME = 28, START_TIME = 29 };

/* LAL moves a boundary between two of its formulas by one step. */
static const double VANISHING_STEP_S = 1e-9;
/* Half the angular frequency of any ringdown is above this. */
static const double SLOWEST_FINAL_ORBIT = 0.14;
static const double EIGHTH_ROOT_OF_FIVE = 1.2228445449938519;

static bool fit_orbit(Ansatz *ansatz) {
    int status = 0;
    int code = 0;
    XLAL_TRY_SILENT(status = IMRPhenomTSetPhase22Coefficients(&ansatz->orbit, &ansatz->binary),
                    code);
    return status == XLAL_SUCCESS && code == 0;
}

static bool fit_binary(Ansatz *ansatz, const Binary *binary, double start_frequency_hz,
                       double reference_frequency_hz) {
    IMRPhenomTSetWaveformVariables(&ansatz->binary, binary->mass_1_msun * LAL_MSUN_SI,
                                   binary->mass_2_msun * LAL_MSUN_SI, binary->spin_1[2],
                                   binary->spin_2[2], 1, VANISHING_STEP_S, start_frequency_hz,
                                   reference_frequency_hz, 0, NULL);
    return fit_orbit(ansatz);
}

/* LAL brackets a time to one part in 1e4. At a few binaries in a hundred, chosen by rounding, its
 * answer is no better than that, which turns the whole waveform. One more step cures that. */
static double refine_time(const Ansatz *ansatz, double time, double frequency) {
    const FrequencyGoal goal = {frequency, &ansatz->binary, &ansatz->orbit};
    const double reach = 2e-4 * fabs(time);
    const double before = GetTimeOfFreq(time - reach, &goal);
    const double after = GetTimeOfFreq(time + reach, &goal);
    return before > 0 && after < 0 ? time + reach * (before + after) / (before - after) : time;
}

bool ansatz_set_orbit(Ansatz *ansatz, const Binary *binary, double start_frequency_hz,
                      double reference_frequency_hz) {
    const double total_mass = binary->mass_1_msun + binary->mass_2_msun;
    const double asymmetry = (binary->mass_1_msun - binary->mass_2_msun) / total_mass;
    ansatz->eta = (1 - asymmetry * asymmetry) / 4;
    ansatz->is_symmetric =
        fabs(asymmetry) < 1e-10 && fabs(binary->spin_1[2] - binary->spin_2[2]) < 1e-10;
    const double total_mass_s = total_mass * LAL_MTSUN_SI;
    /* LAL leaks memory when it cannot find a frequency, so a doubtful one is checked first. */
    const double reference = M_PI * reference_frequency_hz * total_mass_s;
    if (reference > SLOWEST_FINAL_ORBIT &&
        !(fit_binary(ansatz, binary, start_frequency_hz, start_frequency_hz) &&
          reference < ansatz_orbital_frequency(ansatz, PHENOMT_END_TIME))) {
        return false;
    }
    if (!fit_binary(ansatz, binary, start_frequency_hz, reference_frequency_hz)) {
        return false;
    }
    ansatz->start_time =
        refine_time(ansatz, ansatz->orbit.words[START_TIME], start_frequency_hz * total_mass_s);
    ansatz->reference_time = refine_time(ansatz, ansatz->orbit.words[REFERENCE_TIME],
                                         reference_frequency_hz * total_mass_s);
    return true;
}

bool ansatz_set_final_spin(Ansatz *ansatz, double final_spin) {
    ansatz->binary.words[RINGDOWN_SPIN] = final_spin;
    return fit_orbit(ansatz);
}

double ansatz_ringdown_precession(const Ansatz *ansatz, double final_spin) {
    return GetEulerSlope(final_spin, ansatz->binary.words[FINAL_MASS]);
}

static bool is_dominant(Mode mode) {
    return mode.l == 2 && mode.m == 2;
}

static bool vanishes(const Ansatz *ansatz, Mode mode) {
    return ansatz->is_symmetric && mode.m % 2;
}

void ansatz_set_modes(Ansatz *ansatz, int count, const Mode *modes) {
    const OrbitPoint merger = ansatz_orbit(ansatz, PHENOMT_MERGER_START);
    for (int i = 0; i < count; i++) {
        const Mode mode = modes[i];
        ansatz->modes[i].mode = mode;
        LalStruct *amplitude = &ansatz->modes[i].amplitude;
        IMRPhenomTSetHMAmplitudeCoefficients(mode.l, mode.m, amplitude, &ansatz->orbit,
                                             &ansatz->binary);
        if (!is_dominant(mode)) {
            LalStruct *phase = &ansatz->modes[i].phase;
            IMRPhenomTSetHMPhaseCoefficients(mode.l, mode.m, phase, &ansatz->orbit, amplitude,
                                             &ansatz->binary);
            const double angle = mode.m * merger.phase / 2 -
                                 IMRPhenomTHMPhase(merger.time, merger.phase, phase, amplitude);
            ansatz->modes[i].moved_angle = angle;
            ansatz->modes[i].moved_turn = cexp(I * angle);
        }
    }
}

/* (-eta t)^(-1/8), the variable of the inspiral's series. Later formulas do not read it. */
static double theta_bar(const Ansatz *ansatz, double time) {
    return time < 0 ? 1 / sqrt(sqrt(sqrt(-ansatz->eta * time))) : 0;
}

double ansatz_orbital_frequency(const Ansatz *ansatz, double time) {
    const double theta = EIGHTH_ROOT_OF_FIVE * theta_bar(ansatz, time);
    return IMRPhenomTomega22(time, theta, &ansatz->binary, &ansatz->orbit) / 2;
}

OrbitPoint ansatz_orbit(const Ansatz *ansatz, double time) {
    const double frequency = ansatz_orbital_frequency(ansatz, time);
    return (OrbitPoint){
        .time = time,
        .orbital_frequency = frequency,
        .x = cbrt(frequency * frequency),
        .phase = IMRPhenomTPhase22(time, theta_bar(ansatz, time), &ansatz->binary, &ansatz->orbit)};
}

void ansatz_mode(const Ansatz *ansatz, int index, const OrbitPoint *orbit,
                 double complex *amplitude, double *phase) {
    /* By m: the leading post-Newtonian phase of each mode, which the amplitudes leave out. */
    static const double QUARTER_TURNS[] = {[1] = 1, [3] = -1, [4] = 2, [5] = 1};
    const Mode mode = ansatz->modes[index].mode;
    const LalStruct *fit = &ansatz->modes[index].amplitude;
    if (vanishes(ansatz, mode)) {
        *amplitude = 0;
        *phase = 0;
    } else if (is_dominant(mode)) {
        *amplitude = cabs(IMRPhenomTHMAmp(orbit->time, orbit->x, fit));
        *phase = orbit->phase;
    } else {
        *amplitude = IMRPhenomTHMAmp(orbit->time, orbit->x, fit);
        *phase = IMRPhenomTHMPhase(orbit->time, orbit->phase, &ansatz->modes[index].phase, fit) -
                 M_PI_2 * QUARTER_TURNS[mode.m];
        if (orbit->time >= PHENOMT_MERGER_START) {
            *amplitude *= ansatz->modes[index].moved_turn;
            *phase += ansatz->modes[index].moved_angle;
        }
    }
}

static bool is_near(double value, double expected) {
    return fabs(value - expected) < 1e-4 * fabs(expected);
}

bool ansatz_matches_lal(void) {
    const Binary binary = {40, 20, {0, 0, 0.3}, {0, 0, -0.2}};
    const double per_hz = M_PI * 60 * LAL_MTSUN_SI;
    Ansatz ansatz = {0};
    return ansatz_set_orbit(&ansatz, &binary, 15, 25) &&
           is_near(ansatz_orbital_frequency(&ansatz, ansatz.start_time), 15 * per_hz) &&
           is_near(ansatz_orbital_frequency(&ansatz, ansatz.reference_time), 25 * per_hz) &&
           is_near(ansatz.binary.words[FINAL_MASS],
                   XLALSimIMRPhenomXFinalMass2017(ansatz.eta, 0.3, -0.2)) &&
           is_near(ansatz.binary.words[RINGDOWN_SPIN],
                   XLALSimIMRPhenomXFinalSpin2017(ansatz.eta, 0.3, -0.2));
}
