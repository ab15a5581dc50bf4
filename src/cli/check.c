#include <stdio.h>

#include "cli/command.h"
#include "io/run/analysis_load.h"
#include "io/text/number.h"
#include "likelihood/plain.h"
#include "model/simulation/simulation.h"

static void describe_model(const char *role, const ModelSettings *model) {
    printf("# %s: %s from %g Hz", role, model->name, model->start_frequency_hz);
    for (int i = 0; i < model->argument_count; i++) {
        printf(", %s %g", model->arguments[i].name, model->arguments[i].value);
    }
    for (int i = 0; i < model->mode_count; i++) {
        printf("%s (%d,%d)", i == 0 ? ", modes" : "", model->modes[i].l, model->modes[i].m);
    }
    putchar('\n');
}

static void describe_simulation(const ModelSettings *model, const Parameters *injection) {
    const Simulation *simulation = model->simulation;
    const double total_mass = injection->mass_1 + injection->mass_2;
    printf("# Simulation: %s, with %d modes, from %.3f Hz; its spins are those at %s\n",
           simulation->name, simulation->mode_count, simulation->lowest_frequency / total_mass,
           simulation->dynamics ? "the reference frequency" : "its start");
    const Point point = point_from_parameters(injection, model->reference_frequency_hz, NULL);
    const Quantity shown[] = {TOTAL_MASS, MASS_RATIO, CHI_EFF, CHI_P,   IOTA,   SPIN_1X,
                              SPIN_1Y,    SPIN_1Z,    SPIN_2X, SPIN_2Y, SPIN_2Z};
    for (size_t i = 0; i < G_N_ELEMENTS(shown); i++) {
        printf("#   %s = %.6g\n", quantity_name(shown[i]), point.value[shown[i]]);
    }
}

static void describe(const Job *job, bool has_data) {
    const Analysis *analysis = &job->analysis;
    const Network *network = &analysis->network;
    printf("# Segment: %g s from GPS %s\n", network->duration_s,
           decimal(network->start_time).digits);
    if (has_data) {
        printf("# Band: %g to %g Hz\n# ln likelihood of noise alone: %.3f\n",
               network->first_bin / network->duration_s,
               (network->end_bin - 1) / network->duration_s, noise_log_likelihood(network));
    }
    for (int i = 0; i < analysis->model_count; i++) {
        describe_model("Model", &analysis->models[i]);
    }
    if (analysis->has_injection) {
        describe_model("Injection", &job->injection_model);
    }
    for (Quantity i = 0; has_data && analysis->has_injection && (int)i < PARAMETER_COUNT; i++) {
        printf("#   %s = %s\n", quantity_name(i),
               decimal(quantity_value(i, &analysis->injection)).digits);
    }
    if (job->injected_simulation) {
        describe_simulation(&job->injection_model, &analysis->injection);
    }
}

static bool check(const Arguments *arguments, ChorusError *error) {
    const bool opens_files = !option_text(arguments->options, "settings-only", NULL);
    g_autoptr(Job) job = analysis_load(arguments->operands[0], arguments->keys,
                                       opens_files ? LOAD_EVERYTHING : CHECK_SETTINGS, error);
    if (!job) {
        return false;
    }
    fputs(job->notes->str, stderr);
    describe(job, opens_files);
    printf("\n%s", job->settings);
    return true;
}

const Command CHECK_COMMAND = {
    .name = "check",
    .operands = "CONFIG",
    .summary = "Open every file, and print the settings as understood, as a configuration",
    .least_operands = 1,
    .most_operands = 1,
    .options = (const OptionHelp[]){{"settings-only", NULL, "Open no file but CONFIG"}, {0}},
    .takes_keys = true,
    .run = check,
};
