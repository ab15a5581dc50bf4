#include "base/error.h"

#include <glib.h>
#include <stdarg.h>

static void fill(ChorusError *error, ChorusStatus status, const char *format, va_list arguments) {
    error->status = status;
    g_vsnprintf(error->message, sizeof error->message, format, arguments);
}

bool bad_input(ChorusError *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fill(error, CHORUS_BAD_INPUT, format, arguments);
    va_end(arguments);
    return false;
}

bool failure(ChorusError *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fill(error, CHORUS_FAILED, format, arguments);
    va_end(arguments);
    return false;
}

bool not_converged(ChorusError *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fill(error, CHORUS_NOT_CONVERGED, format, arguments);
    va_end(arguments);
    return false;
}

bool error_within(ChorusError *error, const char *format, ...) {
    const ChorusError cause = *error;
    va_list arguments;
    va_start(arguments, format);
    fill(error, cause.status, format, arguments);
    va_end(arguments);
    g_strlcat(error->message, ": ", sizeof error->message);
    g_strlcat(error->message, cause.message, sizeof error->message);
    return false;
}
