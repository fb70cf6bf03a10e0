/* What troupe and its importer say to each other, over a stream socket that is the importer's standard input and
 * output. Each message is a header and then `size` bytes. Neither end trusts the other's sizes.
 *
 *   troupe:    NAME or STORED_NAME, then FILE
 *   importer:  any number of WANT, each answered by FILE or REFUSED, and of WILL_WANT, which has no answer
 *   importer:  COOKED or FAILED, and exits
 *
 * troupe-import-tex is sent only a FILE, which is TeX, and after COOKED or FAILED waits for the next. Its WANT is a 0
 * or 1 for bold, another for italic, and a text; the FILE that answers is as load/text_path.h says. */
#pragma once

#include <stdint.h>

typedef enum {
    TR_IMPORT_NAME = 1,    /* the main file's name, without its folder; only a hint at the format */
    TR_IMPORT_FILE,        /* a file's bytes */
    TR_IMPORT_WANT,        /* a side file: a path with / in it, relative to the main file or absolute, or a whole URL.
                              A path is plain text, never percent-encoded. On disk, troupe forgives wrong case. */
    TR_IMPORT_WILL_WANT,   /* such names, each ending in a NUL, so that downloads can overlap */
    TR_IMPORT_REFUSED,     /* why, in words to follow the name; empty if it is not there; ends in a NUL if the network
                              failed */
    TR_IMPORT_COOKED,      /* the result; see cooked.h */
    TR_IMPORT_FAILED,      /* why, in words that leave out the main file's name */
    TR_IMPORT_STORED_NAME, /* as NAME, for a model that a world has stored, which is not refused for a typo */
} tr_import_message;

typedef struct {
    uint64_t type, size;
} tr_import_header;

/* How FAILED ends for a file that is for the other importer, troupe-import-terrain. */
#define TR_IT_IS_A_TERRAIN "; give it to LoadTerrain"

#define TR_MAX_FILE_SIZE ((uint64_t)2 << 30)
#define TR_MAX_COOKED_SIZE ((uint64_t)4 << 30)
enum { TR_MAX_SIDE_NAME = 4096, TR_MAX_SIDE_REQUESTS = 20000 };
enum { TR_MAX_SHAPED_CHARACTERS = 500 }; /* in all the WANTs of one formula */
