/* VRML97: a file is parsed into nodes whose fields have no types, and the scene is then built from those. */
#pragma once

#include "import/job.h"

enum { TR_VRML_MOST_DEPTH = 500 };

typedef struct tr_vrml_node tr_vrml_node;

typedef struct {
    char *name;
    TR_ARRAY(double) numbers; /* TRUE is 1 and FALSE is 0 */
    tr_texts texts;
    TR_ARRAY(tr_vrml_node *) nodes; /* borrowed; USE repeats a node, but never inside itself */
    size_t line;
    size_t tight_comma_line; /* where a comma first stands between two digits, or 0 */
    struct {
        bool has_comma, has_blank;
    } inner_gaps[2]; /* between the numbers within a pair, and within a triple */
} tr_vrml_field;

struct tr_vrml_node {
    tr_link link;
    char *type, *name; /* `name` is NULL without DEF */
    TR_ARRAY(tr_vrml_field) fields;
    size_t line;
    bool built;                   /* for a Shape or an Inline, what follows is known */
    uint32_t geometry;            /* of a Shape */
    struct tr_vrml_file *inlined; /* owned, or NULL */
};

typedef struct tr_vrml_file {
    tr_vrml_field top;
    TR_ARRAY(tr_vrml_node *) nodes; /* owns them all */
    char *folder;                   /* owned; see tr_import_job */
} tr_vrml_file;

/* NULL on failure. Adds PROTO and ROUTE to `skipped` if it meets them. */
tr_vrml_file *tr_vrml_parse(tr_import_job *job, const char *text, tr_texts *skipped);
void tr_vrml_free(tr_vrml_file *file);

/* Whether a node of a type that no PROTO declares is free of typos. */
bool tr_vrml_check_node(tr_import_job *job, const tr_vrml_node *node);

/* These accept a NULL node, and a field that is absent is empty. */
bool tr_vrml_is(const tr_vrml_node *node, const char *type);
const tr_vrml_field *tr_vrml_field_of(const tr_vrml_node *node, const char *name);
tr_vrml_node *tr_vrml_child(const tr_vrml_node *node, const char *name);
double tr_vrml_number(const tr_vrml_node *node, const char *name, size_t index, double otherwise);
tr_vec3 tr_vrml_vector(const tr_vrml_node *node, const char *name, tr_vec3 otherwise);

/* Notes the node's type for the one warning about all that is left out. */
void tr_vrml_skip(tr_texts *skipped, const tr_vrml_node *node);

/* The index of a Shape's geometry in the model, or TR_NONE. It takes what it uses from `corners_left`, and gives up
 * with that at 0. */
uint32_t tr_vrml_add_shape(tr_import_job *job, const tr_vrml_node *shape, tr_texts *skipped, size_t *corners_left);

/* These fill an empty geometry, and are false if the node is not of their kind. */
bool tr_vrml_build_set(const tr_vrml_node *node, tr_geometry *geometry, tr_vec3 *origin);
bool tr_vrml_build_solid(const tr_vrml_node *node, tr_geometry *geometry);
