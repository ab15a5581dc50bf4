/* A configuration: a checked value for every key, and where each came from. */
#pragma once

#include "io/config/value.h"
#include "io/text/options.h"

typedef struct Config Config;

/* Reads a file in bilby_pipe's syntax, unless `path` is NULL, and lays the overrides over it. */
Config *config_read(const char *path, Options overrides, ChorusError *error);
void config_free(Config *config);

/* These take the exact name of a key in CONFIGURATION_KEYS. */
const Literal *config_value(const Config *config, const char *key);
bool config_has(const Config *config, const char *key);
bool config_flag(const Config *config, const char *key);
double config_number(const Config *config, const char *key);    /* NaN when unset */
const char *config_text(const Config *config, const char *key); /* NULL when unset */
bool config_is(const Config *config, const char *key, const char *choice);

/* The value as it was typed, even of an ignored key. "None" if it was not. */
const char *config_typed(const Config *config, const char *key);

/* An entry of a dictionary. NULL when it is missing or None. */
const Literal *config_entry(const Config *config, const char *key, const char *name);

/* Gives an unset key the value that was decided for it, so that the record shows it. */
void config_settle(Config *config, const char *key, const char *typed);

/* Puts the key, and the file and line that set it, before the error's message. Returns false. */
bool config_blame(const Config *config, const char *key, ChorusError *error);

/* bad_input(), and then config_blame(). */
bool config_refuse(const Config *config, const char *key, ChorusError *error, const char *format,
                   ...) __attribute__((format(printf, 4, 5)));

/* Keeps a line that the user should see. */
void config_note(Config *config, const char *format, ...) __attribute__((format(printf, 2, 3)));
GString *config_notes(Config *config);

/* Whoever reads a file that a key names adds what it held to this digest. The files of the prior
 * and of the injection are left out, since a result records those. */
GChecksum *config_content(Config *config);

/* Every honoured key, as a configuration. Free with g_free(). */
char *config_as_text(const Config *config);
