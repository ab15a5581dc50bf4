#include "io/accuracy/fit_file.h"

#include <glib.h>

#include "base/names.h"
#include "io/text/text.h"

FitSet *fit_file_read(const char *path, ChorusError *error) {
    if (same_name(path, "published")) {
        return fit_set_published(error);
    }
    g_autofree char *text = text_read(path, MAX_SETTINGS_MIB, error);
    FitSet *set = text ? fit_set_from_json(text, error) : NULL;
    if (text && !set) {
        error_within(error, "%s", text_name(path));
    }
    return set;
}

bool fit_file_write(const FitSet *set, const char *path, ChorusError *error) {
    g_autofree char *text = fit_set_to_json(set);
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents(path, text, -1, &cause) || failure(error, "%s", cause->message);
}
