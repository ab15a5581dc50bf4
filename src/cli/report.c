/* Starts the Python that draws a report. */
#include <errno.h>
#include <unistd.h>

#include "cli/jobs.h"
#include "cli/report_python.h"

/* Where the package is, from the program's folder: in a checkout, and after `make install`. A wheel
 * puts it where its Python looks anyway. */
static const char *const PACKAGE_FOLDERS[] = {"../python", "../share/chorus/python"};

static void offer_package(const char *program_folder) {
    for (size_t i = 0; i < G_N_ELEMENTS(PACKAGE_FOLDERS); i++) {
        g_autofree char *folder = g_canonicalize_filename(PACKAGE_FOLDERS[i], program_folder);
        g_autofree char *package = g_build_filename(folder, "gwchorus", NULL);
        if (g_file_test(package, G_FILE_TEST_IS_DIR)) {
            g_setenv("PYTHONPATH", folder, TRUE);
            return;
        }
    }
}

static void add_option(GStrvBuilder *words, Option option) {
    g_autofree char *name = g_ascii_strdown(option.name, -1);
    g_strv_builder_take(words, g_strconcat("--", name, "=", option.value, NULL));
}

static bool report(const Arguments *arguments, ChorusError *error) {
    static const char *const FORMATS[] = {"png", "pdf", "svg", NULL};
    int format = 0;
    g_autofree char *program = program_path();
    if (!option_choice(arguments->options, "format", FORMATS, &format, error)) {
        return false;
    }
    g_autofree char *folder = g_path_get_dirname(program);
    g_autofree char *python = g_canonicalize_filename(REPORT_PYTHON, folder);
    offer_package(folder);
    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    /* -P keeps the working directory's files from standing in for modules. */
    g_strv_builder_add_many(builder, python, "-P", "-m", "gwchorus.report", NULL);
    for (int i = 0; i < arguments->options.count; i++) {
        add_option(builder, arguments->options.items[i]);
    }
    add_option(builder, (Option){"format", FORMATS[format]});
    add_option(builder, (Option){"program", program});
    g_strv_builder_add(builder, "--");
    for (int i = 0; i < arguments->count; i++) {
        g_strv_builder_add(builder, arguments->operands[i]);
    }
    g_auto(GStrv) words = g_strv_builder_end(builder);
    execv(python, words);
    return failure(error, "a report needs the Python that chorus was built with, %s: %s", python,
                   g_strerror(errno));
}

const Command REPORT_COMMAND = {
    .name = "report",
    .operands = "OUTDIR | SOURCE... --output FOLDER",
    .summary = "Draw runs, tests, fits, campaigns or a simulation on one HTML page",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .options =
        (const OptionHelp[]){
            {"output", "FOLDER",
             "For report.html and figures/. Several folders or SAMPLES are laid over each other"},
            {"labels", "A,B,C", "Their names in the legends"},
            {"rows", "A,B,C", "The rows of a campaign to draw; otherwise the first 120"},
            {"format", "png|pdf|svg", "Of the figures' files; png by default"},
            {"verification", "TABLE", "Mismatches to judge a fit on; repeatable"},
            {0}},
    .run = report,
};
