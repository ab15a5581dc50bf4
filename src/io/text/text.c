#include "io/text/text.h"

#include <errno.h>
#include <glib.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "base/names.h"

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

struct TextFile {
    gzFile stream;
    GString *line;
    size_t bytes;
    int limit_mib;
    bool after_return;
};

const char *text_name(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

TextFile *text_open(const char *path, int limit_mib, ChorusError *error) {
    gzFile stream = strcmp(path, "-") == 0 ? gzdopen(dup(STDIN_FILENO), "rb") : gzopen(path, "rb");
    if (!stream) {
        bad_input(error, "%s", g_strerror(errno));
        return NULL;
    }
    TextFile *file = g_new(TextFile, 1);
    *file = (TextFile){.stream = stream, .line = g_string_new(NULL), .limit_mib = limit_mib};
    return file;
}

void text_close(TextFile *file) {
    if (file) {
        gzclose(file->stream);
        g_string_free(file->line, TRUE);
        g_free(file);
    }
}

static bool ended_well(gzFile stream, ChorusError *error) {
    int status = Z_OK;
    gzerror(stream, &status);
    return status == Z_OK || bad_input(error, "%s",
                                       status == Z_ERRNO ? g_strerror(errno)
                                                         : "the gzip file is damaged or cut short");
}

bool text_read_line(TextFile *file, char **line, ChorusError *error) {
    const bool is_first = file->bytes == 0;
    g_string_truncate(file->line, 0);
    int letter = gzgetc(file->stream);
    if (letter == '\n' && file->after_return) {
        letter = gzgetc(file->stream);
    }
    for (; letter != EOF; letter = gzgetc(file->stream)) {
        if (letter == '\0') {
            return bad_input(error, "this is not UTF-8 text");
        }
        if (++file->bytes > (size_t)file->limit_mib << 20U) {
            return bad_input(error, "larger than the limit of %d MiB", file->limit_mib);
        }
        if (letter == '\n' || letter == '\r') {
            break;
        }
        g_string_append_c(file->line, (char)letter);
    }
    file->after_return = letter == '\r';
    *line = letter == EOF && file->line->len == 0 ? NULL : file->line->str;
    if (*line && is_first && g_str_has_prefix(*line, BYTE_ORDER_MARK)) {
        *line += strlen(BYTE_ORDER_MARK);
    }
    return letter != EOF || ended_well(file->stream, error);
}

char *text_read(const char *path, int limit_mib, ChorusError *error) {
    g_autoptr(TextFile) file = text_open(path, limit_mib, error);
    g_autoptr(GString) text = g_string_new(NULL);
    char *line = NULL;
    while (file && text_read_line(file, &line, error)) {
        if (!line) {
            return g_string_free(g_steal_pointer(&text), FALSE);
        }
        g_string_append(text, line);
        g_string_append_c(text, '\n');
    }
    error_within(error, "%s", text_name(path));
    return NULL;
}

bool folder_write_text(const char *folder, const char *name, const char *text, ChorusError *error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents_full(path, text, -1, G_FILE_SET_CONTENTS_CONSISTENT, 0666, &cause) ||
           failure(error, "%s", cause->message);
}

char *text_next_line(char **cursor) {
    return *cursor && **cursor ? strsep(cursor, "\n") : NULL;
}

GStrv text_words(const char *list) {
    g_auto(GStrv) parts = g_strsplit_set(list, "[](),'\" \t\n", -1);
    g_autoptr(GStrvBuilder) words = g_strv_builder_new();
    for (char **part = parts; *part; part++) {
        if (**part && !same_name(*part, "None")) {
            g_strv_builder_add(words, *part);
        }
    }
    return g_strv_builder_end(words);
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
