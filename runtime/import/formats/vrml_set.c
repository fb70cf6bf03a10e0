/* VRML97's sets of faces, lines and points, and its grid of heights. */
#include "import/formats/vrml.h"

#include "asset/color.h"
#include "import/origin.h"
#include "import/shape.h"
#include "import/text/scan.h"

/* Colours, normals or texture coordinates, and how a corner finds its own. */
typedef struct {
    const tr_vrml_field *values, *indices;
    size_t width;
    bool per_vertex;
} attribute;

typedef struct {
    attribute colors, normals, uvs;
    bool clockwise;
    TR_ARRAY(uint32_t) ring; /* the face or line in hand */
    tr_vec3 origin;
} set;

/* Where a corner is: among the indices, the vertices and the faces. */
typedef struct {
    size_t corner, vertex, face;
} place;

static set open_set(const tr_vrml_node *node, tr_geometry *geometry)
{
    geometry->two_sided = tr_vrml_number(node, "solid", 0, 1) == 0;
    return (set){
        {tr_vrml_field_of(tr_vrml_child(node, "color"), "color"), tr_vrml_field_of(node, "colorIndex"), 3,
         tr_vrml_number(node, "colorPerVertex", 0, 1) != 0},
        {tr_vrml_field_of(tr_vrml_child(node, "normal"), "vector"), tr_vrml_field_of(node, "normalIndex"), 3,
         tr_vrml_number(node, "normalPerVertex", 0, 1) != 0},
        {tr_vrml_field_of(tr_vrml_child(node, "texCoord"), "point"), tr_vrml_field_of(node, "texCoordIndex"), 2, true},
        tr_vrml_number(node, "ccw", 0, 1) == 0,
    };
}

static tr_vec3 look_up(const attribute *a, place at, tr_vec3 otherwise)
{
    size_t slot = a->per_vertex ? at.corner : at.face;
    double index = (double)(a->per_vertex ? at.vertex : at.face);
    if (slot < a->indices->numbers.count)
        index = a->indices->numbers.items[slot];
    if (!tr_is_index(index, a->values->numbers.count / a->width))
        return otherwise;
    const double *value = a->values->numbers.items + (size_t)index * a->width;
    return (tr_vec3){value[0], value[1], a->width == 3 ? value[2] : 0};
}

static void add_corner(set *s, tr_geometry *geometry, place at, tr_vec3 position, tr_vec3 usual_uv)
{
    tr_vec3 uv = look_up(&s->uvs, at, usual_uv), color = look_up(&s->colors, at, TR_ONES);
    uint32_t index = tr_geometry_add_vertex(geometry, tr_sub(position, s->origin), look_up(&s->normals, at, TR_ZERO),
                                            uv.x, 1 - uv.y);
    tr_color_to_bytes((tr_color){color.x, color.y, color.z, 1}, geometry->vertices.items[index].color);
    TR_PUSH(s->ring, index);
}

static void close_ring(set *s, tr_geometry *geometry)
{
    uint32_t *ring = s->ring.items;
    size_t count = s->ring.count;
    for (size_t i = 0; s->clockwise && i < count / 2; i++) {
        uint32_t first = ring[i];
        ring[i] = ring[count - 1 - i];
        ring[count - 1 - i] = first;
    }
    if (geometry->topology == TR_TRIANGLES)
        tr_add_face(geometry, ring, count);
    for (size_t i = geometry->topology == TR_LINES; geometry->topology != TR_TRIANGLES && i < count; i++) {
        if (geometry->topology == TR_LINES)
            TR_PUSH(geometry->indices, ring[i - 1]);
        TR_PUSH(geometry->indices, ring[i]);
    }
    s->ring.count = 0;
}

static tr_vec3 point_at(const tr_vrml_field *points, size_t index)
{
    const double *point = points->numbers.items + index * 3;
    return (tr_vec3){point[0], point[1], point[2]};
}

/* Sets may share one long list of points, so the origin goes by those that this one uses. */
static tr_vec3 used_point(const void *node, size_t corner)
{
    const tr_vrml_field *points = tr_vrml_field_of(tr_vrml_child(node, "coord"), "point");
    double index = tr_vrml_number(node, "coordIndex", corner, (double)corner);
    return tr_is_index(index, points->numbers.count / 3) ? point_at(points, (size_t)index) : (tr_vec3){NAN, NAN, NAN};
}

/* Without coordinates, a picture lies along the longest side of the bounds, and up the next longest. */
static void project_uvs(tr_geometry *geometry)
{
    tr_box box = TR_EMPTY_BOX;
    TR_EACH (vertex, geometry->vertices)
        box = tr_box_join(box, tr_box_around(tr_from_floats(vertex->position), TR_ZERO));
    float low[3], size[3];
    tr_to_floats(box.min, low);
    tr_to_floats(tr_sub(box.max, box.min), size);
    int u = size[0] >= size[1] && size[0] >= size[2] ? 0 : size[1] >= size[2] ? 1 : 2;
    int first = u == 0 ? 1 : 0, second = u == 2 ? 1 : 2, v = size[first] >= size[second] ? first : second;
    TR_EACH (vertex, geometry->vertices) {
        vertex->uv[0] = size[u] > 0 ? (vertex->position[u] - low[u]) / size[u] : 0;
        vertex->uv[1] = size[u] > 0 ? 1 - (vertex->position[v] - low[v]) / size[u] : 0;
    }
}

static void build_indexed(set *s, const tr_vrml_node *node, tr_geometry *geometry)
{
    const tr_vrml_field *points = tr_vrml_field_of(tr_vrml_child(node, "coord"), "point");
    const tr_vrml_field *indices = tr_vrml_field_of(node, "coordIndex");
    s->origin = tr_choose_origin(indices->numbers.count, used_point, node);
    for (place at = {0}; at.corner < indices->numbers.count; at.corner++) {
        double index = indices->numbers.items[at.corner];
        if (index < 0) {
            close_ring(s, geometry);
            at.face++;
        } else if (tr_is_index(index, points->numbers.count / 3)) {
            at.vertex = (size_t)index;
            add_corner(s, geometry, at, point_at(points, at.vertex), TR_ZERO);
        }
    }
    close_ring(s, geometry);
    if (!s->uvs.values->numbers.count && geometry->topology == TR_TRIANGLES)
        project_uvs(geometry);
}

static void build_points(set *s, const tr_vrml_node *node, tr_geometry *geometry)
{
    const tr_vrml_field *points = tr_vrml_field_of(tr_vrml_child(node, "coord"), "point");
    s->origin = tr_choose_origin(points->numbers.count / 3, used_point, node);
    for (size_t i = 0; i < points->numbers.count / 3; i++)
        add_corner(s, geometry, (place){i, i, i}, point_at(points, i), TR_ZERO);
    close_ring(s, geometry);
}

static void build_grid(set *s, const tr_vrml_node *node, tr_geometry *geometry)
{
    const tr_vrml_field *heights = tr_vrml_field_of(node, "height");
    double across = floor(tr_vrml_number(node, "xDimension", 0, 0)),
           down = floor(tr_vrml_number(node, "zDimension", 0, 0));
    if (across < 2 || down < 2 || across * down > (double)heights->numbers.count)
        return;
    double dx = tr_vrml_number(node, "xSpacing", 0, 1), dz = tr_vrml_number(node, "zSpacing", 0, 1);
    size_t columns = (size_t)across, cells = (columns - 1) * ((size_t)down - 1);
    for (size_t cell = 0; cell < cells; cell++) {
        for (size_t i = 0; i < 4; i++) {
            size_t column = cell % (columns - 1) + i / 2, row = cell / (columns - 1) + (i == 1 || i == 2);
            size_t vertex = row * columns + column;
            add_corner(s, geometry, (place){vertex, vertex, cell},
                       (tr_vec3){(double)column * dx, heights->numbers.items[vertex], (double)row * dz},
                       (tr_vec3){(double)column / (across - 1), (double)row / (down - 1), 0});
        }
        close_ring(s, geometry);
    }
}

bool tr_vrml_build_set(const tr_vrml_node *node, tr_geometry *geometry, tr_vec3 *origin)
{
    static const struct {
        const char *type;
        tr_topology topology;
        void (*build)(set *s, const tr_vrml_node *node, tr_geometry *geometry);
    } kinds[] = {{"IndexedFaceSet", TR_TRIANGLES, build_indexed},
                 {"IndexedLineSet", TR_LINES, build_indexed},
                 {"PointSet", TR_POINTS, build_points},
                 {"ElevationGrid", TR_TRIANGLES, build_grid}};
    for (size_t i = 0; i < TR_COUNT(kinds); i++) {
        if (!tr_vrml_is(node, kinds[i].type))
            continue;
        set s = open_set(node, geometry);
        geometry->topology = kinds[i].topology;
        kinds[i].build(&s, node, geometry);
        *origin = s.origin;
        free(s.ring.items);
        return true;
    }
    return false;
}
