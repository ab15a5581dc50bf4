#include "accuracy/fit_set.h"

#include <glib.h>
#include <jansson.h>
#include <math.h>
#include <string.h>

#include "accuracy/published_fits.h"
#include "base/names.h"

enum { FORMAT_VERSION = 1 };

const char *fit_form_name(FitForm form) {
    return form == FIT_PADE ? "pade" : "polynomial";
}

static FitVariable variable_named(const char *name) {
    FitVariable variable = 0;
    while (variable < FIT_VARIABLE_COUNT && strcmp(fit_variable_name(variable), name) != 0) {
        variable++;
    }
    return variable;
}

static bool read_domain(json_t *object, Domain *domain, ChorusError *error) {
    *domain = domain_unbounded();
    const char *name = NULL;
    json_t *range = NULL;
    json_object_foreach(object, name, range) {
        const FitVariable v = variable_named(name);
        if (v == FIT_VARIABLE_COUNT) {
            return bad_input(error, "domain: unknown variable %s", name);
        }
        if (json_unpack(range, "[FF!]", &domain->minimum[v], &domain->maximum[v]) != 0 ||
            domain->minimum[v] > domain->maximum[v]) {
            return bad_input(error, "domain: %s must be [minimum, maximum]", name);
        }
    }
    return true;
}

static bool read_coefficients(const json_t *array, Fit *fit, ChorusError *error) {
    for (int i = 0; i < 3; i++) {
        if (fit->orders[i] < 0 || fit->orders[i] > MAX_FIT_ORDER) {
            return bad_input(error, "orders must lie between 0 and %d", MAX_FIT_ORDER);
        }
    }
    const size_t count = fit_coefficient_count(fit);
    if (json_array_size(array) != count) {
        return bad_input(error, "these orders need %zu coefficients, and there are %zu", count,
                         json_array_size(array));
    }
    fit->coefficients = g_new0(double, count);
    for (size_t i = 0; i < count; i++) {
        if (!json_is_number(json_array_get(array, i))) {
            return bad_input(error, "coefficient %zu is not a number", i + 1);
        }
        fit->coefficients[i] = json_number_value(json_array_get(array, i));
    }
    const size_t stride = (size_t)PADE_TERMS * (fit->orders[2] + 1);
    for (size_t i = 2; fit->form == FIT_PADE && i < count; i += stride) {
        if (fit->coefficients[i] == 0) {
            return bad_input(error, "coefficient %zu leads a denominator, and is zero", i + 1);
        }
    }
    return true;
}

static bool read_fit(json_t *object, Fit *fit, ChorusError *error) {
    const char *form = NULL;
    const char *parallel = fit_variable_name(FIT_CHI_PAR);
    json_t *coefficients = NULL;
    json_error_t cause;
    if (json_unpack_ex(object, &cause, 0, "{s:s, s?s, s:[iii!], s:o !}", "form", &form, "parallel",
                       &parallel, "orders", &fit->orders[0], &fit->orders[1], &fit->orders[2],
                       "coefficients", &coefficients) != 0) {
        return bad_input(error, "%s", cause.text);
    }
    fit->form = strcmp(form, fit_form_name(FIT_PADE)) == 0 ? FIT_PADE : FIT_POLYNOMIAL;
    if (strcmp(form, fit_form_name(fit->form)) != 0) {
        return bad_input(error, "form must be pade or polynomial, not %s", form);
    }
    fit->parallel = variable_named(parallel);
    if (fit->parallel != FIT_CHI_PAR && fit->parallel != FIT_CHI_EFF) {
        return bad_input(error, "parallel must be chi_par or chi_eff, not %s", parallel);
    }
    return read_coefficients(coefficients, fit, error);
}

static bool read_fits(json_t *models, FitSet *set, ChorusError *error) {
    if (json_object_size(models) == 0 || json_object_size(models) > MAX_FITS) {
        return bad_input(error, "models must hold between 1 and %d fits", MAX_FITS);
    }
    const char *model = NULL;
    json_t *object = NULL;
    json_object_foreach(models, model, object) {
        Fit *fit = &set->fits[set->count++];
        g_strlcpy(fit->model, model, sizeof fit->model);
        if (!read_fit(object, fit, error)) {
            return error_within(error, "the fit of %s", model);
        }
    }
    return true;
}

static bool read_set(json_t *root, FitSet *set, ChorusError *error) {
    if (g_strcmp0(json_string_value(json_object_get(root, "format")), FIT_FILE_FORMAT) != 0) {
        return bad_input(error, "not a file from `chorus fit`: its format is not %s",
                         FIT_FILE_FORMAT);
    }
    const double version = json_number_value(json_object_get(root, "version"));
    if (version != FORMAT_VERSION) {
        return bad_input(error, "its format has version %g, and this chorus reads version %d",
                         version, FORMAT_VERSION);
    }
    const char *origin = NULL;
    const char *reference = NULL;
    const char *noise_curve = NULL;
    json_t *domain = NULL;
    json_t *models = NULL;
    json_error_t cause;
    if (json_unpack_ex(root, &cause, 0, "{s:s, s:s, s:s, s:o, s:o}", "origin", &origin, "reference",
                       &reference, "noise_curve", &noise_curve, "domain", &domain, "models",
                       &models) != 0) {
        return bad_input(error, "%s", cause.text);
    }
    if (!json_is_object(domain)) {
        return bad_input(error, "domain must be an object");
    }
    set->origin = g_strdup(origin);
    set->reference = g_strdup(reference);
    set->noise_curve = g_strdup(noise_curve);
    return read_domain(domain, &set->domain, error) && read_fits(models, set, error);
}

FitSet *fit_set_from_json(const char *text, ChorusError *error) {
    json_error_t cause;
    json_t *root = json_loads(text, JSON_REJECT_DUPLICATES, &cause);
    if (!root) {
        bad_input(error, "line %d: not a file from `chorus fit`: %s", cause.line, cause.text);
        return NULL;
    }
    FitSet *set = g_new0(FitSet, 1);
    if (!read_set(root, set, error)) {
        g_clear_pointer(&set, fit_set_free);
    }
    json_decref(root);
    return set;
}

FitSet *fit_set_published(ChorusError *error) {
    return fit_set_from_json(PUBLISHED_FITS, error);
}

static json_t *fit_to_json(const Fit *fit) {
    json_t *coefficients = json_array();
    for (int i = 0; i < fit_coefficient_count(fit); i++) {
        json_array_append_new(coefficients, json_real(fit->coefficients[i]));
    }
    return json_pack("{s:s, s:s*, s:[iii], s:o}", "form", fit_form_name(fit->form), "parallel",
                     fit->form == FIT_PADE ? fit_variable_name(fit->parallel) : NULL, "orders",
                     fit->orders[0], fit->orders[1], fit->orders[2], "coefficients", coefficients);
}

char *fit_set_to_json(const FitSet *set) {
    json_t *domain = json_object();
    for (FitVariable v = 0; v < FIT_VARIABLE_COUNT; v++) {
        if (isfinite(set->domain.minimum[v])) {
            json_object_set_new(domain, fit_variable_name(v),
                                json_pack("[ff]", set->domain.minimum[v], set->domain.maximum[v]));
        }
    }
    json_t *models = json_object();
    for (int i = 0; i < set->count; i++) {
        json_object_set_new(models, set->fits[i].model, fit_to_json(&set->fits[i]));
    }
    json_t *root =
        json_pack("{s:s, s:i, s:s, s:s, s:s, s:o, s:o}", "format", FIT_FILE_FORMAT, "version",
                  FORMAT_VERSION, "origin", set->origin, "reference", set->reference, "noise_curve",
                  set->noise_curve, "domain", domain, "models", models);
    char *text = json_dumps(root, JSON_INDENT(1));
    json_decref(root);
    return text;
}

void fit_set_free(FitSet *set) {
    if (set) {
        for (int i = 0; i < set->count; i++) {
            g_free(set->fits[i].coefficients);
        }
        g_free(set->origin);
        g_free(set->reference);
        g_free(set->noise_curve);
        g_free(set);
    }
}

const Fit *fit_set_find(const FitSet *set, const char *model, ChorusError *error) {
    g_autoptr(GString) fitted = g_string_new(NULL);
    for (int i = 0; i < set->count; i++) {
        if (g_ascii_strcasecmp(set->fits[i].model, model) == 0) {
            return &set->fits[i];
        }
        list_name(fitted, set->fits[i].model);
    }
    bad_input(
        error,
        "no fit gives the accuracy of %s; there are fits for %s. Choose among those, set "
        "model-prior = uniform, or train your own with `chorus fit` and set model-prior = FILE",
        model, fitted->str);
    return NULL;
}
