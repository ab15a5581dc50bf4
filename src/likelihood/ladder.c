#include "likelihood/ladder.h"

#include <glib.h>
#include <lal/LALConstants.h>

/* Between neighbouring rungs. */
static const double CHIRP_MASS_RATIO = 1.3;
static const double TOTAL_MASS_RATIO = 1.6;
static const double LOWEST_TOTAL_OVER_CHIRP_MASS = 2.2973967; /* 4^(3/5), at equal masses */

typedef struct {
    int chirp_step, total_step;
    Grade grade;
    Compression *compression; /* set once, by the first thread that wants it */
} Rung;

struct Ladder {
    const Network *network;
    TimeRange times;
    GMutex lock;
    GPtrArray *rungs;
};

static void rung_free(void *pointer) {
    Rung *rung = pointer;
    compression_free(rung->compression);
    g_free(rung);
}

Ladder *ladder_create(const Network *network, TimeRange times) {
    Ladder *ladder = g_new(Ladder, 1);
    *ladder = (Ladder){
        .network = network, .times = times, .rungs = g_ptr_array_new_with_free_func(rung_free)};
    g_mutex_init(&ladder->lock);
    return ladder;
}

void ladder_free(Ladder *ladder) {
    if (ladder) {
        g_ptr_array_unref(ladder->rungs);
        g_mutex_clear(&ladder->lock);
        g_free(ladder);
    }
}

static Rung *find_or_add(GPtrArray *rungs, Grade grade, int chirp_step, int total_step) {
    for (unsigned i = 0; i < rungs->len; i++) {
        Rung *rung = rungs->pdata[i];
        if (rung->chirp_step == chirp_step && rung->total_step == total_step &&
            rung->grade.fineness == grade.fineness &&
            rung->grade.start_frequency_hz == grade.start_frequency_hz) {
            return rung;
        }
    }
    Rung *rung = g_new(Rung, 1);
    *rung = (Rung){.chirp_step = chirp_step, .total_step = total_step, .grade = grade};
    g_ptr_array_add(rungs, rung);
    return rung;
}

static Coverage coverage_of(const Rung *rung) {
    const double chirp_mass_s = LAL_MTSUN_SI * pow(CHIRP_MASS_RATIO, rung->chirp_step);
    const double total_mass_s =
        chirp_mass_s * LOWEST_TOTAL_OVER_CHIRP_MASS * pow(TOTAL_MASS_RATIO, rung->total_step);
    return (Coverage){.lowest_chirp_mass_s = chirp_mass_s,
                      .lowest_total_mass_s = total_mass_s,
                      .highest_total_mass_s = total_mass_s * TOTAL_MASS_RATIO,
                      .fineness = rung->grade.fineness};
}

const Compression *ladder_rung(Ladder *ladder, Grade grade, double mass_1_msun,
                               double mass_2_msun) {
    const double log_total = log(mass_1_msun + mass_2_msun);
    const double log_chirp = 0.6 * log(mass_1_msun * mass_2_msun) - 0.2 * log_total;
    const int chirp_step = (int)floor(log_chirp / log(CHIRP_MASS_RATIO));
    const double log_excess =
        log_total - chirp_step * log(CHIRP_MASS_RATIO) - log(LOWEST_TOTAL_OVER_CHIRP_MASS);
    /* Models that start below the band share their rungs. */
    grade.start_frequency_hz =
        fmax(grade.start_frequency_hz, ladder->network->first_bin / ladder->network->duration_s);
    g_mutex_lock(&ladder->lock);
    Rung *rung =
        find_or_add(ladder->rungs, grade, chirp_step, (int)(log_excess / log(TOTAL_MASS_RATIO)));
    g_mutex_unlock(&ladder->lock);
    if (g_once_init_enter_pointer(&rung->compression)) {
        const Coverage coverage = coverage_of(rung);
        g_once_init_leave_pointer(&rung->compression,
                                  compression_create(ladder->network, &coverage,
                                                     grade.start_frequency_hz, ladder->times));
    }
    return rung->compression;
}
