/* The stages of LALSimulation's IMRPhenomX, which its library exports but its headers omit.
 *
 * Its public calls set the whole model up again for each mode, return phases only modulo 2 pi, and
 * cannot be told a final spin. The declarations below hold for the one release series that
 * meson.build accepts, and the tests compare all that is built on them with the public calls. */
#pragma once

#include <lal/LALDatatypes.h>
#include <lal/LALDict.h>

/* Room for any of the structures that only LAL reads. The largest has 3320 bytes. */
typedef struct {
    double room[512];
} LalOpaque;

/* IMRPhenomXWaveformStruct. Masses and frequencies are in units of the total mass. */
typedef struct {
    double unread_1[62];
    double minimum_energy_frequency;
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

/* The (2,2) mode. */
int IMRPhenomXGetAmplitudeCoefficients(LalBinary *binary, LalOpaque *amplitude_22);
int IMRPhenomXGetPhaseCoefficients(LalBinary *binary, LalOpaque *phase_22);
void IMRPhenomX_Phase_22_ConnectionCoefficients(LalBinary *binary, LalOpaque *phase_22);
double IMRPhenomX_TimeShift_22(LalOpaque *phase_22, LalBinary *binary);
double IMRPhenomX_Amplitude_22(double frequency, LalOpaque *powers, LalOpaque *amplitude_22,
                               LalBinary *binary);
double IMRPhenomX_Phase_22(double frequency, LalOpaque *powers, LalOpaque *phase_22,
                           LalBinary *binary);
double IMRPhenomX_dPhase_22(double frequency, LalOpaque *powers, LalOpaque *phase_22,
                            LalBinary *binary);

/* The higher modes. "Mixing" is that of the (2,2) mode's ringdown into the (3,2) mode. */
void IMRPhenomXHM_Initialize_QNMs(LalOpaque *ringdown_fits);
void IMRPhenomXHM_SetHMWaveformVariables(int l, int m, LalOpaque *mode, LalBinary *binary,
                                         LalOpaque *ringdown_fits, LALDict *dictionary);
void IMRPhenomXHM_FillAmpFitsArray(LalOpaque *amplitude);
void IMRPhenomXHM_FillPhaseFitsArray(LalOpaque *phase);
void GetSpheroidalCoefficients(LalOpaque *phase, LalOpaque *phase_22, LalOpaque *mode,
                               LalBinary *binary);
void IMRPhenomXHM_GetAmplitudeCoefficients(LalOpaque *amplitude, LalOpaque *phase,
                                           LalOpaque *amplitude_22, LalOpaque *phase_22,
                                           LalOpaque *mode, LalBinary *binary);
void IMRPhenomXHM_GetPhaseCoefficients(LalOpaque *amplitude, LalOpaque *phase,
                                       LalOpaque *amplitude_22, LalOpaque *phase_22,
                                       LalOpaque *mode, LalBinary *binary, LALDict *dictionary);
double IMRPhenomXHM_Amplitude_noModeMixing(LalOpaque *powers, LalOpaque *amplitude,
                                           LalOpaque *mode);
double IMRPhenomXHM_Phase_noModeMixing(LalOpaque *powers, LalOpaque *phase, LalOpaque *mode,
                                       LalBinary *binary);
double IMRPhenomXHM_Amplitude_ModeMixing(LalOpaque *powers, LalOpaque *amplitude, LalOpaque *phase,
                                         LalOpaque *mode, LalOpaque *amplitude_22,
                                         LalOpaque *phase_22, LalBinary *binary);
double IMRPhenomXHM_Phase_ModeMixing(LalOpaque *powers, LalOpaque *amplitude, LalOpaque *phase,
                                     LalOpaque *mode, LalOpaque *amplitude_22, LalOpaque *phase_22,
                                     LalBinary *binary);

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
