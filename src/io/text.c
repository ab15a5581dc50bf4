#include "io/text.h"

#include <errno.h>
#include <glib.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

const char *text_name(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

static bool read_all(gzFile file, int limit_mib, GString *text, ChorusError *error) {
    char block[1U << 16U];
    int count = 0;
    while ((count = gzread(file, block, sizeof block)) > 0) {
        if (memchr(block, 0, count)) {
            return bad_input(error, "this is not UTF-8 text");
        }
        if (text->len + count > (size_t)limit_mib << 20U) {
            return bad_input(error, "larger than the limit of %d MiB", limit_mib);
        }
        g_string_append_len(text, block, count);
    }
    int status = Z_OK;
    gzerror(file, &status);
    return status == Z_OK || bad_input(error, "%s",
                                       status == Z_ERRNO ? g_strerror(errno)
                                                         : "the gzip file is damaged or cut short");
}

static void unify_line_ends(char *text) {
    const char *from = text;
    if (g_str_has_prefix(from, BYTE_ORDER_MARK)) {
        from += strlen(BYTE_ORDER_MARK);
    }
    for (; *from; from++) {
        if (*from != '\r') {
            *text++ = *from;
        } else if (from[1] != '\n') {
            *text++ = '\n';
        }
    }
    *text = '\0';
}

char *text_read(const char *path, int limit_mib, ChorusError *error) {
    gzFile file = strcmp(path, "-") == 0 ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path, "rb");
    if (!file) {
        bad_input(error, "%s: %s", text_name(path), g_strerror(errno));
        return NULL;
    }
    g_autoptr(GString) text = g_string_new(NULL);
    const bool done = read_all(file, limit_mib, text, error);
    gzclose(file);
    if (!done) {
        error_within(error, "%s", text_name(path));
        return NULL;
    }
    unify_line_ends(text->str);
    return g_string_free(g_steal_pointer(&text), FALSE);
}

char *text_next_line(char **cursor) {
    return *cursor && **cursor ? strsep(cursor, "\n") : NULL;
}

bool text_to_number(const char *word, double *number) {
    char *end = NULL;
    *number = g_ascii_strtod(word, &end);
    return end != word && *end == '\0';
}

Decimal decimal(double number) {
    static const char *const FORMATS[] = {"%.15g", "%.16g", "%.17g"};
    Decimal result = {0};
    for (size_t i = 0; i < G_N_ELEMENTS(FORMATS); i++) {
        g_ascii_formatd(result.digits, sizeof result.digits, FORMATS[i], number);
        if (g_ascii_strtod(result.digits, NULL) == number) {
            break;
        }
    }
    return result;
}
