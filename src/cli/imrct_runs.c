#include "cli/imrct_runs.h"

#include <math.h>

#include "cli/run.h"
#include "io/run/method.h"
#include "io/run/posterior_table.h"
#include "io/run/run_result.h"

static const char *const PART_NAMES[] = {"inspiral", "ringdown"};

/* With 3,000 samples in each part, two seeds can differ by 0.07 in D2D. */
enum { MORE_SAMPLES = 4 };

/* The job on one side of a cutoff. It borrows nearly all from the whole one, so that the data, the
 * injection and the models' starting frequency are the very same. */
typedef struct {
    Job job;
    char *label;
    Outcome outcome;
} Half;

static void half_clear(Half *half) {
    if (half->label) {
        outcome_free(&half->outcome);
        network_part_clear(&half->job.analysis.network);
        g_free(half->job.settings);
        g_free(half->label);
    }
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Half, half_clear)

static bool half_prepare(const Job *whole, const Cutoff *cutoff, SignalPart part, Half *half,
                         ChorusError *error) {
    half->job = *whole;
    half->job.analysis.effective_samples *= MORE_SAMPLES;
    if (!network_part(&whole->analysis.network, part, cutoff->frequency_hz,
                      &half->job.analysis.network, error)) {
        return error_within(error, "--cutoff %s", cutoff->name);
    }
    half->job.label = half->label =
        g_strjoin("_", whole->label, cutoff->name, PART_NAMES[part], NULL);
    half->job.settings = g_strdup_printf("%s# Only the %s: the band is cut at %.3f Hz.\n",
                                         whole->settings, PART_NAMES[part], cutoff->frequency_hz);
    return run_prepare_outdir(&half->job, error);
}

static bool half_run(const Job *whole, const Cutoff *cutoff, SignalPart part, Half *half,
                     ChorusError *error) {
    fprintf(stderr, "\nThe %s, %s %.1f Hz:\n", PART_NAMES[part],
            part == INSPIRAL ? "below" : "from", cutoff->frequency_hz);
    return half_prepare(whole, cutoff, part, half, error) &&
           run_job(&half->job, stderr, &half->outcome, error);
}

/* Refuses what would otherwise be found only after some of the runs. */
static bool check_halves(const Job *job, const Cutoffs *cutoffs, ChorusError *error) {
    for (int i = 0; i < cutoffs->count * SIGNAL_PARTS; i++) {
        g_auto(Half) half = {0};
        const Cutoff *cutoff = &cutoffs->items[i / SIGNAL_PARTS];
        if (!isnan(cutoff->frequency_hz) &&
            !half_prepare(job, cutoff, i % SIGNAL_PARTS, &half, error)) {
            return false;
        }
    }
    return true;
}

/* From the injection, or else from a run on the whole band. `converged` is that run's. */
static bool find_cutoffs(const Job *job, Cutoffs *cutoffs, bool *converged, ChorusError *error) {
    Outcome whole = {0};
    bool done = true;
    for (int i = 0; done && i < cutoffs->count; i++) {
        Cutoff *cutoff = &cutoffs->items[i];
        if (cutoff->rule == CUTOFF_RULES) {
            continue;
        }
        if (!job->analysis.has_injection && whole.posterior_count == 0) {
            fputs("The whole band, for the cutoffs:\n", stderr);
            if (!run_prepare_outdir(job, error) || !run_job(job, stderr, &whole, error)) {
                done = false;
                break;
            }
            *converged = whole.posteriors[0].converged;
        }
        cutoff->frequency_hz = job->analysis.has_injection
                                   ? cutoff_hz(cutoff->rule, &job->analysis.injection)
                                   : cutoff_median_hz(cutoff->rule, &whole.posteriors[0]);
        done = !isnan(cutoff->frequency_hz) ||
               failure(error, "this binary has no %s cutoff", cutoff->name);
    }
    outcome_free(&whole);
    return done;
}

static bool test_posteriors(const Job *job, const Posterior *inspiral, const Posterior *ringdown,
                            const Prior *prior, TestRow *row, ChorusError *error) {
    g_auto(Result) below = {.posterior = posterior_table(&job->analysis, inspiral)};
    g_auto(Result) above = {.posterior = posterior_table(&job->analysis, ringdown)};
    g_strlcpy(row->model, method_name(job, inspiral), sizeof row->model);
    row->converged &= inspiral->converged && ringdown->converged;
    return test_parts(&below, &above, prior, row, error);
}

/* Appends a completed copy of `blank` for each posterior. */
static bool test_cutoff(const Job *job, TestRow blank, const Prior *prior, GArray *rows,
                        ChorusError *error) {
    g_auto(Half) inspiral = {0};
    g_auto(Half) ringdown = {0};
    if (!half_run(job, &blank.cutoff, INSPIRAL, &inspiral, error) ||
        !half_run(job, &blank.cutoff, RINGDOWN, &ringdown, error)) {
        return false;
    }
    const Outcome *outcome = &inspiral.outcome;
    guint end_of_models = rows->len;
    for (int i = 0; i < outcome->posterior_count; i++) {
        const Posterior *posterior = &outcome->posteriors[i];
        TestRow row = blank;
        if (method_is_repeated(job, posterior)) {
            continue;
        }
        if (!test_posteriors(job, posterior, &ringdown.outcome.posteriors[i], prior, &row, error)) {
            return false;
        }
        const guint place = posterior->weighting == SINGLE_MODEL ? end_of_models++ : rows->len;
        g_array_insert_val(rows, place, row);
    }
    return true;
}

GArray *run_consistency_tests(const Job *job, Cutoffs cutoffs, bool flat_prior,
                              ChorusError *error) {
    g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(TestRow));
    bool converged = true;
    bool done = check_halves(job, &cutoffs, error) &&
                find_cutoffs(job, &cutoffs, &converged, error) &&
                check_halves(job, &cutoffs, error);
    for (int i = 0; done && i < cutoffs.count; i++) {
        const TestRow blank = {.cutoff = cutoffs.items[i],
                               .converged = converged || cutoffs.items[i].rule == CUTOFF_RULES};
        done = test_cutoff(job, blank, flat_prior ? job->analysis.prior : NULL, rows, error);
    }
    return done ? g_steal_pointer(&rows) : NULL;
}
