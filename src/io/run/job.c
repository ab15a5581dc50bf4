#include "io/run/job.h"

#include "io/config/config.h"
#include "io/prior/json.h"
#include "model/simulation/simulation.h"

void job_free(Job *job) {
    if (job) {
        network_clear(&job->analysis.network);
        prior_free(job->analysis.prior);
        model_prior_free(job->analysis.model_prior);
        simulation_free(job->simulation);
        simulation_free(job->injected_simulation);
        config_free(job->config);
        g_free(job->settings);
        g_free(job->input_checksum);
        g_free(job);
    }
}

char *run_analysis_checksum(const Job *job) {
    g_autoptr(GRegex) incidental = g_regex_new(
        "^(outdir|overwrite-outdir|result-format|sampling-seed|threads|request-cpus) =.*\n",
        G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
    g_autofree char *essential = g_regex_replace(incidental, job->settings, -1, 0, "", 0, NULL);
    /* The settings give only the name of a prior file. */
    g_autofree char *prior = prior_as_text(job->analysis.prior);
    g_autofree char *text = g_strconcat(essential, prior, NULL);
    return g_compute_checksum_for_string(G_CHECKSUM_SHA256, text, -1);
}
