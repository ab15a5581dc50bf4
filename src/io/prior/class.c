#include "io/prior/class.h"

#include <math.h>
#include <string.h>

#define CORE "bilby.core.prior.analytical"
#define GW GW_PRIOR_MODULE
#define RANGE "minimum", "maximum"
#define COMMON "name", "latex_label", "unit", "boundary"
#define NO_DEFAULTS NAN, NAN, NAN

/* A shape is written as the first class that can express it. */
static const PriorClass CLASSES[] = {
    {"DeltaFunction", CORE, LAW_FIXED, NO_DEFAULTS, {"peak", "name", "latex_label", "unit"}},
    {"Uniform", CORE, LAW_UNIFORM, NO_DEFAULTS, {RANGE, COMMON}},
    {"LogUniform", CORE, LAW_POWER, -1, NAN, NAN, {RANGE, COMMON}},
    {"UniformInComponentsChirpMass", GW, LAW_POWER, 1, NAN, NAN, {RANGE, COMMON}},
    {"PowerLaw", CORE, LAW_POWER, NO_DEFAULTS, {"alpha", RANGE, COMMON}},
    {"Sine", CORE, LAW_SINE, NAN, 0, M_PI, {RANGE, COMMON}},
    {"Cosine", CORE, LAW_COSINE, NAN, -M_PI_2, M_PI_2, {RANGE, COMMON}},
    {"Gaussian", CORE, LAW_GAUSSIAN, NAN, -INFINITY, INFINITY, {"mu", "sigma", COMMON}},
    {"Normal", CORE, LAW_GAUSSIAN, NAN, -INFINITY, INFINITY, {"mu", "sigma", COMMON}},
    {"TruncatedGaussian", CORE, LAW_GAUSSIAN, NO_DEFAULTS, {"mu", "sigma", RANGE, COMMON}},
    {"TruncatedNormal", CORE, LAW_GAUSSIAN, NO_DEFAULTS, {"mu", "sigma", RANGE, COMMON}},
    {"UniformInComponentsMassRatio",
     GW,
     LAW_COMPONENT_MASS_RATIO,
     NO_DEFAULTS,
     {RANGE, COMMON, "equal_mass"}},
    {"UniformComovingVolume", GW, LAW_COMOVING_VOLUME, NO_DEFAULTS, {RANGE, "cosmology", COMMON}},
    {"UniformSourceFrame", GW, LAW_SOURCE_FRAME, NO_DEFAULTS, {RANGE, "cosmology", COMMON}},
    {"AlignedSpin",
     GW,
     LAW_ALIGNED_SPIN,
     NAN,
     -1,
     1,
     {"a_prior", "z_prior", COMMON, RANGE, "num_interp"}},
};

const PriorClass CONSTRAINT_CLASS = {"Constraint",
                                     "bilby.core.prior.base",
                                     LAW_UNIFORM,
                                     NO_DEFAULTS,
                                     {RANGE, "name", "latex_label", "unit"}};

bool is_call_to(const Literal *call, const char *class_name) {
    return call->kind == LITERAL_CALL && same_name(without_module(call->text), class_name);
}

static const PriorClass *class_of_call(const Literal *call) {
    for (size_t i = 0; i < G_N_ELEMENTS(CLASSES); i++) {
        if (is_call_to(call, CLASSES[i].name)) {
            return &CLASSES[i];
        }
    }
    return NULL;
}

int argument_position(const PriorClass *class, const char *name) {
    for (size_t i = 0; i < G_N_ELEMENTS(class->arguments) && class->arguments[i]; i++) {
        if (same_name(class->arguments[i], name)) {
            return (int)i;
        }
    }
    return -1;
}

/* Given by keyword or by position. NULL when it is absent or None. */
static const Literal *argument(const PriorClass *class, const Literal *call, const char *name) {
    const int position = argument_position(class, name);
    const Literal *value = literal_find(call, name);
    if (!value && position >= 0 && position < call->count && !call->items[position].key) {
        value = &call->items[position];
    }
    return value && value->kind != LITERAL_NONE ? value : NULL;
}

static bool check_arguments(const PriorClass *class, const Literal *call, ChorusError *error) {
    for (int i = 0; i < call->count; i++) {
        const char *key = call->items[i].key;
        if (!key && (i >= (int)G_N_ELEMENTS(class->arguments) || !class->arguments[i])) {
            return bad_input(error, "too many arguments for %s", class->name);
        }
        const int position = key ? argument_position(class, key) : i;
        if (position < 0) {
            return bad_input(error, "%s has no argument %s", class->name, key);
        }
        if (position < i && !call->items[position].key) {
            return bad_input(error, "%s is given %s twice", class->name, key);
        }
    }
    return true;
}

/* Leaves `number` as it is where the class has no such argument, or has a default for it. */
static bool read_number(const PriorClass *class, const Literal *call, const char *name,
                        double *number, ChorusError *error) {
    const Literal *value = argument(class, call, name);
    if (value && value->kind != LITERAL_NUMBER) {
        return bad_input(error, "%s must be a number, not `%s`", name, value->source);
    }
    if (value && !isnan(value->number)) {
        *number = fabs(value->number) < JSON_INFINITY ? value->number : value->number * INFINITY;
    }
    return argument_position(class, name) < 0 || !isnan(*number) ||
           bad_input(error, "%s needs a number for %s", class->name, name);
}

static bool read_shape(const PriorClass *class, const Literal *call, Shape *shape,
                       ChorusError *error) {
    const Literal *boundary = argument(class, call, "boundary");
    *shape = (Shape){.law = class->law,
                     .minimum = class->minimum,
                     .maximum = class->maximum,
                     .alpha = class->alpha,
                     .mu = NAN,
                     .sigma = NAN,
                     .periodic = boundary && same_name(boundary->text, "periodic")};
    return check_arguments(class, call, error) &&
           read_number(class, call, "peak", &shape->minimum, error) &&
           read_number(class, call, "peak", &shape->maximum, error) &&
           read_number(class, call, "minimum", &shape->minimum, error) &&
           read_number(class, call, "maximum", &shape->maximum, error) &&
           read_number(class, call, "alpha", &shape->alpha, error) &&
           read_number(class, call, "mu", &shape->mu, error) &&
           read_number(class, call, "sigma", &shape->sigma, error);
}

bool constraint_from_literal(const Literal *call, Constraint *constraint, ChorusError *error) {
    Shape shape;
    const bool done = read_shape(&CONSTRAINT_CLASS, call, &shape, error);
    constraint->minimum = shape.minimum;
    constraint->maximum = shape.maximum;
    return done;
}

/* One of the two priors inside an AlignedSpin. It is uniform up to 1 unless given. */
static Distribution *spin_factor(const PriorClass *outer, const Literal *call, const char *name,
                                 double lowest, ChorusError *error) {
    const Literal *given = argument(outer, call, name);
    const PriorClass *class = given ? class_of_call(given) : NULL;
    Shape shape = {.law = LAW_UNIFORM, .minimum = lowest, .maximum = 1};
    if (given && (!class || class->law == LAW_FIXED || class->law > LAW_GAUSSIAN)) {
        bad_input(error, "%s must be a prior such as Uniform, not `%s`", name, given->source);
        return NULL;
    }
    Distribution *factor = !given || read_shape(class, given, &shape, error)
                               ? distribution_create(&shape, error)
                               : NULL;
    if (!factor || !distribution_confine(factor, lowest, 1, error)) {
        distribution_free(factor);
        error_within(error, "%s", name);
        return NULL;
    }
    return factor;
}

static bool read_aligned_spin(const PriorClass *class, const Literal *call, Shape *shape,
                              ChorusError *error) {
    shape->magnitude = spin_factor(class, call, "a_prior", 0, error);
    shape->cos_tilt = shape->magnitude ? spin_factor(class, call, "z_prior", -1, error) : NULL;
    if (!shape->cos_tilt) {
        distribution_free(shape->magnitude);
        return false;
    }
    const double least = distribution_minimum(shape->magnitude);
    const double most = distribution_maximum(shape->magnitude);
    const double down = distribution_minimum(shape->cos_tilt);
    const double up = distribution_maximum(shape->cos_tilt);
    shape->minimum = fmax(shape->minimum, fmin(least * down, most * down));
    shape->maximum = fmin(shape->maximum, fmax(least * up, most * up));
    return true;
}

static void refuse_class(const Literal *literal, ChorusError *error) {
    g_autoptr(GString) known = g_string_new(CONSTRAINT_CLASS.name);
    for (size_t i = 0; i < G_N_ELEMENTS(CLASSES); i++) {
        list_name(known, CLASSES[i].name);
    }
    bad_input(error, "`%.200s` is neither a number nor a call to a supported prior: %s",
              literal->text, known->str);
}

Distribution *distribution_from_literal(const Literal *literal, const Cosmology *cosmology,
                                        ChorusError *error) {
    Shape shape = {.law = LAW_FIXED, .minimum = literal->number, .maximum = literal->number};
    if (literal->kind == LITERAL_NUMBER) {
        return distribution_create(&shape, error);
    }
    const PriorClass *class = class_of_call(literal);
    if (!class) {
        refuse_class(literal, error);
        return NULL;
    }
    if (!read_shape(class, literal, &shape, error) ||
        (shape.law == LAW_ALIGNED_SPIN && !read_aligned_spin(class, literal, &shape, error))) {
        return NULL;
    }
    shape.cosmology = argument_position(class, "cosmology") >= 0 ? cosmology : NULL;
    return distribution_create(&shape, error);
}

/* The first numbers of a value, which astropy prints with units: `<Quantity [0. 0. 0.06] eV>`. */
static int leading_numbers(const Literal *value, double *numbers, int most) {
    int count = 0;
    for (const char *at = value ? value->source : ""; count < most && *at;) {
        char *end = NULL;
        const double number = strchr("-.0123456789", *at) ? g_ascii_strtod(at, &end) : 0;
        if (end && end > at) {
            numbers[count++] = number;
            at = end;
        } else {
            at++;
        }
    }
    return count;
}

static bool read_spelled_universe(const Literal *spelled, Universe *universe, ChorusError *error) {
    const bool has_dark_energy = literal_find(spelled, "Ode0");
    if ((spelled->kind != LITERAL_DICT && !is_call_to(spelled, "FlatLambdaCDM") &&
         !(is_call_to(spelled, "LambdaCDM") && has_dark_energy)) ||
        literal_find(spelled, "w0")) {
        return bad_input(error,
                         "a cosmology must be a name, FlatLambdaCDM(H0=, Om0=) or "
                         "LambdaCDM(H0=, Om0=, Ode0=), not `%s`",
                         spelled->source);
    }
    *universe = (Universe){.dark_energy = NAN, .neutrino_count = 3.04};
    leading_numbers(literal_find(spelled, "Ode0"), &universe->dark_energy, 1);
    leading_numbers(literal_find(spelled, "Tcmb0"), &universe->cmb_kelvin, 1);
    leading_numbers(literal_find(spelled, "Neff"), &universe->neutrino_count, 1);
    double *masses = universe->neutrino_mass_ev;
    if (leading_numbers(literal_find(spelled, "m_nu"), masses, NEUTRINO_SPECIES) == 1) {
        masses[1] = masses[2] = masses[0];
    }
    return (leading_numbers(literal_find(spelled, "H0"), &universe->hubble_km_s_mpc, 1) &&
            leading_numbers(literal_find(spelled, "Om0"), &universe->matter, 1)) ||
           bad_input(error, "the cosmology needs H0= and Om0=");
}

bool universe_from_literal(const Literal *literal, Universe *universe, ChorusError *error) {
    const PriorClass *class = class_of_call(literal);
    const Literal *given = class ? argument(class, literal, "cosmology") : NULL;
    if (!given) {
        return true;
    }
    if (given->kind != LITERAL_TEXT) {
        return read_spelled_universe(given, universe, error);
    }

    return universe_named(without_module(given->text), universe, error);
}

const PriorClass *class_of_shape(const Shape *shape, Quantity quantity) {
    const PriorClass *class = CLASSES;
    while (class->law != shape->law || (!isnan(class->alpha) && class->alpha != shape->alpha) ||
           (class->alpha == 1 && quantity != CHIRP_MASS) ||
           (isinf(class->maximum) && !(isinf(shape->minimum) && isinf(shape->maximum)))) {
        class++;
    }
    return class;
}
