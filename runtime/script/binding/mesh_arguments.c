/* Reads CreateMesh's points, faces, colours and texture coordinates. */
#include "script/binding/mesh_arguments.h"

#include "scene/transform.h"

enum { MOST_CORNERS = 1000 };

/* A list of lists, or a flat list taken three at a time. */
typedef struct {
    tr_list list;
    bool flat;
    Tcl_Size count;
} rows;

static bool rows_of(const tr_script *script, Tcl_Obj *word, const char *what, rows *result, tr_error *err)
{
    double number;
    result->list = tr_list_of(word);
    if (!result->list.count)
        return tr_fail(err, TR_VALUE, "%s must be a list, and not an empty one", what);
    result->flat = tr_number_of(script, result->list.items[0], &number);
    result->count = result->list.count / (result->flat ? 3 : 1);
    return !result->flat || result->list.count % 3 == 0 ||
           tr_fail(err, TR_VALUE, "a flat list of %s must hold three numbers for each, not %ld in all", what,
                   (long)result->list.count);
}

static tr_list row_at(const rows *from, Tcl_Size index)
{
    return from->flat ? (tr_list){from->list.items + (size_t)index * 3, 3} : tr_list_of(from->list.items[index]);
}

static bool read_points(tr_script *script, Tcl_Obj *word, tr_geometry *geometry, tr_error *err)
{
    static const tr_type type = {TR_VECTOR, -TR_MAX_SCALE, TR_MAX_SCALE, NULL};
    rows points;
    if (!rows_of(script, word, "points", &points, err))
        return false;
    for (Tcl_Size i = 0; i < points.count; i++) {
        tr_value point;
        if (!tr_value_of(script, &type, "each point", points.list.items + (size_t)i * (points.flat ? 3 : 1),
                         points.flat ? 3 : 1, &point, err))
            return false;
        tr_geometry_add_vertex(geometry, point.vector, TR_AXIS_Y, 0, 0);
    }
    return true;
}

static bool read_colors(tr_script *script, Tcl_Obj *word, tr_geometry *geometry, tr_error *err)
{
    tr_list colors = tr_list_of(word);
    if ((size_t)colors.count != geometry->vertices.count)
        return tr_fail(err, TR_VALUE, "-colors must hold one colour for each of the %zu points, not %ld",
                       geometry->vertices.count, (long)colors.count);
    for (Tcl_Size i = 0; i < colors.count; i++) {
        tr_value value;
        if (!tr_value_of(script, &(tr_type){TR_COLOR, 0, 1, NULL}, "each of -colors", colors.items + i, 1, &value, err))
            return false;
        tr_color_to_bytes(value.color, geometry->vertices.items[i].color);
    }
    return true;
}

static bool read_uv(tr_script *script, Tcl_Obj *word, tr_geometry *geometry, tr_error *err)
{
    tr_value value;
    if (!tr_value_of(script, &(tr_type){TR_NUMBERS, -1e6, 1e6, NULL}, "-uv", &word, 1, &value, err))
        return false;
    if (value.numbers.count != geometry->vertices.count * 2)
        return tr_fail(err, TR_VALUE, "-uv must hold two numbers for each of the %zu points, not %zu in all",
                       geometry->vertices.count, value.numbers.count);
    for (size_t i = 0; i < value.numbers.count; i++)
        geometry->vertices.items[i / 2].uv[i % 2] = (float)value.numbers.items[i];
    return true;
}

static bool read_faces(tr_script *script, Tcl_Obj *word, tr_geometry *geometry, tr_error *err)
{
    const tr_type type = {TR_INTEGER, 0, (double)geometry->vertices.count - 1, NULL};
    rows faces;
    if (!rows_of(script, word, "faces", &faces, err))
        return false;
    for (Tcl_Size i = 0; i < faces.count; i++) {
        tr_list face = row_at(&faces, i);
        if (face.count < 3 || face.count > MOST_CORNERS)
            return tr_fail(err, TR_VALUE, "a face must have from 3 to %d corners, and face %ld has %ld", MOST_CORNERS,
                           (long)i, (long)face.count);
        uint32_t corners[MOST_CORNERS];
        for (Tcl_Size k = 0; k < face.count; k++) {
            tr_value index;
            if (!tr_value_of(script, &type, "each corner of a face", face.items + k, 1, &index, err))
                return false;
            corners[k] = (uint32_t)index.number;
        }
        tr_geometry_add_polygon(geometry, corners, (size_t)face.count);
    }
    return true;
}

tr_geometry *tr_geometry_of(tr_script *script, const tr_mesh_words *words, tr_error *err)
{
    tr_geometry *geometry = tr_geometry_create();
    if (!read_points(script, words->points, geometry, err) ||
        (words->colors && !read_colors(script, words->colors, geometry, err)) ||
        (words->uv && !read_uv(script, words->uv, geometry, err)) || !read_faces(script, words->faces, geometry, err)) {
        tr_geometry_release(geometry);
        return NULL;
    }
    geometry->two_sided = words->two_sided;
    tr_geometry_shade(geometry, words->smooth);
    tr_geometry_finish(geometry);
    return geometry;
}
