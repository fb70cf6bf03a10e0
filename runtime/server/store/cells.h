/* Which cells of the map have builds. */
#pragma once

#include "server/store/builds.h"

typedef TR_ARRAY(tr_square) tr_squares;

/* It waits for the store, and reads through every build's index entry. The caller frees the list. */
tr_squares tr_store_list_cells(tr_store *store);
