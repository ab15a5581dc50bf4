#include "io/prior/json.h"

#include <string.h>

#include "io/prior/class.h"
#include "io/prior/frame.h"
#include "io/text/number.h"

static json_t *universe_as_json(const Universe *universe) {
    if (*universe->name) {
        return json_string(universe->name);
    }
    const double *masses = universe->neutrino_mass_ev;
    return json_pack("{sf sf so* sf sf s[fff]}", "H0", universe->hubble_km_s_mpc, "Om0",
                     universe->matter, "Ode0", json_real(universe->dark_energy), "Tcmb0",
                     universe->cmb_kelvin, "Neff", universe->neutrino_count, "m_nu", masses[0],
                     masses[1], masses[2]);
}

static json_t *call_as_json(const PriorClass *class, const Shape *shape, const char *name,
                            const char *label) {
    json_t *arguments = json_object();
    const struct {
        const char *name;
        double value;
    } numbers[] = {{"peak", shape->minimum},    {"alpha", shape->alpha},
                   {"mu", shape->mu},           {"sigma", shape->sigma},
                   {"minimum", shape->minimum}, {"maximum", shape->maximum}};
    for (size_t i = 0; i < G_N_ELEMENTS(numbers); i++) {
        if (argument_position(class, numbers[i].name) >= 0) {
            json_object_set_new(arguments, numbers[i].name,
                                json_real(CLAMP(numbers[i].value, -JSON_INFINITY, JSON_INFINITY)));
        }
    }
    if (shape->cosmology) {
        json_object_set_new(arguments, "cosmology",
                            universe_as_json(cosmology_universe(shape->cosmology)));
    }
    if (shape->periodic) {
        json_object_set_new(arguments, "boundary", json_string("periodic"));
    }
    if (name) {
        json_object_set_new(arguments, "name", json_string(name));
        json_object_set_new(arguments, "latex_label", json_string(label));
    }
    return json_pack("{sb ss ss so}", "__prior__", true, "__module__", class->module, "__name__",
                     class->name, "kwargs", arguments);
}

json_t *named_shape_as_json(const Shape *shape, const char *name, const char *label) {
    return call_as_json(class_of_shape(shape, QUANTITY_COUNT), shape, name, label);
}

static json_t *factor_as_json(const Distribution *factor) {
    return named_shape_as_json(distribution_shape(factor), NULL, NULL);
}

json_t *prior_as_json(const Prior *prior) {
    json_t *priors = json_object();
    g_autofree char *arrival_label = g_strdup_printf("$t_{%s}$", prior_time_reference(prior)->name);
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
        const Distribution *distribution = prior_distribution(prior, quantity);
        const Constraint *constraint = prior_constraint(prior, quantity);
        const char *name = prior_parameter_name(prior, quantity);
        const char *label = strcmp(name, quantity_name(quantity)) == 0
                                ? quantity_info(quantity)->label
                                : arrival_label;
        if (constraint) {
            const Shape bounds = {.minimum = constraint->minimum, .maximum = constraint->maximum};
            json_object_set_new(priors, name,
                                call_as_json(&CONSTRAINT_CLASS, &bounds, name, label));
        } else if (distribution) {
            const Shape *shape = distribution_shape(distribution);
            json_t *call = call_as_json(class_of_shape(shape, quantity), shape, name, label);
            if (shape->law == LAW_ALIGNED_SPIN) {
                json_object_update_new(json_object_get(call, "kwargs"),
                                       json_pack("{so so}", "a_prior",
                                                 factor_as_json(shape->magnitude), "z_prior",
                                                 factor_as_json(shape->cos_tilt)));
            }
            json_object_set_new(priors, name, call);
        }
    }
    json_object_update_new(priors, json_pack("{sb ss ss}", "__prior_dict__", true, "__module__",
                                             GW_PRIOR_MODULE, "__name__", "BBHPriorDict"));
    return priors;
}

/* jansson's limit on nesting bounds the recursion. */
// NOLINTBEGIN(misc-no-recursion)
static void append_value(GString *text, json_t *value);

static void append_entries(GString *text, json_t *object, const char *format) {
    const char *separator = "";
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(object, key, value) {
        if (*key != '_' && strcmp(key, "latex_label") != 0 && strcmp(key, "unit") != 0) {
            g_string_append(text, separator);
            g_string_append_printf(text, format, key);
            append_value(text, value);
            separator = ", ";
        }
    }
}

static void append_value(GString *text, json_t *value) {
    const char *module = json_string_value(json_object_get(value, "__module__"));
    const char *class_name = json_string_value(json_object_get(value, "__name__"));
    if (json_object_get(value, "__prior__") && module && class_name) {
        g_string_append_printf(text, "%s%s(",
                               strcmp(module, GW_PRIOR_MODULE) == 0 ? GW_PRIOR_MODULE "." : "",
                               class_name);
        append_entries(text, json_object_get(value, "kwargs"), "%s=");
        g_string_append_c(text, ')');
    } else if (json_object_get(value, "__astropy_quantity__")) {
        append_value(text, json_object_get(value, "value"));
    } else if (json_is_object(value)) {
        g_string_append_c(text, '{');
        append_entries(text, value, "'%s': ");
        g_string_append_c(text, '}');
    } else if (json_is_array(value)) {
        g_string_append_c(text, '[');
        for (size_t i = 0; i < json_array_size(value); i++) {
            g_string_append(text, i ? ", " : "");
            append_value(text, json_array_get(value, i));
        }
        g_string_append_c(text, ']');
    } else if (json_is_string(value)) {
        g_string_append_printf(text, "'%s'", json_string_value(value));
    } else if (json_is_number(value)) {
        g_string_append(text, decimal(json_number_value(value)).digits);
    } else {
        g_string_append(text, json_is_null(value)   ? "None"
                              : json_is_true(value) ? "True"
                                                    : "False");
    }
}
// NOLINTEND(misc-no-recursion)

/* A detector's time wins over that at the Earth's centre. */
static const char *time_key(json_t *priors) {
    const char *key = NULL;
    json_t *value = NULL;
    json_object_foreach(priors, key, value) {
        if (is_time_key(key, &(TimeReference){0}) && quantity_named(key) != GEOCENT_TIME) {
            return key;
        }
    }
    return quantity_name(GEOCENT_TIME);
}

char *prior_json_as_text(json_t *priors) {
    GString *text = g_string_new("{\n");
    for (Quantity quantity = 0; quantity < QUANTITY_COUNT; quantity++) {
        const char *name = quantity == GEOCENT_TIME ? time_key(priors) : quantity_name(quantity);
        json_t *value = json_object_get(priors, name);
        if (!value) {
            continue;
        }
        g_string_append_printf(text, "  %s = ", name);
        if (json_is_string(value)) { /* a call, as old results and PESummary's files have it */
            g_string_append(text, json_string_value(value));
        } else {
            append_value(text, value);
        }
        g_string_append(text, ",\n");
    }
    g_string_append(text, "  }");
    return g_string_free(text, FALSE);
}

char *prior_as_text(const Prior *prior) {
    json_auto_t *priors = prior_as_json(prior);
    return prior_json_as_text(priors);
}
