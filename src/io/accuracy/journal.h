/* Finished mismatches, appended to a file one by one so that a long table can resume. Each is
 * filed under a digest of all that it depends on, so none is ever taken for another. */
#pragma once

#include <glib.h>

#include "accuracy/mismatch.h"

typedef struct Journal Journal;

/* Creates the file, or reads what it holds. Refuses any other kind of file. */
Journal *journal_open(const char *path, ChorusError *error);
void journal_close(Journal *journal);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Journal, journal_close)

/* Among those that it held when it was opened. */
bool journal_find(const Journal *journal, const char *digest, Mismatch *mismatch);

bool journal_add(Journal *journal, const char *digest, Mismatch mismatch, ChorusError *error);
