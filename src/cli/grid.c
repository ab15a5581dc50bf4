#include <math.h>

#include "accuracy/grid.h"
#include "cli/command.h"
#include "io/table/table.h"

enum { VERIFICATION_POINTS = 300 };

static bool read_settings(Options options, GridSettings *settings, ChorusError *error) {
    static const char *const KINDS[] = {"elliptical", "aligned", NULL};
    int kind = 0;
    int parallel = 0;
    int seed = 0;
    if (!option_choice(options, "kind", KINDS, &kind, error) ||
        !option_choice(options, "parallel", PARALLEL_SPINS, &parallel, error) ||
        !option_whole(options, "seed", 0, G_MAXINT, &seed, error)) {
        return false;
    }
    GridSettings *s = settings;
    *s = grid_defaults(kind == 1);
    s->parallel = FIT_CHI_PAR + parallel;
    s->random = (Random){seed};
    return option_whole(options, "density", 1, 5, &s->density, error) &&
           option_within(options, "min-mass-ratio", 0.01, 0.99, &s->least_mass_ratio, error) &&
           option_within(options, "max-spin", 0.01, 1, &s->greatest_spin, error) &&
           option_within(options, "min-total-mass", 1, 1e4, &s->least_mass_msun, error) &&
           option_within(options, "max-total-mass", 1, 1e4, &s->greatest_mass_msun, error) &&
           (s->least_mass_msun <= s->greatest_mass_msun ||
            bad_input(error, "--min-total-mass, %g, is above --max-total-mass, %g",
                      s->least_mass_msun, s->greatest_mass_msun));
}

static bool print_points(const GArray *points, bool aligned, ChorusError *error) {
    static const Quantity ELLIPTICAL[] = {MASS_1,  MASS_2,  TOTAL_MASS,    MASS_RATIO, A_1,
                                          A_2,     TILT_1,  TILT_2,        PHI_12,     CHI_PERP,
                                          CHI_PAR, CHI_EFF, QUANTITY_COUNT};
    static const Quantity ALIGNED[] = {MASS_1, MASS_2,   TOTAL_MASS, MASS_RATIO,    CHI_1,
                                       CHI_2,  THETA_JN, PHASE,      QUANTITY_COUNT};
    g_autoptr(Table) table = table_create("the grid", (int)points->len);
    g_autofree double *values = g_new(double, points->len);
    for (const Quantity *column = aligned ? ALIGNED : ELLIPTICAL; *column < QUANTITY_COUNT;
         column++) {
        for (guint row = 0; row < points->len; row++) {
            const double value = quantity_value(*column, &g_array_index(points, Parameters, row));
            /* Round values, such as a total mass of 75, stay round. */
            const double round_value = round(value * 1e6) / 1e6;
            values[row] =
                fabs(value - round_value) < 1e-15 * fmax(1, value) ? round_value + 0.0 : value;
        }
        table_set_numbers(table, quantity_name(*column), values);
    }
    return table_write(table, stdout, error);
}

static bool run(const Arguments *arguments, ChorusError *error) {
    GridSettings settings;
    if (!read_settings(arguments->options, &settings, error)) {
        return false;
    }
    const int count = VERIFICATION_POINTS * settings.density * settings.density;
    g_autoptr(GArray) points = option_text(arguments->options, "verification", NULL)
                                   ? grid_verification(&settings, count)
                                   : grid_training(&settings);
    return print_points(points, settings.aligned, error);
}

static const OptionHelp OPTIONS[] = {
    {"kind", "elliptical|aligned", "750 precessing binaries, the default, or 2,312 aligned ones"},
    {"parallel", "chi_par|chi_eff", "The ellipses' axis beside chi_perp; chi_par by default"},
    {"density", "N", "Makes the steps N times finer"},
    {"verification", NULL, "300 N^2 random points of the same region, in place of the grid"},
    {"min-mass-ratio", "Q", "0.25 by default, or 0.125 if aligned"},
    {"max-spin", "A", "0.8 by default"},
    {"min-total-mass", "M", "In solar masses: 75 by default, or 90 if aligned"},
    {"max-total-mass", "M", "150 by default, or 90 if aligned"},
    {"seed", "N", "For all that is drawn at random; 0 by default"},
    {0},
};

const Command GRID_COMMAND = {
    .name = "grid",
    .operands = "",
    .summary = "Print binaries to train a prior on models with",
    .options = OPTIONS,
    .run = run,
};
