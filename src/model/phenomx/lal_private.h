/* The stages of LALSimulation's IMRPhenomX, which its library exports but its headers omit.
 *
 * Its public calls set the whole model up again for each mode, take one frequency at a time, and
 * cannot be told a final spin. The declarations below hold for the one release that
 * lal_is_known_release() accepts, and the tests compare all that is built on them with the public
 * calls. */
#pragma once

#include <complex.h>
#include <lal/LALDatatypes.h>
#include <lal/LALDict.h>

/* Room for any of the structures that only LAL reads. The largest has 3320 bytes. */
typedef struct {
    double room[512];
} LalOpaque;

/* IMRPhenomXWaveformStruct. Masses and frequencies are in units of the total mass. */
typedef struct {
    double unread_1[61];
    double newtonian_amplitude, minimum_energy_frequency;
    double unread_2[5];
    double ringdown_frequency, damping_frequency;
    double unread_3[15];
    double cutoff_frequency;
    double unread_4[9];
    double final_spin, final_mass;
    double unread_5[64];
} LalBinary;

typedef struct {
    double alpha, epsilon, cos_beta;
} LalAngles;

extern LalOpaque powers_of_lalpi, powers_of_lalpiHM;

int IMRPhenomX_Initialize_Powers(LalOpaque *powers, double base);
double evaluate_QNMfit_fdamp21(double final_spin);

int IMRPhenomXSetWaveformVariables(LalBinary *binary, double mass_1_kg, double mass_2_kg,
                                   double spin_1z, double spin_2z, double step_hz,
                                   double reference_hz, double phi_ref, double lowest_hz,
                                   double highest_hz, double distance_m, double iota,
                                   LALDict *dictionary, unsigned debug);

/* The (2,2) mode: IMRPhenomXAmpCoefficients and IMRPhenomXPhaseCoefficients. lal_curves.c shows
 * what each coefficient multiplies. A line is a constant and a slope. */
typedef struct {
    double unread_1[4], ringdown_start, unread_2, inspiral_end, unread_3[21];
    double fitted[3], merger[6], unread_4[3], decay, height, width_squared, series[7];
    double unread_5[64];
} LalAmplitude22;

typedef struct {
    double unread_1[6], inspiral_end, ringdown_start, merger_line[2], ringdown_line[2];
    double c[3], unread_2[4], merger_lorentzian, b[5], unread_3[8], third_of_c4,
        ringdown_lorentzian;
    double unread_4[3], series[10], unread_5[4], logarithms[4], unread_6, norm;
    double unread_7[21], fitted[5];
    double unread_8[80];
} LalPhase22;

int IMRPhenomXGetAmplitudeCoefficients(LalBinary *binary, LalAmplitude22 *amplitude);
int IMRPhenomXGetPhaseCoefficients(LalBinary *binary, LalPhase22 *phase);
void IMRPhenomX_Phase_22_ConnectionCoefficients(LalBinary *binary, LalPhase22 *phase);
double IMRPhenomX_TimeShift_22(LalPhase22 *phase, LalBinary *binary);
double IMRPhenomX_Phase_22(double frequency, LalOpaque *powers, LalPhase22 *phase,
                           LalBinary *binary);
double IMRPhenomX_dPhase_22(double frequency, LalOpaque *powers, LalPhase22 *phase,
                            LalBinary *binary);

/* A higher mode: IMRPhenomXHMWaveformStruct, IMRPhenomXHMAmpCoefficients and
 * IMRPhenomXHMPhaseCoefficients. "Older" fields are those of release 122019. */
typedef struct {
    double unread_1[9];
    int release;
    double unread_2[14], ringdown_frequency, damping_frequency, unread_3;
    double dominant_slope, dominant_turn, unread_4[2], dominant_reference_turn;
    int unread_5[13];
    float complex overlaps[2]; /* of (3,2) with the spheroidal (2,2) and (3,2) */
    int unread_6[9], has_early_merger;
    double unread_7;
    int is_unexpanded;
    double unread_8[2], tail_start;
    double unread_9[32];
} LalMode;

typedef struct {
    double inspiral_end, early_merger_end, ringdown_start, shoulder_end;
    double complex series[7];
    double unread_1[6], fitted_scale, unread_2[3], series_scale;
    double older_fitted[3], older_merger[6], early_merger[5];
    double unread_3[78], fitted[3], unread_4[16], merger[8];
    uint16_t merger_terms;
    double unread_5[14], height, skew, widening, tail_height, tail_decay, unread_6[9], shoulder[4];
    uint16_t unread_7, shoulder_terms;
    double unread_8[10];
    int hundred_and_degree; /* of the older merger's polynomial */
    double unread_9[3], powers_at_end[3];
    double rate[6], rate_logarithm, last_rate, log_x_at_unit_frequency;
    double complex in_time[6];
    double in_time_scale;
    double unread_10[32];
} LalAmplitude;

typedef struct {
    double inspiral_end, ringdown_start, offset, alpha_0, alpha_2, ringdown_lorentzian;
    double unread_1[2], spheroidal[5], c[5], merger_lorentzian, ringdown_line[2], inspiral_line[2];
    double series[13], logarithms[13];
    double unread_2[112];
} LalPhase;

void IMRPhenomXHM_Initialize_QNMs(LalOpaque *ringdown_fits);
void IMRPhenomXHM_SetHMWaveformVariables(int l, int m, LalMode *mode, LalBinary *binary,
                                         LalOpaque *ringdown_fits, LALDict *dictionary);
void IMRPhenomXHM_FillAmpFitsArray(LalAmplitude *amplitude);
void IMRPhenomXHM_FillPhaseFitsArray(LalPhase *phase);
void GetSpheroidalCoefficients(LalPhase *phase, LalPhase22 *phase_22, LalMode *mode,
                               LalBinary *binary);
void IMRPhenomXHM_GetAmplitudeCoefficients(LalAmplitude *amplitude, LalPhase *phase,
                                           LalAmplitude22 *amplitude_22, LalPhase22 *phase_22,
                                           LalMode *mode, LalBinary *binary);
void IMRPhenomXHM_GetPhaseCoefficients(LalAmplitude *amplitude, LalPhase *phase,
                                       LalAmplitude22 *amplitude_22, LalPhase22 *phase_22,
                                       LalMode *mode, LalBinary *binary, LALDict *dictionary);

/* The closed-form angles. The first call also gives `binary` the final spin that goes with them. */
int IMRPhenomXGetAndSetPrecessionVariables(LalBinary *binary, LalOpaque *precession,
                                           double mass_1_kg, double mass_2_kg, double spin_1x,
                                           double spin_1y, double spin_1z, double spin_2x,
                                           double spin_2y, double spin_2z, LALDict *dictionary,
                                           int debug);
LalAngles IMRPhenomX_Return_phi_zeta_costhetaL_MSA(double v, LalBinary *binary,
                                                   LalOpaque *precession);
double IMRPhenomX_PN_Euler_alpha_NNLO(LalOpaque *precession, double v_cubed, double v_squared,
                                      double v, double log_v_cubed);
double IMRPhenomX_PN_Euler_epsilon_NNLO(LalOpaque *precession, double v_cubed, double v_squared,
                                        double v, double log_v_cubed);
int IMRPhenomXWignerdCoefficients(double *cos_half_beta, double *sin_half_beta, double v,
                                  LalBinary *binary, LalOpaque *precession);
void Get_alphaepsilon_atfref(double *alpha_offset, double *epsilon_offset, unsigned m,
                             LalOpaque *precession, LalBinary *binary);

/* The tuned angles. LAL allocates the two fits, which hold from their first frequencies on. */
typedef struct {
    double unread[4];
    double first_frequency;
} LalAlphaFit;

typedef struct {
    double unread[6];
    double first_frequency;
} LalBetaFit;

int IMRPhenomX_PNR_PopulateStructs(LalBinary **single_binary, LalOpaque **single_precession,
                                   LalAlphaFit **alpha_fit, LalBetaFit **beta_fit,
                                   LalBinary *binary, LalOpaque *precession, LALDict *dictionary);
void IMRPhenomX_PNR_FreeStructs(LalBinary **single_binary, LalOpaque **single_precession,
                                LalAlphaFit **alpha_fit, LalBetaFit **beta_fit);
int IMRPhenomX_PNR_GeneratePNRAngles_UniformFrequencies(
    REAL8Sequence *alpha, REAL8Sequence *beta, REAL8Sequence *gamma,
    const REAL8Sequence *frequencies_hz, LalBinary *single_binary, LalOpaque *single_precession,
    LalAlphaFit *alpha_fit, LalBetaFit *beta_fit, LalBinary *binary, LalOpaque *precession,
    LALDict *dictionary);
double IMRPhenomXHM_GenerateRingdownFrequency(unsigned l, unsigned m, LalBinary *binary);
