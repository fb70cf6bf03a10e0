/* Builds a ground tile's vertices and normal map. */
#include "render/outdoors/ground_tile.h"

#include "render/gpu/program.h"

/* Samples beyond a tile's edge, for the slopes that the next level finds there. */
enum { BORDER = 2 };

/* How far a grid's side reaches below its lowest point, as a share of its width. */
static const double FOOT = 0.012;

/* Heights over a tile and its border. */
typedef struct {
    double *heights, step;
    int width;
} samples;

double tr_tile_side(const tr_ground_resolution *resolution, int level)
{
    return resolution->spacing * resolution->cells * (double)((int64_t)1 << level);
}

tr_map_rect tr_tile_rect(const tr_ground_resolution *resolution, tr_tile_place place)
{
    double side = tr_tile_side(resolution, place.level), x = (double)place.column * side, z = (double)place.row * side;
    return (tr_map_rect){x, z, x + side, z + side};
}

tr_map_rect tr_tile_surroundings(const tr_ground_resolution *resolution, tr_tile_place place)
{
    tr_map_rect rect = tr_tile_rect(resolution, place);
    double border = BORDER * tr_tile_side(resolution, place.level) / resolution->cells;
    return (tr_map_rect){rect.min_x - border, rect.min_z - border, rect.max_x + border, rect.max_z + border};
}

int tr_tile_texels(const tr_ground_resolution *resolution, int level)
{
    return (int)tr_min(resolution->texels, tr_tile_side(resolution, level) / resolution->spacing);
}

static samples take_samples(const tr_ground_tile *tile, int spaces)
{
    tr_map_rect rect = tr_tile_rect(&tile->resolution, tile->place);
    samples s = {.step = (rect.max_x - rect.min_x) / spaces, .width = spaces + 1 + 2 * BORDER};
    s.heights = tr_alloc((size_t)s.width * (size_t)s.width, sizeof *s.heights);
    tr_land_sample(&tile->land, rect.min_x - BORDER * s.step, rect.min_z - BORDER * s.step, s.step, s.width, s.width,
                   s.heights);
    return s;
}

static double height_at(const samples *s, int column, int row)
{
    return s->heights[(row + BORDER) * s->width + column + BORDER];
}

static tr_vec3 normal_at(const samples *s, int column, int row, int stride)
{
    tr_vec3 normal = {height_at(s, column - stride, row) - height_at(s, column + stride, row), 2 * stride * s->step,
                      height_at(s, column, row - stride) - height_at(s, column, row + stride)};
    return tr_scale(normal, 1 / sqrt(tr_dot(normal, normal)));
}

static uint8_t signed_byte(double value)
{
    return (uint8_t)(128.5 + 127 * value);
}

static double cover_at(const tr_ground_tile *tile, tr_vec3 point, tr_vec3 normal)
{
    double cover = 0;
    TR_EACH (placed, tile->forests)
        cover += tr_forest_cover(placed, &tile->land, point.x, point.z, point.y, normal.y);
    return tr_min(cover, 1);
}

/* Points beyond a grid are drawn in to its edge, where they have the same height. */
static tr_vec3 point_at(const tr_map_rect *rect, const tr_box *extent, const samples *s, int column, int row)
{
    return (tr_vec3){tr_clamp(rect->min_x + column * s->step, extent->min.x, extent->max.x), height_at(s, column, row),
                     tr_clamp(rect->min_z + row * s->step, extent->min.z, extent->max.z)};
}

static void set_state(const tr_ground_tile *tile, tr_ground_vertex *vertex, int state, tr_vec3 point, tr_vec3 normal)
{
    tr_map_rect rect = tr_tile_rect(&tile->resolution, tile->place);
    tr_to_floats(tr_sub(point, (tr_vec3){rect.min_x, 0, rect.min_z}), vertex->position[state]);
    uint8_t *bytes = vertex->normal_and_cover[state];
    bytes[0] = signed_byte(normal.x);
    bytes[1] = signed_byte(normal.y);
    bytes[2] = signed_byte(normal.z);
    bytes[3] = (uint8_t)(255 * cover_at(tile, point, normal) + 0.5);
}

static void make_vertices(tr_ground_tile *tile, const tr_box *extent, const samples *s)
{
    tr_map_rect rect = tr_tile_rect(&tile->resolution, tile->place);
    int width = tile->resolution.cells + 1;
    for (int row = 0; row < width; row++)
        for (int column = 0; column < width; column++) {
            tr_ground_vertex *vertex = &tile->vertices[row * width + column];
            tr_vec3 point = point_at(&rect, extent, s, column, row);
            if (row % 2 || column % 2)
                *vertex = tile->vertices[(row & ~1) * width + (column & ~1)];
            else
                set_state(tile, vertex, 1, point, normal_at(s, column, row, 2));
            set_state(tile, vertex, 0, point, normal_at(s, column, row, 1));
        }
}

static double foot_of(const tr_box *extent)
{
    return extent->min.y - FOOT * tr_max(extent->max.x - extent->min.x, extent->max.z - extent->min.z);
}

static void measure_quarter(tr_ground_tile *tile, const tr_box *extent, const samples *s, int quarter)
{
    tr_map_rect rect = tr_tile_rect(&tile->resolution, tile->place);
    int half = tile->resolution.cells / 2, west = quarter % 2 * half, north = quarter / 2 * half;
    tr_box box = TR_EMPTY_BOX;
    for (int row = north; row <= north + half; row++)
        for (int column = west; column <= west + half; column++)
            box = tr_box_join(box, tr_box_around(point_at(&rect, extent, s, column, row), TR_ZERO));
    if (box.min.x == box.max.x || box.min.z == box.max.z) {
        tile->boxes[quarter] = TR_EMPTY_BOX;
        return;
    }
    tile->edges[quarter] = (uint8_t)((box.min.x == extent->min.x) | (box.max.x == extent->max.x) << 1 |
                                     (box.min.z == extent->min.z) << 2 | (box.max.z == extent->max.z) << 3);
    if (tile->edges[quarter])
        box.min.y = tr_min(box.min.y, foot_of(extent));
    tile->boxes[quarter] = box;
}

static void add_foot(tr_ground_tile *tile, float foot)
{
    for (size_t i = 0; i < tile->vertex_count; i++) {
        tr_ground_vertex *copy = &tile->vertices[tile->vertex_count + i];
        *copy = tile->vertices[i];
        for (int state = 0; state < 2; state++)
            copy->position[state][1] = fminf(copy->position[state][1], foot);
    }
    tile->vertex_count *= 2;
}

static void make_mesh(tr_ground_tile *tile)
{
    tr_box extent = tr_land_extent(&tile->land);
    samples s = take_samples(tile, tile->resolution.cells);
    for (int quarter = 0; quarter < 4; quarter++)
        measure_quarter(tile, &extent, &s, quarter);
    bool has_side = tile->edges[0] | tile->edges[1] | tile->edges[2] | tile->edges[3];
    tile->vertex_count = (size_t)(tile->resolution.cells + 1) * (size_t)(tile->resolution.cells + 1);
    tile->vertices = tr_alloc(tile->vertex_count * (has_side ? 2 : 1), sizeof *tile->vertices);
    make_vertices(tile, &extent, &s);
    if (has_side)
        add_foot(tile, (float)foot_of(&extent));
    free(s.heights);
}

/* As filtering finds it in a map with every second texel. */
static tr_vec3 coarse_normal_at(const samples *s, int column, int row)
{
    int west = column & ~1, north = row & ~1, east = (column + 1) & ~1, south = (row + 1) & ~1;
    return tr_scale(tr_add(tr_add(normal_at(s, west, north, 2), normal_at(s, east, north, 2)),
                           tr_add(normal_at(s, west, south, 2), normal_at(s, east, south, 2))),
                    0.25);
}

static void make_map(tr_ground_tile *tile)
{
    int texels = tr_tile_texels(&tile->resolution, tile->place.level);
    bool next_is_coarser = tr_tile_texels(&tile->resolution, tile->place.level + 1) == texels;
    samples s = take_samples(tile, texels);
    tile->normals = tr_alloc((size_t)(texels + 1) * (size_t)(texels + 1), sizeof *tile->normals);
    for (int row = 0; row <= texels; row++)
        for (int column = 0; column <= texels; column++) {
            tr_vec3 own = normal_at(&s, column, row, 1);
            tr_vec3 next = next_is_coarser ? coarse_normal_at(&s, column, row) : own;
            uint8_t *texel = tile->normals[row * (texels + 1) + column];
            texel[0] = signed_byte(own.x);
            texel[1] = signed_byte(own.z);
            texel[2] = signed_byte(next.x);
            texel[3] = signed_byte(next.z);
        }
    free(s.heights);
}

static void make_tile(tr_job *job)
{
    tr_ground_tile *tile = (tr_ground_tile *)job;
    make_mesh(tile);
    if (tile->resolution.texels)
        make_map(tile);
}

tr_ground_tile *tr_tile_create(const tr_ground_resolution *resolution, tr_tile_place place, const tr_land *land,
                               const tr_placed_forest_list *forests)
{
    tr_ground_tile *tile = TR_NEW(tr_ground_tile);
    tile->job.work = make_tile;
    tile->place = place;
    tile->resolution = *resolution;
    tile->land = tr_land_snapshot(land, tr_tile_surroundings(resolution, place));
    TR_EACH (forest, *forests)
        TR_PUSH(tile->forests, *forest);
    return tile;
}

static void free_build_data(tr_ground_tile *tile)
{
    tr_land_free_snapshot(&tile->land);
    free(tile->forests.items);
    free(tile->vertices);
    free(tile->normals);
}

static void upload_map(tr_ground_tile *tile)
{
    int width = tr_tile_texels(&tile->resolution, tile->place.level) + 1;
    glGenTextures(1, &tile->map);
    glActiveTexture(GL_TEXTURE0 + TR_FIRST_MAP_UNIT);
    glBindTexture(GL_TEXTURE_2D, tile->map);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, width, width, 0, GL_RGBA, GL_UNSIGNED_BYTE, tile->normals);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
}

void tr_tile_upload(tr_ground_tile *tile, GLuint indices)
{
    glGenVertexArrays(1, &tile->vertex_array);
    glBindVertexArray(tile->vertex_array);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, indices);
    glGenBuffers(1, &tile->buffer);
    glBindBuffer(GL_ARRAY_BUFFER, tile->buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(tile->vertex_count * sizeof *tile->vertices), tile->vertices,
                 GL_STATIC_DRAW);
    for (GLuint state = 0; state < 2; state++) {
        glEnableVertexAttribArray(state);
        glVertexAttribPointer(state, 3, GL_FLOAT, GL_FALSE, sizeof *tile->vertices,
                              tr_gl_offset(state * sizeof(float[3])));
        glEnableVertexAttribArray(2 + state);
        glVertexAttribPointer(2 + state, 4, GL_UNSIGNED_BYTE, GL_TRUE, sizeof *tile->vertices,
                              tr_gl_offset(offsetof(tr_ground_vertex, normal_and_cover) + state * sizeof(uint8_t[4])));
    }
    if (tile->normals)
        upload_map(tile);
    free_build_data(tile);
}

void tr_tile_destroy(tr_ground_tile *tile)
{
    if (!tile->vertex_array)
        free_build_data(tile);
    glDeleteVertexArrays(1, &tile->vertex_array);
    glDeleteBuffers(1, &tile->buffer);
    glDeleteTextures(1, &tile->map);
    free(tile);
}

typedef TR_ARRAY(uint16_t) index_list;

/* Anticlockwise, and cut from the first corner to the third. */
static void add_quad(index_list *list, int a, int b, int c, int d)
{
    int corners[] = {a, b, c, a, c, d};
    for (size_t i = 0; i < TR_COUNT(corners); i++)
        TR_PUSH(*list, (uint16_t)corners[i]);
}

static void add_sides(index_list *list, int cells, int north_west)
{
    int width = cells + 1, half = cells / 2, foot = width * width;
    int starts[] = {0, half * width + half, half, half * width}, steps[] = {width, -width, -1, 1};
    for (int side = 0; side < 4; side++)
        for (int i = 0; i < half; i++) {
            int from = north_west + starts[side] + i * steps[side], to = from + steps[side];
            add_quad(list, from, from + foot, to + foot, to);
        }
}

GLuint tr_tile_make_indices(int cells)
{
    int width = cells + 1, half = cells / 2, corners[] = {0, half, half * width, half * width + half};
    index_list list = {0};
    for (int quarter = 0; quarter < 4; quarter++)
        for (int i = 0; i < half * half; i++) {
            int corner = corners[quarter] + i / half * width + i % half;
            add_quad(&list, corner, corner + width, corner + width + 1, corner + 1);
        }
    for (int quarter = 0; quarter < 4; quarter++)
        add_sides(&list, cells, corners[quarter]);
    GLuint buffer;
    glGenBuffers(1, &buffer);
    glBindVertexArray(0);
    glBindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffer);
    glBufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(list.count * sizeof *list.items), list.items, GL_STATIC_DRAW);
    free(list.items);
    return buffer;
}
