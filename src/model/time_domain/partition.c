#include "model/time_domain/partition.h"

#include <lal/LALConstants.h>

/* The merger's Nyquist frequency lies this far above the fastest ringdown, in 1/M, which is about
 * fourteen times the width of its line. */
static const double RINGDOWN_MARGIN = 1.2;
/* The merger of a heavy binary has faint tails, far above its ringdown, where detectors hear best.
 */
static const double LONGEST_MERGER_STEP_S = 1.0 / 1024;
/* The latest time at which the signal counts as an inspiral. */
static const double INSPIRAL_END = -30;
/* An inspiral turns one way, so its band need not be even about zero. The fastest mode reaches this
 * share of the sampling rate, and the rest on each side is room for what the ramps spread. */
static const double FASTEST_MODE_SHARE = 0.55;
static const double INSPIRAL_POSITIVE_SHARE = 0.75;
static const double STEPS_IN_RAMP = 18;
/* Going back in time, a new part begins where the orbit is slower by this factor, if that saves
 * more samples than a part costs. */
static const double SLOWING = 2.5;
static const double COST_OF_PART_IN_SAMPLES = 150;
/* The abrupt start of a signal that is cut to the segment is sampled this much more finely. */
static const double EDGE_REFINEMENT = 16;
/* A rise of this many cycles at the filter's corner spreads nothing from below it into the band. */
static const double CYCLES_IN_GENTLE_RISE = 16;
static const double MOST_SAMPLES = 1 << 20;

static const Ramp LONG_AGO = {-2e15, -1e15};
static const Ramp NEVER = {1e15, 2e15};

/* A point of the track. */
typedef struct {
    double time, frequency;
} Moment;

/* The latest moment up to which the orbit is no later and no faster than the limit. */
static Moment last_moment_within(const SignalOutline *outline, Moment limit) {
    const double *time = outline->track_time;
    const double *frequency = outline->track_frequency;
    int next = 0;
    while (next < outline->track_count && time[next] <= limit.time &&
           frequency[next] <= limit.frequency) {
        next++;
    }
    if (next == 0 || next == outline->track_count) {
        const int end = next ? next - 1 : 0;
        return (Moment){time[end], frequency[end]};
    }
    const Moment before = {time[next - 1], frequency[next - 1]};
    const Moment change = {time[next] - before.time, frequency[next] - before.frequency};
    double share = fmin(1, (limit.time - before.time) / change.time);
    if (frequency[next] > limit.frequency) {
        share = fmin(share, (limit.frequency - before.frequency) / change.frequency);
    }
    return (Moment){before.time + share * change.time, before.frequency + share * change.frequency};
}

double orbital_frequency_at(const SignalOutline *outline, double time) {
    return last_moment_within(outline, (Moment){time, INFINITY}).frequency;
}

Cut cut_to_segment(const SignalOutline *outline, double duration_s) {
    const double total_mass_s = outline->total_mass_msun * LAL_MTSUN_SI;
    const double corner = outline->conditioning.high_pass_hz * total_mass_s;
    const double time = fmax(outline->start_time, outline->end_time - duration_s / total_mass_s);
    const double lead = corner > 0 ? CYCLES_IN_GENTLE_RISE / corner : 0;
    return (Cut){time, fmax(outline->start_time, time - lead)};
}

/* Shortens the step, so that whole vectors of samples span the part. */
static bool space_samples(Part *part, double start, double end) {
    const double count = ceil((end - start) / part->step);
    if (!(count >= 1 && count <= MOST_SAMPLES)) {
        return false;
    }
    part->start = start;
    part->count = padded_to_lanes((int)count);
    part->step = (end - start) / part->count;
    return true;
}

/* Puts a coarser part before the last one, while that pays. Returns the new count. */
static int add_inspiral_parts(const SignalOutline *outline, double start, int highest_m,
                              Part *parts) {
    const double fastest_multiple = highest_m + 0.5; /* of the orbit's frequency, with precession */
    Moment limit = {INSPIRAL_END, INFINITY};
    int count = 1;
    for (; count < MAX_STRETCHES - 1; count++) {
        const Moment handover = last_moment_within(outline, limit);
        const double step = 2 * M_PI * FASTEST_MODE_SHARE / (fastest_multiple * handover.frequency);
        const Ramp ramp = {handover.time - STEPS_IN_RAMP * step, handover.time};
        Part *later = &parts[count - 1];
        const double saved = (ramp.start - start) * (1 / later->step - 1 / step);
        if (!(step > later->step && saved > COST_OF_PART_IN_SAMPLES)) {
            break;
        }
        later->rise = later->stopped_rise = ramp;
        parts[count] = (Part){LONG_AGO, ramp, LONG_AGO, .step = step,
                              .positive_share = INSPIRAL_POSITIVE_SHARE};
        limit = (Moment){handover.time, handover.frequency / SLOWING};
    }
    return count;
}

int partition_signal(const SignalOutline *outline, Cut cut, int highest_m, Part *parts) {
    const double total_mass_s = outline->total_mass_msun * LAL_MTSUN_SI;
    const double merger_step = M_PI / (outline->highest_frequency + RINGDOWN_MARGIN);
    if (!(merger_step > 0) || outline->track_count < 1) {
        return 0;
    }
    parts[0] = (Part){LONG_AGO, NEVER, LONG_AGO,
                      .step = fmin(merger_step, LONGEST_MERGER_STEP_S / total_mass_s),
                      .positive_share = 0.5};
    int count = add_inspiral_parts(outline, cut.time, highest_m, parts);

    if (cut.time > outline->start_time) {
        Part *earliest = &parts[count - 1];
        const Ramp ramp = {cut.time, cut.time + STEPS_IN_RAMP * earliest->step};
        earliest->rise = ramp;
        /* A signal that starts within the gentle rise has its own tapers for one. */
        earliest->stopped_rise =
            cut.first_sample > outline->start_time ? (Ramp){cut.first_sample, ramp.end} : LONG_AGO;
        const Ramp edge = {cut.time, nextafter(cut.time, INFINITY)};
        parts[count++] = (Part){edge, ramp, ramp, .step = earliest->step / EDGE_REFINEMENT,
                                .positive_share = 0.5};
    }

    const double end = fmin(outline->silent_time, outline->end_time);
    for (Part *part = parts; part < parts + count; part++) {
        const double rise = fmin(part->rise.start, part->stopped_rise.start);
        if (!space_samples(part, fmax(cut.first_sample, rise), fmin(end, part->fall.end))) {
            return 0;
        }
    }
    return count;
}
