/* Finding the files that a model names, however its exporter wrote their paths. */
#pragma once

#include "import/job.h"

/* Looks in a few likely places, and appends the file to `bytes`. Unless `path` is NULL it gets the place, which the
 * caller frees. If there is none, `why` gets words to follow the name. */
bool tr_side_file_find(tr_import_job *job, const char *written, tr_buffer *bytes, char **path, tr_buffer *why);

/* As tr_side_file_find, for a caller with guesses of its own. A fault of the network ends a search, or each guess would
 * wait. */
typedef enum { TR_FOUND, TR_NOT_FOUND, TR_UNREACHABLE } tr_search;
tr_search tr_side_file_search(tr_import_job *job, const char *written, tr_buffer *bytes, char **path, tr_buffer *why);

/* Records the warning and the entry in `missing`. `kind` is a word such as "texture". */
void tr_side_file_report(tr_import_job *job, const char *kind, const char *written, const char *why);

/* Says which files are about to be asked for, so that downloads can overlap. */
void tr_side_files_expect(tr_import_job *job, const tr_texts *written);

/* As tr_side_files_expect, in two steps: where each file may be; then every first guess together, every second for
 * those that are left, and so on. That empties the list. */
typedef TR_ARRAY(tr_texts) tr_guesses;
void tr_guesses_add(const tr_import_job *job, tr_guesses *guesses, const char *written);
void tr_guesses_fetch_ahead(tr_import_job *job, tr_guesses *guesses);

/* From now on, looks first in the folder of this file. */
void tr_side_files_also_search(tr_import_job *job, const char *path);

/* In place. */
void tr_percent_decode(char *text);

/* Counts one request for a file. False once they are used up, which is before the runtime would give up on the model.
 */
bool tr_side_file_may_ask(tr_import_job *job);
