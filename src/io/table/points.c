/* From the columns that a table happens to have, to Parameters. */
#include "io/table/table.h"

#include <math.h>

#include "model/simulation/parameters.h"

/* Values printed with a few digits may lie this far beyond a bound, as pi does in 3.1416. */
static const double ROUNDING = 1e-3;

/* Columns that stand in for others. They are read only when those leave something unknown, so a
 * derived column can neither slow nor spoil the reading of a complete table. */
static const struct {
    Quantity wanted[2];
    Quantity first, last;
} STAND_INS[] = {
    {{MASS_1, MASS_2}, CHIRP_MASS, SYMMETRIC_MASS_RATIO},
    {{MASS_1, MASS_2}, MASS_1_SOURCE, TOTAL_MASS_SOURCE},
    {{TILT_1, TILT_2}, CHI_1, COS_TILT_2},
    {{A_1, A_2}, CHI_1, CHI_2},
    {{A_1, A_2}, CHI_1_IN_PLANE, CHI_2_IN_PLANE},
    {{A_1, A_2}, SPIN_1X, SPIN_2Z},
    {{PHI_12, PHI_JL}, IOTA, SPIN_2Z},
    {{THETA_JN, THETA_JN}, COS_THETA_JN, COS_THETA_JN},
    {{THETA_JN, THETA_JN}, IOTA, SPIN_2Z},
    {{LUMINOSITY_DISTANCE, MASS_1}, REDSHIFT, REDSHIFT},
};

static bool is_useful(const Table *table, Quantity quantity) {
    bool useful = (int)quantity < PARAMETER_COUNT;
    for (size_t i = 0; i < G_N_ELEMENTS(STAND_INS); i++) {
        useful |= quantity >= STAND_INS[i].first && quantity <= STAND_INS[i].last &&
                  !(table_has(table, quantity_name(STAND_INS[i].wanted[0])) &&
                    table_has(table, quantity_name(STAND_INS[i].wanted[1])));
    }
    return useful && table_has(table, quantity_name(quantity));
}

static bool check_value(Quantity quantity, double *value, ChorusError *error) {
    const QuantityInfo *info = quantity_info(quantity);
    if (!isfinite(*value)) {
        return bad_input(error, "%s is %g", info->name, *value);
    }
    if (isinf(info->maximum)) {
        return *value > info->minimum ||
               bad_input(error, "%s must be positive, not %g", info->name, *value);
    }
    const double inside = CLAMP(*value, info->minimum, info->maximum);
    const bool is_angle = info->maximum > 1;
    if (fabs(*value - inside) > (is_angle ? ROUNDING : 1e-9)) {
        return bad_input(error, "%s is %g, outside %g to %g", info->name, *value, info->minimum,
                         info->maximum);
    }
    *value = inside;
    return true;
}

/* Sets the angles that do not bear on the binary itself, keeping Cartesian spins as they are. */
static void choose_view(Point *point, Part last_needed) {
    double *v = point->value;
    if (last_needed < PART_VIEW && isnan(v[PHASE])) {
        v[PHASE] = 0;
    }
    if (last_needed >= PART_INCLINATION) {
        return;
    }
    const bool cartesian = !isnan(v[SPIN_1X] + v[SPIN_2X]);
    const Quantity inclination = cartesian ? IOTA : THETA_JN;
    if (isnan(v[inclination]) && (cartesian || isnan(v[COS_THETA_JN]))) {
        v[inclination] = M_PI / 3;
    }
    if (!cartesian && isnan(v[PHI_JL])) {
        v[PHI_JL] = 0;
    }
}

static bool check_parameters(const Parameters *parameters, Part last_needed, ChorusError *error) {
    for (Quantity quantity = 0; (int)quantity < PARAMETER_COUNT; quantity++) {
        if (quantity_info(quantity)->part > last_needed) {
            continue;
        }
        double value = quantity_value(quantity, parameters);
        if (isnan(value)) {
            return bad_input(error, "no column gives %s, and it does not follow from the others",
                             quantity_name(quantity));
        }
        if (!check_value(quantity, &value, error)) {
            return false;
        }
    }
    return true;
}

typedef struct {
    const double *columns[QUANTITY_COUNT];
    const Part *last_needed; /* NULL when nothing is */
    double reference_frequency_hz;
    const Cosmology *cosmology;
    const ModelSettings *simulated; /* or NULL */
} Reading;

static bool read_row(const Reading *reading, int row, Parameters *parameters, ChorusError *error) {
    Point point = point_unknown();
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
        if (reading->columns[quantity]) {
            point.value[quantity] = reading->columns[quantity][row];
            if (!check_value(quantity, &point.value[quantity], error)) {
                return false;
            }
        }
    }
    if (isnan(point.value[MASS_1] + point.value[LUMINOSITY_DISTANCE])) {
        point_locate(&point, reading->cosmology);
    }
    if (reading->simulated) {
        return simulation_parameters(reading->simulated, &point, *reading->last_needed, parameters,
                                     error) &&
               check_parameters(parameters, *reading->last_needed, error);
    }
    if (reading->last_needed) {
        choose_view(&point, *reading->last_needed);
    }
    *parameters = parameters_from_point(&point, reading->reference_frequency_hz);
    return !reading->last_needed || check_parameters(parameters, *reading->last_needed, error);
}

static Parameters *read_rows(Table *table, Reading *reading, ChorusError *error) {
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
        /* Whatever a table says about a simulation is checked against it. */
        const bool is_checked = reading->simulated && table_has(table, quantity_name(quantity));
        if (!is_checked && !is_useful(table, quantity)) {
            continue;
        }
        reading->columns[quantity] = table_numbers(table, quantity_name(quantity), error);
        if (!reading->columns[quantity]) {
            return NULL;
        }
    }
    Cosmology *own = reading->cosmology ? NULL : cosmology_named(NULL, error);
    reading->cosmology = own ? own : reading->cosmology;
    Parameters *parameters = g_new(Parameters, table_row_count(table) + 1);
    for (int row = 0; parameters && row < table_row_count(table); row++) {
        if (!read_row(reading, row, &parameters[row], error)) {
            table_error_at(table, row, error);
            g_clear_pointer(&parameters, g_free);
        }
    }
    cosmology_free(own);
    return parameters;
}

Parameters *table_parameters(Table *table, Part last_needed, double reference_frequency_hz,
                             const Cosmology *cosmology, ChorusError *error) {
    return read_rows(table, &(Reading){{0}, &last_needed, reference_frequency_hz, cosmology, NULL},
                     error);
}

Parameters *table_parameters_for(Table *table, Part last_needed, const ModelSettings *model,
                                 const Cosmology *cosmology, ChorusError *error) {
    Reading reading = {{0},
                       &last_needed,
                       model->reference_frequency_hz,
                       cosmology,
                       model->simulation ? model : NULL};
    return read_rows(table, &reading, error);
}

Parameters *table_known_parameters(Table *table, double reference_frequency_hz,
                                   const Cosmology *cosmology, ChorusError *error) {
    return read_rows(table, &(Reading){{0}, NULL, reference_frequency_hz, cosmology, NULL}, error);
}
