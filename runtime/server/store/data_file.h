/* A world's file on disk: holding it against other hosts, matching it with its write-ahead log, and noticing when it is
 * deleted, moved or replaced. Whatever is done about that is said on standard error. */
#pragma once

#include "server/store/database.h"

#include <sys/stat.h>

typedef enum {
    TR_FILE_IN_PLACE,
    TR_FILE_MISSING,     /* and cannot be made again yet */
    TR_FILE_REPLACED,    /* by another, under its name; ours can still be read */
    TR_FILE_OVERWRITTEN, /* in place */
} tr_file_state;

typedef struct {
    char *path, *log_path, *index_path; /* absolute: the file, its `-wal` and its `-shm` */
    int lock;
    struct stat held, log, index;
    tr_file_state state;
    uint32_t stamp, stamp_in_log; /* `stamp` is the file's own, as last checked */
} tr_data_file;

/* Makes the file if need be, and brings it up to this version. Close it either way. */
bool tr_data_file_open(tr_data_file *file, tr_database *db, const char *path, tr_error *err);

/* Moves the log's changes into the file. False if they are not all there. */
bool tr_data_file_checkpoint(tr_data_file *file, tr_database *db, tr_error *err);
void tr_data_file_close(tr_data_file *file, tr_database *db);

/* Before each transaction. It makes a missing file again, or else fails the database. */
void tr_data_file_check(tr_data_file *file, tr_database *db, bool writes);

/* Within each transaction that writes. */
void tr_data_file_stamp(tr_data_file *file, tr_database *db);
