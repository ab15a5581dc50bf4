/* A command of the program. Each has a file, and a line in the table of main.c. */
#pragma once

#include "base/error.h"
#include "io/text/options.h"

enum { ANY_NUMBER = -1 };

typedef struct {
    int count;
    const char *const *operands;
    Options options; /* the command's own */
    Options keys;    /* all others, for a command that takes configuration keys */
} Arguments;

typedef struct {
    const char *name;
    const char *operands; /* as the help shows them */
    const char *summary;
    int least_operands, most_operands;
    const OptionHelp *options; /* NULL, or a list that ends with {0} */
    bool takes_keys;
    /* After false, the program prints the error and exits with its status. */
    bool (*run)(const Arguments *arguments, ChorusError *error);
} Command;

/* Runs it, or prints its help. `words` follow its name, and end with NULL. */
bool command_run(const Command *command, char **words, ChorusError *error);

/* Prints each line, and never stops the work. */
extern const ChorusProgress PROGRESS_ON_STDERR;

/* Each command's file defines its entry. */
extern const Command CHECK_COMMAND;
extern const Command KEYS_COMMAND;
extern const Command LOGLIKE_COMMAND;
extern const Command PLACE_COMMAND;
extern const Command SNR_COMMAND;
extern const Command WAVEFORM_COMMAND;
extern const Command WEIGHTS_COMMAND;
extern const Command GRID_COMMAND;
extern const Command MISMATCH_COMMAND;
extern const Command FIT_COMMAND;
extern const Command SCORE_COMMAND;
extern const Command COMPARE_COMMAND;
extern const Command COMBINE_COMMAND;
extern const Command RUN_COMMAND;
extern const Command IMRCT_COMMAND;
extern const Command CAMPAIGN_COMMAND;
extern const Command PP_COMMAND;
extern const Command ROW_COMMAND;
extern const Command COLLECT_COMMAND;
extern const Command WHITEN_COMMAND;
extern const Command HISTORY_COMMAND;
extern const Command REPORT_COMMAND;
