/* Where Troupe keeps what it can do without, by the XDG Base Directory Specification. */
#pragma once

/* The caller frees it. NULL if the user has none. It may not exist yet. */
char *tr_cache_folder(void);
