/* A PLY file's header: the elements that follow it, and what Troupe makes of their properties. */
#pragma once

#include "import/text/words.h"

typedef struct {
    int size; /* in bytes */
    bool is_signed, is_float;
} tr_ply_type;

typedef enum {
    TR_PLY_UNUSED,
    TR_PLY_X,
    TR_PLY_Y,
    TR_PLY_Z,
    TR_PLY_NX,
    TR_PLY_NY,
    TR_PLY_NZ,
    TR_PLY_U,
    TR_PLY_V,
    TR_PLY_RED,
    TR_PLY_GREEN,
    TR_PLY_BLUE,
    TR_PLY_ALPHA,
    TR_PLY_CORNERS,    /* a list */
    TR_PLY_CORNER_UVS, /* a list */
    TR_PLY_ROLE_COUNT,
} tr_ply_role;

typedef struct {
    tr_ply_role role;
    tr_ply_type type, length_type; /* the second has no size unless it is a list */
} tr_ply_property;

typedef struct {
    tr_bytes name;
    size_t count, line;
    TR_ARRAY(tr_ply_property) properties;
    bool has[TR_PLY_ROLE_COUNT];
} tr_ply_element;

/* It borrows from the text. */
typedef struct {
    TR_ARRAY(tr_ply_element) elements;
    tr_bytes texture;
    bool big_endian;
} tr_ply_header;

/* Leaves `words` at the end of the header's last line. Free the header even if this fails. */
bool tr_ply_read_header(tr_import_job *job, tr_words *words, tr_ply_header *header);
void tr_ply_header_free(tr_ply_header *header);

/* The first of that name, or NULL. */
const tr_ply_element *tr_ply_element_named(const tr_ply_header *header, const char *name);
