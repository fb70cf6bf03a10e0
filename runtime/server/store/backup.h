/* Copies of a world's data, for `troupe backup`, for films, and for rescuing a file that was deleted or replaced. */
#pragma once

#include "server/store/database.h"

/* Everything that the connection sees, as a new file. It takes that name once it is checked and flushed, unless another
 * file has it by then. */
bool tr_write_copy(tr_database *db, const char *destination, tr_error *err);

/* Opens a private copy, brought up to this version, and changes nothing on disk. A host may be using the file. */
bool tr_open_private_copy(tr_database *copy, const char *path, tr_error *err);
