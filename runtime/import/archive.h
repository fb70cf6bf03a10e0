/* Compressed files, unpacked in memory within the job's allowance. */
#pragma once

#include "import/format.h"

extern const tr_format_reader TR_ZIP_READER, TR_GZIP_READER;

bool tr_is_gzip(tr_bytes file);

/* Appends the content. The caller frees `content` either way. */
bool tr_gunzip(tr_import_job *job, tr_bytes file, tr_buffer *content);
