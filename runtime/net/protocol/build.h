/* What a visitor asks to build, and the object that it becomes, alike on the host and in a preview. */
#pragma once

#include "asset/model.h"
#include "net/protocol/messages.h"
#include "scene/world.h"

enum {
    TR_MAX_UPLOAD_SIZE = 32 << 20,
    TR_MAX_BUILD_TEXT = 1000, /* bytes */
    TR_MAX_BUILD_URL = 2000,  /* bytes */
    TR_MAX_BUILD_TAG = 64,    /* bytes */
    TR_MAX_BUILD_SIDE = 100,  /* metres, once scaled */
};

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
    tr_box box; /* around it, before it is scaled or turned */
    const char *color;
    const struct tr_catalogue_part *parts;
} tr_catalogue_entry;

/* Ends with a row that has no name. */
extern const tr_catalogue_entry TR_CATALOGUE[];

/* NULL if there is none of that name, as for a model. */
const tr_catalogue_entry *tr_catalogue_find(const char *name);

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

/* A request that holds `what`, if there is one, and the given fields. */
tr_request_message tr_build_spec_request(const tr_build_spec *spec);

/* Checks each field that the request gives against its limits. */
bool tr_build_spec_from_request(const tr_request_message *request, tr_build_spec *spec, tr_error *err);

/* A spec in a JSON object that is not a message, such as a stored build. It has a request's fields and limits. */
void tr_build_spec_write(const tr_build_spec *spec, tr_buffer *open_object);
bool tr_build_spec_read(const tr_json *object, tr_build_spec *spec, tr_error *err);

/* Takes the fields that `change` gives, and drops those that such a build has no use for. */
void tr_build_spec_merge(tr_build_spec *spec, const tr_build_spec *change);

/* Whether it has all that such a build needs, and is not too large. */
bool tr_build_spec_check(const tr_build_spec *spec, tr_error *err);

tr_pose tr_build_pose(const tr_build_spec *spec);

/* Around it, in the frame that its pose takes to the world. A model has a box of 2 m, standing on its origin. */
tr_box tr_build_box(const tr_build_spec *spec);

/* Gives an object that tr_build_make made the pose, colour and tag of another spec, with the same `what` and text. */
void tr_build_adjust(tr_world *world, tr_node node, const tr_build_spec *spec);

/* A new top-level object with no owner. With no model for a URL or an upload, a plain box stands in. */
tr_node tr_build_make(tr_world *world, const tr_build_spec *spec, tr_model *model, tr_error *err);

/* The fields that a build may have, told from the parts of the object that it became. */
unsigned tr_build_fields(const tr_world *world, tr_node node);
