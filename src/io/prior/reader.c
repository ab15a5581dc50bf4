#include "io/prior/reader.h"

#include <math.h>
#include <string.h>

#include "io/prior/class.h"
#include "io/prior/frame.h"
#include "io/prior/standard.h"
#include "io/text/text.h"

static Literal *read_file(const char *path, ChorusError *error) {
    g_autofree char *text = g_file_test(path, G_FILE_TEST_IS_REGULAR) ? NULL : named_prior(path);
    text = text ? text : text_read(path, MAX_SETTINGS_MIB, error);
    if (!text) {
        return NULL;
    }
    Literal *entries = literal_parse_entries(text, error);
    if (entries && entries->count == 0) {
        bad_input(error, "it holds no prior");
        g_clear_pointer(&entries, literal_free);
    }
    if (!entries) {
        error_within(error, "%s", path);
    }
    return entries;
}

static Literal *read_entries(const PriorSettings *settings, ChorusError *error) {
    if (!settings->dictionary) {
        return settings->file ? read_file(settings->file, error) : literal_parse_entries("", error);
    }
    g_autoptr(Literal) entries = literal_parse(settings->dictionary, error);
    if (entries && entries->kind != LITERAL_DICT) {
        bad_input(error, "expected {name = prior, ...}");
        return NULL;
    }
    return g_steal_pointer(&entries);
}

/* A dictionary in Python's own syntax quotes each call. */
static Literal *unquoted_value(const Literal *entry, ChorusError *error) {
    return literal_parse(entry->kind == LITERAL_TEXT ? entry->text : entry->source, error);
}

static bool error_in_entry(const PriorSettings *settings, const Literal *entry,
                           ChorusError *error) {
    return settings->dictionary || !settings->file
               ? error_within(error, "%s", entry->key)
               : error_within(error, "%s: line %d: %s", settings->file, entry->line, entry->key);
}

static Cosmology *read_cosmology(const PriorSettings *settings, const Literal *entries,
                                 ChorusError *error) {
    Universe universe = {0};
    if (!universe_named(settings->cosmology, &universe, error)) {
        return NULL;
    }
    const Literal *entry = literal_find(entries, quantity_name(LUMINOSITY_DISTANCE));
    g_autoptr(Literal) value = entry ? unquoted_value(entry, error) : NULL;
    if (entry && (!value || !universe_from_literal(value, &universe, error))) {
        error_in_entry(settings, entry, error);
        return NULL;
    }
    return cosmology_create(&universe, error);
}

static bool add_entry(Prior *prior, const Literal *entry, bool is_default, ChorusError *error) {
    g_autoptr(Literal) value = unquoted_value(entry, error);
    if (!value) {
        return false;
    }
    if (sky_angle_replaced_by(entry->key) != QUANTITY_COUNT) {
        return check_isotropic(value, sky_angle_replaced_by(entry->key), error);
    }
    const bool is_time = is_time_key(entry->key, &(TimeReference){0});
    Constraint constraint = {.quantity = is_time ? GEOCENT_TIME : quantity_named(entry->key)};
    if (constraint.quantity == QUANTITY_COUNT) {
        return bad_input(error, "this parameter is unknown or not supported; the nearest is %s",
                         nearest_quantity_name(entry->key));
    }
    if (is_call_to(value, CONSTRAINT_CLASS.name)) {
        return constraint_from_literal(value, &constraint, error) &&
               prior_constrain(prior, constraint, error);
    }
    Distribution *distribution = distribution_from_literal(value, prior_cosmology(prior), error);
    return distribution && prior_add(prior, constraint.quantity, distribution, is_default, error);
}

/* Samples that are drawn already have the reference that their prior names. */
static bool set_time_reference(Prior *prior, const PriorSettings *settings, const Literal *entries,
                               ChorusError *error) {
    TimeReference reference;
    if (!time_reference_named(settings->time_reference, &reference, error)) {
        return error_within(error, "time-reference");
    }
    for (int i = 0; i < entries->count; i++) {
        const Literal *entry = &entries->items[i];
        TimeReference named;
        if (!is_time_key(entry->key, &named) || strcmp(named.name, "geocent") == 0) {
            continue;
        }
        if (!settings->is_stored && strcmp(named.name, reference.name) != 0) {
            bad_input(error, "this prior needs time-reference = %s, not %s", named.name,
                      reference.name);
            return error_in_entry(settings, entry, error);
        }
        reference = named;
    }
    prior_set_time_reference(prior, &reference);
    return true;
}

/* As in bilby_pipe, a prior on geocent_time does nothing beside another time reference. */
static bool is_overruled(const Prior *prior, const PriorSettings *settings, const Literal *entry) {
    TimeReference named;
    const bool overruled = is_time_key(entry->key, &named) &&
                           strcmp(named.name, prior_time_reference(prior)->name) != 0;
    if (overruled && settings->ignores_geocent_time) {
        *settings->ignores_geocent_time = true;
    }
    return overruled;
}

static bool add_entries(Prior *prior, const PriorSettings *settings, const Literal *entries,
                        ChorusError *error) {
    bool has_detector_angles = false;
    for (int i = 0; i < entries->count; i++) {
        const Literal *entry = &entries->items[i];
        if (literal_find(entries, entry->key) == entry && !is_overruled(prior, settings, entry) &&
            !add_entry(prior, entry, false, error)) {
            return error_in_entry(settings, entry, error);
        }
        has_detector_angles |= sky_angle_replaced_by(entry->key) != QUANTITY_COUNT;
    }
    return !has_detector_angles || make_sky_isotropic(prior, error);
}

static bool has(const Prior *prior, Quantity quantity) {
    return prior_distribution(prior, quantity);
}

/* Whether the user's own entries already stand for the default one on this quantity. */
static bool is_settled(const Prior *prior, Quantity quantity) {
    if (has(prior, quantity) || prior_constraint(prior, quantity)) {
        return true;
    }
    switch (quantity) {
    case CHIRP_MASS:
    case MASS_RATIO:
        return has(prior, MASS_1) || has(prior, MASS_2) || has(prior, TOTAL_MASS) ||
               has(prior, SYMMETRIC_MASS_RATIO);
    case MASS_1:
    case MASS_2: /* the default constraints go with the default chirp mass */
        return !prior_is_default(prior, CHIRP_MASS);
    case A_1:
    case TILT_1:
        return has(prior, CHI_1) || (quantity == TILT_1 && has(prior, COS_TILT_1));
    case A_2:
    case TILT_2:
        return has(prior, CHI_2) || (quantity == TILT_2 && has(prior, COS_TILT_2));
    default:
        return quantity == THETA_JN && has(prior, COS_THETA_JN);
    }
}

static bool add_defaults(Prior *prior, const char *default_prior, ChorusError *error) {
    const char *name = default_prior ? without_module(default_prior) : "BBHPriorDict";
    if (same_name(name, "PriorDict") || same_name(name, "CBCPriorDict")) {
        return true;
    }
    if (!same_name(name, "BBHPriorDict")) {
        return bad_input(error, "default-prior %s is not supported; use BBHPriorDict or PriorDict",
                         default_prior);
    }
    g_autoptr(Literal) entries = literal_parse_entries(DEFAULT_PRIOR, error);
    for (int i = 0; i < entries->count; i++) {
        const Literal *entry = &entries->items[i];
        if (!is_settled(prior, quantity_named(entry->key)) &&
            !add_entry(prior, entry, true, error)) {
            return false;
        }
    }
    return true;
}

static bool add_unless_given(Prior *prior, Quantity quantity, Shape shape, bool is_default,
                             ChorusError *error) {
    if (has(prior, quantity)) {
        return true;
    }
    Distribution *distribution = distribution_create(&shape, error);
    return (distribution && prior_add(prior, quantity, distribution, is_default, error)) ||
           error_within(error, "%s", quantity_name(quantity));
}

static double fixed_value(const Prior *prior, Quantity quantity) {
    const Distribution *distribution = prior_distribution(prior, quantity);
    return distribution && distribution_is_fixed(distribution) ? distribution_minimum(distribution)
                                                               : NAN;
}

static bool may_precess(const Prior *prior, Quantity magnitude, Quantity tilt, Quantity aligned) {
    return !has(prior, aligned) &&
           !spin_lies_along_orbit(fixed_value(prior, magnitude), fixed_value(prior, tilt));
}

/* As in bilby, spins that are given but for their azimuths have zero for those. */
static bool add_azimuths(Prior *prior, ChorusError *error) {
    const bool given = (has(prior, CHI_1) || has(prior, TILT_1) || has(prior, COS_TILT_1)) &&
                       (has(prior, CHI_2) || has(prior, TILT_2) || has(prior, COS_TILT_2));
    const bool matters =
        may_precess(prior, A_1, TILT_1, CHI_1) || may_precess(prior, A_2, TILT_2, CHI_2);
    const Shape zero = {.law = LAW_FIXED};
    return !given || (add_unless_given(prior, PHI_12, zero, matters, error) &&
                      add_unless_given(prior, PHI_JL, zero, matters, error));
}

static bool add_time(Prior *prior, const PriorSettings *settings, ChorusError *error) {
    const Shape window = {.law = settings->is_stored ? LAW_FIXED : LAW_UNIFORM,
                          .minimum = settings->trigger_time - settings->delta_t_s / 2,
                          .maximum = settings->trigger_time + settings->delta_t_s / 2};
    return isnan(window.minimum) || add_unless_given(prior, GEOCENT_TIME, window, false, error) ||
           error_within(error, "deltaT");
}

Prior *prior_read(const PriorSettings *settings, ChorusError *error) {
    g_autoptr(Literal) entries = read_entries(settings, error);
    Cosmology *cosmology = entries ? read_cosmology(settings, entries, error) : NULL;
    if (!cosmology) {
        return NULL;
    }
    Prior *prior = prior_create(cosmology);
    if (set_time_reference(prior, settings, entries, error) &&
        add_entries(prior, settings, entries, error) && add_azimuths(prior, error) &&
        add_time(prior, settings, error) && add_defaults(prior, settings->default_prior, error) &&
        prior_finish(prior, error)) {
        return prior;
    }
    prior_free(prior);
    return NULL;
}
