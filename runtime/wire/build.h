/* What a visitor asks to build, and the object that it becomes, alike on the host and in a preview. */
#pragma once

#include "asset/model.h"
#include "scene/world.h"
#include "wire/json.h"

enum { TR_MAX_UPLOAD_SIZE = 32 << 20 };

/* Bits: which fields a request gives, or which an entry of the catalogue uses. */
typedef enum {
    TR_BUILD_AT = 1,
    TR_BUILD_YAW = 2,
    TR_BUILD_SCALE = 4,
    TR_BUILD_COLOR = 8,
    TR_BUILD_TEXT = 16,
    TR_BUILD_TARGET = 32,
    TR_BUILD_URL = 64,
    TR_BUILD_TAG = 128,
} tr_build_field;

typedef struct {
    const char *name, *help;
    unsigned fields;
} tr_catalogue_entry;

/* Ends with a row that has no name. */
extern const tr_catalogue_entry TR_CATALOGUE[];

/* Its texts are borrowed. */
typedef struct {
    const char *what; /* a name in the catalogue, an http(s) URL, or "upload" */
    unsigned given;
    tr_vec3 at; /* of its origin */
    double yaw;
    tr_vec3 scale;
    tr_color color;
    const char *text, *url, *tag;
    tr_vec3 target; /* of a teleport */
} tr_build_spec;

/* Adds `what`, if there is one, and the given fields to an open message. */
void tr_build_spec_write(const tr_build_spec *spec, tr_buffer *message);

/* Checks each field that is there against its limits. */
bool tr_build_spec_read(const tr_json *message, tr_build_spec *spec, tr_error *err);

/* A new top-level object with no owner. With no model for a URL or an upload, a plain box stands in. */
tr_node tr_build_make(tr_world *world, const tr_build_spec *spec, tr_model *model, tr_error *err);
