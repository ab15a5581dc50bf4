/* `imrct CONFIG`: the runs on each side of each cutoff. */
#include "cli/imrct.h"

#include <math.h>

#include "analysis/summary.h"
#include "cli/run.h"
#include "io/config/config.h"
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
static bool check_halves(const Job *job, const Cutoff *cutoffs, int count, ChorusError *error) {
    for (int i = 0; i < count * SIGNAL_PARTS; i++) {
        g_auto(Half) half = {0};
        const Cutoff *cutoff = &cutoffs[i / SIGNAL_PARTS];
        if (!isnan(cutoff->frequency_hz) &&
            !half_prepare(job, cutoff, i % SIGNAL_PARTS, &half, error)) {
            return false;
        }
    }
    return true;
}

/* From the injection, or else from a run on the whole band. `converged` is that run's. */
static bool find_cutoffs(const Job *job, Cutoff *cutoffs, int count, bool *converged,
                         ChorusError *error) {
    Outcome whole = {0};
    bool done = true;
    for (Cutoff *cutoff = cutoffs; done && cutoff < cutoffs + count; cutoff++) {
        if (cutoff->rule == CUTOFF_RULES) {
            continue;
        }
        if (!job->analysis.has_injection && whole.posterior_count == 0) {
            fputs("The whole band, for the cutoffs:\n", stderr);
            done = run_prepare_outdir(job, error) && run_job(job, stderr, &whole, error);
            *converged = whole.posteriors[0].converged;
        }
        cutoff->frequency_hz = job->analysis.has_injection
                                   ? cutoff_hz(cutoff->rule, &job->analysis.injection)
                                   : cutoff_median_hz(cutoff->rule, &whole.posteriors[0]);
        done = done && (!isnan(cutoff->frequency_hz) ||
                        failure(error, "this binary has no %s cutoff", cutoff->name));
    }
    outcome_free(&whole);
    return done;
}

/* For one model, or with `model` beyond the last, for their mixture. */
static bool test_model(const Job *job, const Half *halves[SIGNAL_PARTS], int model, bool flat_prior,
                       TestRow *row, ChorusError *error) {
    const Analysis *analysis = &job->analysis;
    const char *mixture =
        config_is(job->config, "model-prior", "uniform") ? "evidence-informed" : "NR-informed";
    g_strlcpy(row->model, model < analysis->model_count ? analysis->models[model].name : mixture,
              sizeof row->model);
    Result parts[SIGNAL_PARTS] = {0};
    for (int part = 0; part < SIGNAL_PARTS; part++) {
        const Posterior *posterior = outcome_of_model(&halves[part]->outcome, model);
        parts[part].posterior = posterior_table(analysis, posterior);
        row->converged &= posterior->converged;
    }
    const bool done = test_parts(&parts[INSPIRAL], &parts[RINGDOWN],
                                 flat_prior ? analysis->prior : NULL, row, error);
    result_clear(&parts[INSPIRAL]);
    result_clear(&parts[RINGDOWN]);
    return done;
}

bool test_configuration(const Arguments *arguments, Cutoff *cutoffs, int cutoff_count, GArray *rows,
                        ChorusError *error) {
    g_autoptr(Job) job =
        analysis_load(arguments->operands[0], arguments->keys, LOAD_EVERYTHING, error);
    if (!job) {
        return false;
    }
    fputs(job->notes->str, stderr);
    const bool flat_prior = option_text(arguments->options, "flat-prior", NULL);
    const int model_count = job->analysis.model_count;
    bool converged = true;
    bool done = check_halves(job, cutoffs, cutoff_count, error) &&
                find_cutoffs(job, cutoffs, cutoff_count, &converged, error) &&
                check_halves(job, cutoffs, cutoff_count, error);
    for (int i = 0; done && i < cutoff_count; i++) {
        g_auto(Half) inspiral = {0};
        g_auto(Half) ringdown = {0};
        done = half_run(job, &cutoffs[i], INSPIRAL, &inspiral, error) &&
               half_run(job, &cutoffs[i], RINGDOWN, &ringdown, error);
        for (int model = 0; done && model < model_count + (model_count > 1); model++) {
            TestRow row = {.cutoff = cutoffs[i],
                           .converged = converged || cutoffs[i].rule == CUTOFF_RULES};
            done = test_model(job, (const Half *[]){&inspiral, &ringdown}, model, flat_prior, &row,
                              error);
            g_array_append_val(rows, row);
        }
    }
    return done;
}
