#include "io/run/method.h"

#include "io/config/config.h"

bool method_is_repeated(const Job *job, const Posterior *posterior) {
    return job->analysis.model_count > 1 && posterior->weighting == CHOSEN_PRIOR &&
           config_is(job->config, "model-prior", "uniform");
}

const char *method_name(const Job *job, const Posterior *posterior) {
    if (job->analysis.model_count == 1 || posterior->weighting == SINGLE_MODEL) {
        return job->analysis.models[posterior->model].name;
    }
    if (posterior->weighting == CHOSEN_PRIOR && !method_is_repeated(job, posterior)) {
        return "NR-informed";
    }
    return posterior->weighting == EQUALLY_WEIGHTED ? "equal-weight" : "evidence-informed";
}
