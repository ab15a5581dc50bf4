/* Equations 3.5 and 3.6 of Pratten et al., arXiv:2004.06503, sum each mode over the 2l + 1 modes of
 * the J frame. That sum is one element of the Wigner matrix for the whole rotation, from the
 * observer's frame to the co-precessing one: a product of powers of that rotation's two
 * Cayley-Klein parameters. */
#include "model/phenomx/twist.h"

#include <glib.h>
#include <lal/LALConstants.h>

#include "base/elementary.h"
#include "base/quaternion.h"

typedef struct {
    Abscissae at;
    int bin[BLOCK_ROOM];
    float amplitude_scale[BLOCK_ROOM]; /* 0 outside the band */
    double shifted[BLOCK];
    double angles[ANGLE_COLUMNS][BLOCK];
    Ordinates mode;
    /* cos(tilt / 2) and sin(tilt / 2) of the orbit to the line of sight, each with its phase. */
    float near_real[BLOCK], near_imag[BLOCK], far_real[BLOCK], far_imag[BLOCK];
} Block;

/* The constant parts of the rotation: before the turn by alpha, and after the one by epsilon. */
typedef struct {
    Quaternion to_j_frame;
    double epsilon_offset;
    double asymmetry_phase;
} Frame;

/* At the reference frequency the co-precessing frame is the source frame, as nearly as beta there
 * is the polar angle of J. */
static Frame frame_of(const Source *source, const Angles *angles, View view) {
    const double reference = source->reference_frequency;
    const double alpha = spline_at(&angles->table, ANGLE_ALPHA, 0, reference);
    const double epsilon =
        spline_at(&angles->table, ANGLE_EPSILON, 0, reference + angles->epsilon_lead);
    const Quaternion observer = quaternion_from_euler(M_PI_2 - view.phi_ref, view.iota, 0);
    const Quaternion q =
        quaternion_product(quaternion_inverse(observer),
                           quaternion_from_euler(source->spin_azimuth, angles->j_polar, 0));
    /* LAL adds its polarisation angle to the asymmetric mode's phase, and with the MSA angles, the
     * observer's azimuth about J too. They are the outer Euler angles of the inverse of q. */
    const double half_sum = atan2(-q.z, q.w);
    const double half_difference = atan2(q.x, -q.y);
    return (Frame){quaternion_product(q, quaternion_from_euler(M_PI - alpha, 0, 0)),
                   source->spin_azimuth - M_PI - epsilon,
                   isnan(angles->single_spin_offset)
                       ? 2 * half_sum + alpha
                       : half_sum - half_difference + M_PI + angles->single_spin_offset};
}

VECTORISED static void place_block(Block *block, const Source *source, Frequencies band,
                                   int first) {
    const double step = source->bin_width;
    const double unit =
        source->mass_s * source->mass_s * LAL_C_SI / (1e6 * LAL_PC_SI * STRAIN_UNIT);
    Abscissae *at = &block->at;
    const int count = at->count + LANES;
    for (int k = 0; k < count; k++) {
        block->bin[k] = band.bins[CLAMP(first + k, 0, band.count - 1)];
    }
#pragma omp simd
    for (int k = 0; k < count; k++) {
        const double frequency = block->bin[k] * step;
        const double inverse = inverse_cube_root(frequency);
        at->frequency[k] = frequency;
        at->inverse_root[k] = inverse;
        at->root[k] = frequency * inverse * inverse;
        at->log[k] = log(frequency);
        const float scale = (float)(unit * whole_power(inverse, 3)) * sqrtf((float)inverse);
        block->amplitude_scale[k] = first + k >= 0 && first + k < band.count ? scale : 0;
    }
}

VECTORISED static void turn_block(Block *block, const Angles *angles, const Frame *frame,
                                  PhenomMode which) {
    const int count = block->at.count;
    const FrequencyMap map = angles->maps[which];
    const int m = PHENOM_MODES[which].m;
    for (int k = 0; k < count; k++) {
        block->shifted[k] = map_frequency(map, m, block->at.frequency[k]);
    }
    const Spline direction =
        spline_columns(&angles->table, 0, angles->epsilon_lead > 0 ? ANGLE_EPSILON : ANGLE_COLUMNS);
    spline_sample_all(&direction, count, block->shifted, block->angles[0], BLOCK);
    if (angles->epsilon_lead > 0) {
        for (int k = 0; k < count; k++) {
            block->shifted[k] += angles->epsilon_lead;
        }
        spline_sample(&angles->table, ANGLE_EPSILON, 0, count, block->shifted,
                      block->angles[ANGLE_EPSILON]);
    }
    const Quaternion q = frame->to_j_frame;
    const float complex fixed_near = complex_of(q.w, q.z);
    const float complex fixed_far = complex_of(q.y, q.x);
#pragma omp simd
    for (int k = 0; k < count; k++) {
        float sine;
        float cosine;
        sincos_turns(block->angles[ANGLE_ALPHA][k] * (1 / (4 * M_PI)), &sine, &cosine);
        const double haversine = block->angles[ANGLE_HAVERSINE][k];
        const float cos_half = sqrtf(larger((float)(1 - haversine), 0));
        const float sin_half = sqrtf(larger((float)haversine, 0));
        const float complex a = complex_of(cos_half * cosine, cos_half * sine);
        const float complex b = complex_of(sin_half * cosine, -sin_half * sine);
        const float complex near = fixed_near * a - conjf(fixed_far) * b;
        const float complex far = fixed_far * a + conjf(fixed_near) * b;
        block->near_real[k] = crealf(near);
        block->near_imag[k] = cimagf(near);
        block->far_real[k] = crealf(far);
        block->far_imag[k] = cimagf(far);
    }
}

/* The weight of a mode in the circular polarisation that goes with `own`. With the far parameter
 * that is D(l; 2, -m), and with the near one (-1)^l D*(l; 2, m). */
static inline float complex wigner_weight(PhenomMode which, float complex own,
                                          float complex other) {
    const float complex cube = own * own * own;
    const float complex product = own * other;
    switch (which) {
    case MODE_21:
        return -2 * cube * conjf(other);
    case MODE_32:
        return (5 - 6 * crealf(own * conjf(own))) * cube * own;
    case MODE_33:
        return -sqrtf(6) * product * cube * own;
    case MODE_44:
        return sqrtf(28) * product * product * cube * own;
    default:
        return cube * own;
    }
}

typedef struct {
    float *plus_real, *plus_imag, *cross_real, *cross_imag;
    float parity; /* -1 for a mode that is odd across the orbital plane */
} Output;

static inline void add_mode_as(PhenomMode which, const Block *block, double phase_offset,
                               Output out) {
    const Mode mode = PHENOM_MODES[which];
    const float weight = 0.5F * sqrtf((2 * mode.l + 1) / (4 * (float)M_PI));
    const int count = block->at.count;
#pragma omp simd
    for (int k = 0; k < count; k++) {
        const double phase =
            block->mode.phase[k] - mode.m * block->angles[ANGLE_EPSILON][k] + phase_offset;
        float sine;
        float cosine;
        sincos_turns(phase * (1 / (2 * M_PI)), &sine, &cosine);
        const float amplitude =
            weight * block->amplitude_scale[k] * (float)block->mode.amplitude[k];
        const float complex strain = complex_of(amplitude * cosine, amplitude * sine);
        const float complex near = complex_of(block->near_real[k], block->near_imag[k]);
        const float complex far = complex_of(block->far_real[k], block->far_imag[k]);
        const float complex left = wigner_weight(which, far, near);
        const float complex right = out.parity * wigner_weight(which, near, far);
        const float complex sum = strain * (left + right);
        const float complex difference = strain * (left - right);
        out.plus_real[k] += crealf(sum);
        out.plus_imag[k] += cimagf(sum);
        out.cross_real[k] -= cimagf(difference);
        out.cross_imag[k] += crealf(difference);
    }
}

/* Each mode gets a loop of its own, with no branch in it. */
VECTORISED static void add_mode(PhenomMode which, const Block *block, double phase_offset,
                                Output out) {
    switch (which) {
    case MODE_21:
        add_mode_as(MODE_21, block, phase_offset, out);
        break;
    case MODE_32:
        add_mode_as(MODE_32, block, phase_offset, out);
        break;
    case MODE_33:
        add_mode_as(MODE_33, block, phase_offset, out);
        break;
    case MODE_44:
        add_mode_as(MODE_44, block, phase_offset, out);
        break;
    default:
        add_mode_as(MODE_22, block, phase_offset, out);
    }
}

/* Turns the block's (2,2) mode into its asymmetric part. */
VECTORISED static void make_asymmetric(Block *block, const Asymmetry *asymmetry) {
    const Asymmetry a = *asymmetry;
    const int count = block->at.count;
#pragma omp simd
    for (int k = 0; k < count; k++) {
        const double frequency = block->at.frequency[k];
        const double even = block->mode.phase[k];
        const double early = even / 2 + block->angles[ANGLE_ALPHA][k] + a.early_slope * frequency;
        block->mode.phase[k] = frequency < a.transition_frequency ? early : even + a.late_offset;
        block->mode.amplitude[k] *= a.ratios[MIN(block->bin[k], a.last_bin)];
    }
}

static void twist_mode(const Solution *solution, const Frame *frame, PhenomMode which, Block *block,
                       Output out) {
    const double turn =
        M_PI * PHENOM_MODES[which].l - PHENOM_MODES[which].m * frame->epsilon_offset;
    const bool turns_as_22 = which == MODE_32 && solution->modes.wanted[MODE_22] &&
                             isinf(solution->angles.maps[which].low);
    if (!turns_as_22) {
        turn_block(block, &solution->angles, frame, which);
    }
    modes_sample(&solution->modes, which, &block->at, &block->mode);
    add_mode(which, block, turn, out);
    if (which == MODE_22 && solution->asymmetry.present) {
        make_asymmetric(block, &solution->asymmetry);
        out.parity = -1;
        add_mode(which, block, frame->asymmetry_phase + turn, out);
    }
}

/* Also says which harmonic each wanted mode joins. */
static void list_orders(const Modes *modes, Harmonics *harmonics, int *harmonic_of) {
    harmonics->count = 0;
    for (PhenomMode which = 0; which < PHENOM_MODE_COUNT; which++) {
        const int m = PHENOM_MODES[which].m;
        if (modes->wanted[which] &&
            (harmonics->count == 0 || harmonics->order[harmonics->count - 1] != m)) {
            harmonics->order[harmonics->count++] = m;
        }
        harmonic_of[which] = harmonics->count - 1;
    }
}

bool twist(const Solution *solution, View view, Frequencies frequencies, Harmonics *harmonics) {
    const Source *source = &solution->source;
    int harmonic_of[PHENOM_MODE_COUNT];
    list_orders(&solution->modes, harmonics, harmonic_of);
    harmonics_clear(harmonics, frequencies.count);
    const Frequencies band =
        frequencies_within(frequencies, source->lowest_frequency / source->bin_width,
                           source->highest_frequency / source->bin_width);
    const int skipped = (int)(band.bins - frequencies.bins);
    const int end = band.count ? padded_to_lanes(skipped + band.count) : 0;
    const Frame frame = frame_of(source, &solution->angles, view);
    Block block;
    for (int start = skipped / LANES * LANES; start < end; start += BLOCK) {
        block.at.count = MIN(BLOCK, end - start);
        place_block(&block, source, band, start - skipped);
        for (PhenomMode which = 0; which < PHENOM_MODE_COUNT; which++) {
            const int i = harmonic_of[which];
            if (solution->modes.present[which]) {
                twist_mode(solution, &frame, which, &block,
                           (Output){harmonic_real(harmonics, i, PLUS) + start,
                                    harmonic_imag(harmonics, i, PLUS) + start,
                                    harmonic_real(harmonics, i, CROSS) + start,
                                    harmonic_imag(harmonics, i, CROSS) + start, 1});
            }
        }
    }
    return harmonics_are_finite(harmonics, frequencies.count);
}
