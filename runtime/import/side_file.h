/* Finding the files that a model names, however its exporter wrote their paths. */
#pragma once

#include "import/job.h"

/* Looks in a few likely places, and appends the file to `bytes`. Unless `path` is NULL it gets the place, which the
 * caller frees. If there is none, `why` gets words to follow the name. */
bool tr_side_file_find(tr_job *job, const char *written, tr_buffer *bytes, char **path, tr_buffer *why);

/* Records the warning and the entry in `missing`. `kind` is a word such as "texture". */
void tr_side_file_report(tr_job *job, const char *kind, const char *written, const char *why);

/* Says which files are about to be asked for, so that downloads can overlap. */
void tr_side_files_expect(tr_job *job, const tr_texts *written);

/* From now on, looks first in the folder of this file. */
void tr_side_files_also_search(tr_job *job, const char *path);

/* In place. */
void tr_percent_decode(char *text);
