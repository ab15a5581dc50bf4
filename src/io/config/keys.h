/* Every key of a configuration, and what chorus does with it. */
#pragma once

#include "base/error.h"

typedef enum {
    HONOURED,
    IGNORED, /* it cannot change the posterior */
    REFUSED, /* it would, so only its default is accepted */
} KeyKind;

typedef enum {
    ANY_VALUE,
    FLAG_VALUE,
    NUMBER_VALUE,
    POSITIVE_VALUE,
    NOT_NEGATIVE_VALUE,
    WHOLE_VALUE, /* 0, 1, 2 ... */
    TEXT_VALUE,
    WORDS_VALUE, /* separated by commas or spaces, in brackets or not */
    DICT_VALUE,
} ValueType;

typedef struct {
    const char *name;
    KeyKind kind;
    ValueType type;
    const char *fallback; /* the default */
    const char *help;
    /* Words between spaces, or NULL. For a key, the values that it may take; for a model's
     * argument, the beginnings of the names of the models that it is handed to. */
    const char *choices;
} Key;

/* Each ends with an entry that has no name. */
extern const Key CONFIGURATION_KEYS[];
extern const Key WAVEFORM_KEYS[]; /* inside `waveform-arguments-dict` */

/* Takes `_` for `-`, and any letter case. Refuses an unknown name, with the nearest known one. */
const Key *key_find(const Key *table, const char *name, ChorusError *error);
