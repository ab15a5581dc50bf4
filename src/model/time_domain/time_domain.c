#include "model/time_domain/time_domain.h"

#include <glib.h>
#include <lal/LALConstants.h>

#include "model/time_domain/partition.h"
#include "model/time_domain/spectrum.h"
#include "model/time_domain/twist.h"

enum { QUATERNION_ARRAYS = 4 };

struct TimeDomain {
    double duration_s, minimum_frequency_hz, maximum_frequency_hz;
    int mode_count, family_count;
    ModeFamily families[MAX_HARMONICS / 2];

    double total_mass_s;
    Conditioning conditioning;
    Sampling sampling;
    Part parts[MAX_STRETCHES];
    float *weights[MAX_STRETCHES]; /* of each sample, for one family after another */
    Spectrum *spectra[MAX_STRETCHES];

    float *storage; /* of the stretches and the weights; it grows to the longest signal so far */
    size_t capacity;
};

TimeDomain *time_domain_create(const ModelSettings *settings, int mode_count, const Mode *modes) {
    TimeDomain *domain = g_new0(TimeDomain, 1);
    domain->duration_s = settings->duration_s;
    domain->minimum_frequency_hz = settings->start_frequency_hz;
    domain->maximum_frequency_hz = settings->maximum_frequency_hz;
    domain->mode_count = mode_count;
    domain->family_count = group_modes(mode_count, modes, domain->families);
    for (int i = 0; i < MAX_STRETCHES; i++) {
        domain->spectra[i] = spectrum_create(domain->family_count * POLARISATIONS);
    }
    return domain;
}

void time_domain_free(TimeDomain *domain) {
    if (domain) {
        for (int i = 0; i < MAX_STRETCHES; i++) {
            spectrum_free(domain->spectra[i]);
        }
        g_aligned_free(domain->storage);
        g_free(domain);
    }
}

static float *take(float **storage, int count) {
    *storage += count;
    return *storage - count;
}

static void lay_out_stretches(TimeDomain *domain) {
    size_t floats = 0;
    for (int i = 0; i < domain->sampling.count; i++) {
        floats += (size_t)domain->parts[i].count *
                  (2 * domain->mode_count + QUATERNION_ARRAYS + domain->family_count);
    }
    if (floats > domain->capacity) {
        domain->capacity = 2 * floats;
        g_aligned_free(domain->storage);
        domain->storage = g_aligned_alloc(domain->capacity, sizeof(float), LANES * sizeof(float));
    }

    float *next = domain->storage;
    for (int i = 0; i < domain->sampling.count; i++) {
        const Part *part = &domain->parts[i];
        Stretch *stretch = &domain->sampling.stretches[i];
        *stretch =
            (Stretch){.count = part->count, .first_time = part_time(part, 0), .step = part->step};
        for (int mode = 0; mode < domain->mode_count; mode++) {
            stretch->real[mode] = take(&next, part->count);
            stretch->imag[mode] = take(&next, part->count);
        }
        stretch->w = take(&next, part->count);
        stretch->x = take(&next, part->count);
        stretch->y = take(&next, part->count);
        stretch->z = take(&next, part->count);
        domain->weights[i] = take(&next, part->count * domain->family_count);
    }
}

/* The tapers, and the units that turn a sum of r h / M into a harmonic. */
VECTORISED static void weigh_samples(Part part, const SignalOutline *outline, float *weights) {
    const double total_mass_s = outline->total_mass_msun * LAL_MTSUN_SI;
    const double strain = outline->total_mass_msun * LAL_MRSUN_SI / (1e6 * LAL_PC_SI);
    const float scale = (float)(strain / STRAIN_UNIT * part.step * total_mass_s);
    const Conditioning conditioning = outline->conditioning;
    const double start_time = outline->start_time;
#pragma omp simd
    for (int k = 0; k < part.count; k++) {
        const double elapsed_s = (part_time(&part, k) - start_time) * total_mass_s;
        weights[k] = scale * conditioning_taper(&conditioning, elapsed_s);
    }
}

/* Turns the weights that all families share, which are in the first one's place, into each one's.
 */
VECTORISED static void window_families(Part part, int family_count, const float *passed_shares,
                                       float *weights) {
    for (int first = 0; first < part.count; first += LANES) {
        float stopped[LANES];
        float excess[LANES]; /* of what the filter passes */
#pragma omp simd
        for (int k = 0; k < LANES; k++) {
            const double time = part_time(&part, first + k);
            const float stopped_rise = ramp_value(part.stopped_rise, time);
            stopped[k] = weights[first + k] * (stopped_rise - ramp_value(part.fall, time));
            excess[k] = weights[first + k] * (ramp_value(part.rise, time) - stopped_rise);
        }
        for (int family = 0; family < family_count; family++) {
            float *own = weights + (long)family * part.count + first;
#pragma omp simd
            for (int k = 0; k < LANES; k++) {
                own[k] = stopped[k] + passed_shares[family] * excess[k];
            }
        }
    }
}

double time_domain_first_time(const TimeDomain *domain, const SignalOutline *outline) {
    return cut_to_segment(outline, domain->duration_s).first_sample;
}

static void weigh_parts(TimeDomain *domain, const SignalOutline *outline, Cut cut) {
    const double orbit_hz =
        orbital_frequency_at(outline, cut.time) / (2 * M_PI * domain->total_mass_s);
    float passed_shares[MAX_HARMONICS / 2];
    for (int i = 0; i < domain->family_count; i++) {
        passed_shares[i] =
            conditioning_gain(&outline->conditioning, (float)(domain->families[i].m * orbit_hz));
    }
    for (int i = 0; i < domain->sampling.count; i++) {
        weigh_samples(domain->parts[i], outline, domain->weights[i]);
        spectrum_prepare(domain->spectra[i], domain->parts[i].count, domain->weights[i]);
        window_families(domain->parts[i], domain->family_count, passed_shares, domain->weights[i]);
    }
}

const Sampling *time_domain_plan(TimeDomain *domain, const SignalOutline *outline) {
    domain->sampling.count = 0;
    if (!isfinite(outline->total_mass_msun + outline->start_time + outline->end_time +
                  outline->silent_time)) {
        return NULL;
    }
    domain->total_mass_s = outline->total_mass_msun * LAL_MTSUN_SI;
    domain->conditioning = outline->conditioning;
    const Cut cut = cut_to_segment(outline, domain->duration_s);
    const int highest_m = domain->families[domain->family_count - 1].m;
    domain->sampling.count = partition_signal(outline, cut, highest_m, domain->parts);
    if (domain->sampling.count == 0) {
        return NULL;
    }
    lay_out_stretches(domain);
    weigh_parts(domain, outline, cut);
    return &domain->sampling;
}

static double cycles_a_sample(const TimeDomain *domain, const Part *part, int bin) {
    return bin * (part->step * domain->total_mass_s / domain->duration_s);
}

static bool transform_part(TimeDomain *domain, int index, View view, int last_bin) {
    Spectrum *spectrum = domain->spectra[index];
    for (int i = 0; i < domain->family_count; i++) {
        twist_family(&domain->families[i], &domain->sampling.stretches[index], view,
                     domain->weights[index] + (long)i * domain->parts[index].count,
                     spectrum_samples(spectrum, i * POLARISATIONS + PLUS),
                     spectrum_samples(spectrum, i * POLARISATIONS + CROSS));
    }
    const Part *part = &domain->parts[index];
    const double highest = cycles_a_sample(domain, part, last_bin + 1);
    return spectrum_transform(spectrum, 1 - part->positive_share,
                              fmin(part->positive_share, highest));
}

/* LANES bins, from `first`. Past the last bin, the padding repeats it. */
VECTORISED static void fill_block(const TimeDomain *domain, Frequencies frequencies, int first,
                                  Harmonics *harmonics) {
    int bins[LANES];
    for (int k = 0; k < LANES; k++) {
        bins[k] = frequencies.bins[MIN(first + k, frequencies.count - 1)];
    }
    SpectrumRow sums[LANES] = {0};
    for (int i = 0; i < domain->sampling.count; i++) {
        const Part *part = &domain->parts[i];
        double cycles[LANES];
        for (int k = 0; k < LANES; k++) {
            cycles[k] = cycles_a_sample(domain, part, bins[k]);
        }
        const double delay = part_time(part, spectrum_origin(part->count)) / part->step;
        spectrum_add(domain->spectra[i], cycles, delay, sums);
    }

    float gains[LANES];
#pragma omp simd
    for (int k = 0; k < LANES; k++) {
        const double frequency_hz = bins[k] / domain->duration_s;
        const float gain = conditioning_gain(&domain->conditioning, (float)frequency_hz);
        const bool wanted = (frequency_hz >= domain->minimum_frequency_hz) &
                            (frequency_hz <= domain->maximum_frequency_hz) &
                            (first + k < frequencies.count);
        gains[k] = wanted ? gain : 0;
    }
    for (int lane = 0; lane < harmonics->count * POLARISATIONS; lane++) {
        float *real = harmonic_real(harmonics, lane / POLARISATIONS, lane % POLARISATIONS) + first;
        float *imag = harmonic_imag(harmonics, lane / POLARISATIONS, lane % POLARISATIONS) + first;
#pragma omp simd
        for (int k = 0; k < LANES; k++) {
            real[k] = gains[k] * sums[k].parts[2 * lane];
            imag[k] = gains[k] * sums[k].parts[2 * lane + 1];
        }
    }
}

bool time_domain_observe(TimeDomain *domain, View view, Frequencies frequencies,
                         Harmonics *harmonics) {
    harmonics->count = 2 * domain->family_count;
    for (int i = 0; i < domain->family_count; i++) {
        harmonics->order[i] = domain->families[i].m;
        harmonics->order[domain->family_count + i] = -domain->families[i].m;
    }
    const int last_bin = frequencies.count ? frequencies.bins[frequencies.count - 1] : 0;
    for (int i = 0; i < domain->sampling.count; i++) {
        if (!transform_part(domain, i, view, last_bin)) {
            return false;
        }
    }
    for (int first = 0; first < frequencies.count; first += LANES) {
        fill_block(domain, frequencies, first, harmonics);
    }
    return domain->sampling.count > 0;
}
