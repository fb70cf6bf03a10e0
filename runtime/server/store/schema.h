/* Telling a world's data file from any other, and bringing it up to this version. */
#pragma once

#include "server/store/database.h"

typedef struct {
    bool is_empty;
    bool uses_log; /* a backup does not, until a host has opened it */
    uint32_t version, stamp;
} tr_file_header;

/* Refuses a foreign or a newer file by its first bytes, before SQLite has touched anything. */
bool tr_schema_inspect(tr_database *db, tr_file_header *header, tr_error *err);

/* Refuses a newer file by what SQLite reads, since a newer version may have got no further than the log. */
bool tr_schema_check_version(tr_database *db, tr_error *err);

/* In one transaction. A failure is the database's fault. */
bool tr_schema_migrate(tr_database *db);

enum { TR_FILE_HEADER_SIZE = 100 };
bool tr_schema_marks_a_world(const uint8_t header[TR_FILE_HEADER_SIZE]);
tr_file_header tr_header_of(const uint8_t header[TR_FILE_HEADER_SIZE]);
