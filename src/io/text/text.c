#include "io/text/text.h"

#include <errno.h>
#include <glib.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>
#include <zlib.h>

#include "base/names.h"

static const char BYTE_ORDER_MARK[] = "\xEF\xBB\xBF";

enum { BLOCK_BYTES = 1 << 16 };

struct TextFile {
    gzFile stream;
    char block[BLOCK_BYTES + 1];
    const char *at, *end; /* what is left of the block; a NUL follows it */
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

/* Whether any byte is left, after reading another block if need be. */
static bool has_more(TextFile *file) {
    if (file->at == file->end) {
        const int count = gzread(file->stream, file->block, BLOCK_BYTES);
        file->block[MAX(count, 0)] = '\0';
        file->at = file->block;
        file->end = file->block + MAX(count, 0);
        if (file->bytes == 0 && g_str_has_prefix(file->at, BYTE_ORDER_MARK)) {
            file->at += strlen(BYTE_ORDER_MARK);
        }
        file->bytes += MAX(count, 0);
    }
    return file->at < file->end;
}

/* Adds the next line to the text, without its ending. `found` says whether there was one. */
static bool append_line(TextFile *file, GString *text, bool *found, ChorusError *error) {
    if (file->after_return && has_more(file) && *file->at == '\n') {
        file->at++;
    }
    *found = has_more(file);
    while (has_more(file)) {
        if (file->bytes > (size_t)file->limit_mib << 20U) {
            return bad_input(error, "larger than the limit of %d MiB", file->limit_mib);
        }
        const size_t length = strcspn(file->at, "\r\n");
        g_string_append_len(text, file->at, (gssize)length);
        file->at += length;
        if (file->at < file->end) {
            file->after_return = *file->at == '\r';
            return *file->at++ != '\0' || bad_input(error, "this is not UTF-8 text");
        }
    }
    return ended_well(file->stream, error);
}

bool text_read_line(TextFile *file, char **line, ChorusError *error) {
    bool found = false;
    const bool done = append_line(file, g_string_truncate(file->line, 0), &found, error);
    *line = found ? file->line->str : NULL;
    return done;
}

char *text_read(const char *path, int limit_mib, ChorusError *error) {
    g_autoptr(TextFile) file = text_open(path, limit_mib, error);
    g_autoptr(GString) text = g_string_new(NULL);
    bool found = false;
    while (file && append_line(file, text, &found, error)) {
        if (!found) {
            return g_string_free(g_steal_pointer(&text), FALSE);
        }
        g_string_append_c(text, '\n');
    }
    error_within(error, "%s", text_name(path));
    return NULL;
}

bool folder_write_text(const char *folder, const char *name, const char *text, ChorusError *error) {
    g_autofree char *path = g_build_filename(folder, name, NULL);
    g_autoptr(GError) cause = NULL;
    return g_file_set_contents(path, text, -1, &cause) || failure(error, "%s", cause->message);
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
