/* The files that a script has read, or tried to, and how each stood then. */
#pragma once

#include "base/memory.h"

enum { TR_MOST_USED_FILES = 4096 };

/* Zeroed is empty. */
typedef TR_ARRAY(struct tr_used_file) tr_used_files;

/* Just before reading it. If it is missing, it may also turn up in `folder`. That and `files` may be NULL. */
void tr_used_files_note(tr_used_files *files, const char *path, const char *folder);

/* For one that was read a while ago, when tr_file_stamp gave this. */
void tr_used_files_note_as(tr_used_files *files, const char *path, uint64_t stamp);

/* 0 if all stand as noted; else a number that is different after each further write. */
uint64_t tr_used_files_changes(const tr_used_files *files);

/* Notes them all as they now stand. */
void tr_used_files_accept(tr_used_files *files);

/* Accepts NULL. */
void tr_used_files_destroy(tr_used_files *files);
