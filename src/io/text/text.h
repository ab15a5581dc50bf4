/* Users' text files. */
#pragma once

#include <glib.h>

#include "base/error.h"

/* Limits on a file's size, after decompression. */
enum { MAX_SETTINGS_MIB = 4, MAX_TABLE_MIB = 1024 };

/* A whole file, gzipped or not, or standard input for "-". Lines end in '\n' however they were
 * saved, and a byte-order mark is dropped. Errors name the file. Free it with g_free(). */
char *text_read(const char *path, int limit_mib, ChorusError *error);

/* The same a line at a time, for a file too large to hold. These errors name no file. */
typedef struct TextFile TextFile;
TextFile *text_open(const char *path, int limit_mib, ChorusError *error);
void text_close(TextFile *file);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(TextFile, text_close)

/* The line has no ending, and lasts until the next call. It is NULL after the last. */
bool text_read_line(TextFile *file, char **line, ChorusError *error);

/* The file appears whole or not at all. */
bool folder_write_text(const char *folder, const char *name, const char *text, ChorusError *error);

/* How a message names the file. */
const char *text_name(const char *path);

/* Cuts the next line out of the text, in place, and moves on. NULL after the last. */
char *text_next_line(char **cursor);

/* The words of a list, however it is written, less any None. Free them with g_strfreev(). */
GStrv text_words(const char *list);
