#include <errno.h>
#include <glib.h>
#include <gsl/gsl_errno.h>
#include <stdio.h>
#include <string.h>

#include "base/suggest.h"
#include "cli/command.h"

/* clang-format off */
static const Command *const COMMANDS[] = {
    &RUN_COMMAND,
    &CHECK_COMMAND,
    &KEYS_COMMAND,
    &LOGLIKE_COMMAND,
    &PLACE_COMMAND,
    &SNR_COMMAND,
    &WAVEFORM_COMMAND,
    &WEIGHTS_COMMAND,
    &GRID_COMMAND,
    &MISMATCH_COMMAND,
    &FIT_COMMAND,
    &COMBINE_COMMAND,
    &COMPARE_COMMAND,
    &SCORE_COMMAND,
    &IMRCT_COMMAND,
    &CAMPAIGN_COMMAND,
    &PP_COMMAND,
    &ROW_COMMAND,
    &COLLECT_COMMAND,
    &WHITEN_COMMAND,
    &HISTORY_COMMAND,
    &REPORT_COMMAND,
    NULL,
};
/* clang-format on */

static void print_help(FILE *stream) {
    fputs("Multi-model Bayesian inference for merging black holes.\n\n"
          "Usage: chorus COMMAND ...\n\n",
          stream);
    for (const Command *const *command = COMMANDS; *command; command++) {
        fprintf(stream, "  %-10s%s\n", (*command)->name, (*command)->summary);
    }
    fputs("\n`chorus COMMAND --help` says more. `chorus --version` prints the version.\n"
          "Exit status: 0 done, 2 bad input, 3 written but not converged, 1 anything else.\n",
          stream);
}

static bool dispatch(char **words, ChorusError *error) {
    const char *name = words[0];
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0) {
        print_help(stdout);
        return true;
    }
    if (strcmp(name, "--version") == 0) {
        puts("chorus " CHORUS_VERSION);
        return true;
    }
    Suggestion suggestion = {.typed = name};
    suggestion_offer(&suggestion, "help");
    for (const Command *const *command = COMMANDS; *command; command++) {
        if (strcmp((*command)->name, name) == 0) {
            return command_run(*command, words + 1, error);
        }
        suggestion_offer(&suggestion, (*command)->name);
    }
    return bad_input(error, "unknown command %s; the nearest is %s", name, suggestion.nearest);
}

static bool finish_output(ChorusError *error) {
    return (fflush(stdout) == 0 && !ferror(stdout)) ||
           failure(error, "cannot write to standard output: %s", g_strerror(errno));
}

int main(int count, char **words) {
    if (count < 2) {
        print_help(stderr);
        return CHORUS_BAD_INPUT;
    }
    gsl_set_error_handler_off(); /* GSL would abort, where the library reads its status */
    ChorusError error = {.status = CHORUS_FAILED};
    if (dispatch(words + 1, &error) && finish_output(&error)) {
        return CHORUS_OK;
    }
    fprintf(stderr, "chorus: %s\n", error.message);
    return (int)error.status;
}
