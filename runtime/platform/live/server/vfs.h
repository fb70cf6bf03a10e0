/* A virtual file system for SQLite, whose one database has a record for each page. So only the pages that an edit
 * changes are stored again. */
#pragma once

#include <stdbool.h>

enum { TR_PAGE_SIZE = 4096 };

/* Makes it SQLite's default. */
void tr_vfs_register(void);

bool tr_vfs_has_pages(void);
