/* SQLite applies whatever log it finds beside a file, so a backup that is copied into place after a crash would be
 * ruined by the crashed world's log. The header's schema cookie therefore holds a stamp: 16 random bits, and the
 * 16 of the stamp before it. The first transaction after each checkpoint renews it, so a log's stamp is its own file's,
 * or follows that. */
#pragma once

#include "server/store/schema.h"

bool tr_is_same_stamp(uint32_t seen, uint32_t known);

/* As the connection sees it, through the log. */
uint32_t tr_stamp_read(tr_database *db);
void tr_stamp_renew(tr_database *db);

/* Whether there is a log beside the file that belongs to another. It changes neither. */
bool tr_has_foreign_log(const char *path, const tr_file_header *header);
