/* Importing from memory, for the importer's tests. */
#pragma once

#include "../unit.h"

#include "asset/cooked.h"
#include "import/format.h"

#include <string.h>

#define BYTES(literal) ((tr_bytes){literal, sizeof(literal) - 1})
#define assert_near(got, wanted) assert_true(fabs((double)(got) - (wanted)) < 1e-5)

/* One orange pixel. */
#define ORANGE_TGA BYTES("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x18\0\0\x80\xff")

/* The first is the main file, and a NULL name ends the list. */
typedef struct {
    const char *name;
    tr_bytes bytes;
} fixture;

#define FILES(...) ((fixture[]){__VA_ARGS__, {0}})

static inline bool fetch_fixture(void *context, const char *name, tr_buffer *reply)
{
    for (const fixture *file = context; file->name; file++)
        if (strcmp(file->name, name) == 0) {
            tr_buffer_append(reply, file->bytes.data, file->bytes.size);
            return true;
        }
    if (tr_starts_with(name, "/"))
        tr_buffer_print(reply, "it is out of bounds");
    return false;
}

/* The model as troupe would get it, through the validator. */
static inline tr_model *import(fixture *files)
{
    tr_error err = {0};
    tr_model *model = tr_import(files->name, files->bytes, (tr_import_source){fetch_fixture, NULL, files}, &err);
    if (!model)
        fail_msg("%s: %s", files->name, err.message);
    TR_REQUIRE(model);
    tr_buffer cooked = {0};
    tr_cook(model, &cooked);
    tr_model_release(model);
    model = tr_read_cooked(cooked.items, cooked.count, &err);
    free(cooked.items);
    TR_REQUIRE(model);
    return model;
}

static inline void assert_refused(const char *name, tr_bytes bytes, const char *cause)
{
    tr_error err = {0};
    assert_null(tr_import(name, bytes, (tr_import_source){fetch_fixture, NULL, &(fixture){0}}, &err));
    if (!strstr(err.message, cause))
        fail_msg("%s: \"%s\" lacks \"%s\"", name, err.message, cause);
}

static inline tr_vec3 in_world(const tr_model *model, uint32_t node, tr_vec3 point)
{
    for (; node != TR_NONE; node = model->nodes.items[node].parent) {
        tr_affine frame = tr_affine_from_pose(&model->nodes.items[node].pose);
        point = tr_affine_point(&frame, point);
    }
    return point;
}

/* How many faces, lines and points are drawn, and within what bounds. */
static inline void assert_draws(const tr_model *model, size_t count, tr_vec3 low, tr_vec3 high)
{
    tr_box box = TR_EMPTY_BOX;
    size_t drawn = 0;
    for (uint32_t node = 0; node < model->nodes.count; node++) {
        if (model->nodes.items[node].geometry == TR_NONE)
            continue;
        const tr_geometry *geometry = model->geometries.items[model->nodes.items[node].geometry];
        drawn += geometry->indices.count / tr_corners_of(geometry->topology);
        TR_EACH (vertex, geometry->vertices)
            box = tr_box_join(box, tr_box_around(in_world(model, node, tr_from_floats(vertex->position)), TR_ZERO));
    }
    assert_int_equal(drawn, count);
    assert_near(tr_distance(box.min, low), 0);
    assert_near(tr_distance(box.max, high), 0);
}

static inline void assert_imports(const char *name, tr_bytes bytes, size_t count, tr_vec3 low, tr_vec3 high)
{
    tr_model *model = import(FILES({name, bytes}));
    assert_draws(model, count, low, high);
    tr_model_release(model);
}

static inline uint32_t node_named(const tr_model *model, const char *name)
{
    for (uint32_t node = 0; node < model->nodes.count; node++)
        if (strcmp(model->nodes.items[node].name, name) == 0)
            return node;
    fail_msg("no node is named %s", name);
    return 0;
}

/* With the first `from` changed to `to`. The caller frees it. */
static inline char *replaced(const char *text, const char *from, const char *to)
{
    const char *found = strstr(text, from);
    TR_REQUIRE(found);
    return tr_format("%.*s%s%s", (int)(found - text), text, to, found + strlen(from));
}

/* One triangle, on a node with those transforms. */
#define COLLADA(corners, transforms)                                                                                   \
    "<COLLADA version='1.4.1'><library_geometries><geometry id='g'><mesh><source id='s'><float_array id='f' "          \
    "count='9'>" corners                                                                                               \
    "</float_array><technique_common><accessor source='#f' count='3' stride='3'><param name='X'/><param name='Y'/>"    \
    "<param name='Z'/></accessor></technique_common></source><vertices id='v'><input semantic='POSITION' "             \
    "source='#s'/>"                                                                                                    \
    "</vertices><triangles count='1'><input semantic='VERTEX' source='#v' offset='0'/><p>0 1 2</p></triangles></mesh>" \
    "</geometry></library_geometries><library_visual_scenes><visual_scene id='w'><node name='plot'>" transforms        \
    "<instance_geometry url='#g'/></node></visual_scene></library_visual_scenes><scene>"                               \
    "<instance_visual_scene url='#w'/></scene></COLLADA>"

/* One triangle in metres, on a node with those properties. More objects and connections may follow. */
#define FBX(corners, properties, objects, connections)                                                           \
    "FBXHeaderExtension: {\nFBXVersion: 7400\n}\nGlobalSettings: {\nProperties70: {\n"                           \
    "P: \"UnitScaleFactor\", \"double\", \"\", \"\",100\n}\n}\nObjects: {\nModel: 1, \"Model::plot\", \"Mesh\" " \
    "{\nVersion: 232\n"                                                                                          \
    "Properties70: {\n" properties "}\n}\nGeometry: 2, \"Geometry::\", \"Mesh\" {\nVertices: *9 {\na: " corners  \
    "\n}\nPolygonVertexIndex: *3 {\na: 0,1,-3\n}\n}\n" objects                                                   \
    "}\nConnections: {\nC: \"OO\",1,0\nC: \"OO\",2,1\n" connections "}\n"
#define FBX_VECTOR(name, numbers) "P: \"" name "\", \"Vector3D\", \"\", \"A\"," numbers "\n"
