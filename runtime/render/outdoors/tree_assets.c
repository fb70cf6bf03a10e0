/* Uploads the trees' meshes, bakes their impostors, and draws both. */
#include "render/outdoors/tree_assets.h"

#include "render/gpu/state.h"
#include "render/outdoors/tree_texture.h"

/* As in tree.vert.glsl. */
enum { IN_PLACE, IN_VARIATION, IN_RANK, IN_ORIGIN, IN_POSITION, IN_NORMAL, IN_FOLIAGE };

/* The impostors' maps have a column for each variant, and a row for each view, from level to straight down. */
enum { VIEWS = 4, FRAME_WIDTH = 128, FRAME_HEIGHT = 256, COARSEST_LEVEL = 5 };

enum { QUADS_PER_DRAW = 2048 };

static const char VERTEX_SOURCE[] = {
#include "shaders/tree.vert.glsl.inc"
};
static const char FRAGMENT_SOURCE[] = {
#include "shaders/tree.frag.glsl.inc"
};

const tr_shader TR_TREE_SHADER = {
    VERTEX_SOURCE, FRAGMENT_SOURCE, {"foliageMap", "colorMap", "normalMap"}, {"IMPOSTOR", "BAKING", "BAKING_NORMALS"}};

static void point_at(GLuint attribute, GLint count, GLenum type, size_t stride, size_t offset)
{
    glEnableVertexAttribArray(attribute);
    glVertexAttribPointer(attribute, count, type, GL_FALSE, (GLsizei)stride, tr_gl_offset(offset));
}

static void make_meshes(tr_tree_assets *assets)
{
    tr_tree_mesh mesh = {0};
    for (int variant = 0; variant < TR_TREE_VARIANTS; variant++) {
        tr_shape_tree(&mesh, variant);
        assets->first_index[variant + 1] = mesh.indices.count;
    }
    glGenVertexArrays(1, &assets->meshes);
    glBindVertexArray(assets->meshes);
    assets->vertices =
        tr_gl_static_buffer(GL_ARRAY_BUFFER, mesh.vertices.items, mesh.vertices.count * sizeof(tr_tree_vertex));
    assets->indices =
        tr_gl_static_buffer(GL_ELEMENT_ARRAY_BUFFER, mesh.indices.items, mesh.indices.count * sizeof(uint16_t));
    point_at(IN_POSITION, 3, GL_FLOAT, sizeof(tr_tree_vertex), offsetof(tr_tree_vertex, position));
    point_at(IN_NORMAL, 3, GL_FLOAT, sizeof(tr_tree_vertex), offsetof(tr_tree_vertex, normal));
    point_at(IN_FOLIAGE, 4, GL_FLOAT, sizeof(tr_tree_vertex), offsetof(tr_tree_vertex, uv));
    free(mesh.vertices.items);
    free(mesh.indices.items);
}

/* Impostors are not instanced, since software OpenGL is slow to begin each instance. */
static void make_quads(tr_tree_assets *assets)
{
    static const int corners[] = {0, 1, 2, 1, 3, 2};
    uint16_t indices[6 * QUADS_PER_DRAW];
    for (int i = 0; i < 6 * QUADS_PER_DRAW; i++)
        indices[i] = (uint16_t)(i / 6 * 4 + corners[i % 6]);
    glGenVertexArrays(1, &assets->impostors);
    glBindVertexArray(assets->impostors);
    assets->quads = tr_gl_static_buffer(GL_ELEMENT_ARRAY_BUFFER, indices, sizeof indices);
}

static void set_origin(tr_vec3 origin, double extra)
{
    glVertexAttrib4f(IN_ORIGIN, (float)origin.x, (float)origin.y, (float)origin.z, (float)extra);
}

size_t tr_draw_tree(const tr_tree_assets *assets, const tr_tree_instance *tree, tr_vec3 origin)
{
    size_t first = assets->first_index[tree->variant], count = assets->first_index[tree->variant + 1] - first;
    glBindVertexArray(assets->meshes);
    glVertexAttrib4f(IN_PLACE, tree->foot[0], tree->foot[1], tree->foot[2], tree->height);
    glVertexAttrib4f(IN_VARIATION, tree->variant, tree->turn, tree->tint, tree->lean);
    set_origin(origin, 0);
    glDrawElements(GL_TRIANGLES, (GLsizei)count, GL_UNSIGNED_SHORT, tr_gl_offset(first * sizeof(uint16_t)));
    return count / 3;
}

void tr_upload_impostors(GLuint *buffer, const tr_tree_instance *trees, size_t count, GLenum usage)
{
    tr_tree_instance *corners = tr_alloc(4 * count, sizeof *corners);
    for (size_t i = 0; i < 4 * count; i++)
        corners[i] = trees[i / 4];
    if (!*buffer)
        glGenBuffers(1, buffer);
    glBindBuffer(GL_ARRAY_BUFFER, *buffer);
    glBufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(4 * count * sizeof *corners), corners, usage);
    free(corners);
}

size_t tr_draw_impostors(const tr_tree_assets *assets, GLuint buffer, size_t count, tr_vec3 origin, double rank_limit)
{
    glBindVertexArray(assets->impostors);
    glBindBuffer(GL_ARRAY_BUFFER, buffer);
    set_origin(origin, rank_limit);
    for (size_t first = 0; first < count; first += QUADS_PER_DRAW) {
        size_t start = 4 * first * sizeof(tr_tree_instance), left = count - first;
        point_at(IN_PLACE, 4, GL_FLOAT, sizeof(tr_tree_instance), start + offsetof(tr_tree_instance, foot));
        point_at(IN_RANK, 1, GL_FLOAT, sizeof(tr_tree_instance), start + offsetof(tr_tree_instance, rank));
        point_at(IN_VARIATION, 4, GL_UNSIGNED_BYTE, sizeof(tr_tree_instance),
                 start + offsetof(tr_tree_instance, variant));
        glDrawElements(GL_TRIANGLES, 6 * (left < QUADS_PER_DRAW ? (GLsizei)left : QUADS_PER_DRAW), GL_UNSIGNED_SHORT,
                       NULL);
    }
    return 2 * count;
}

/* The map is cleared to zero, so that colours at edges come out multiplied by their opacity. */
static GLuint bake(const tr_tree_assets *assets, tr_draw_context *context, unsigned features)
{
    tr_target atlas = {0};
    tr_target_format format = {TR_TREE_VARIANTS * FRAME_WIDTH, VIEWS * FRAME_HEIGHT, GL_RGBA8, GL_DEPTH_COMPONENT16};
    if (!tr_target_prepare(&atlas, format, NULL))
        return 0;
    tr_begin_pass(&(tr_render_pass){&atlas, .clears_color = true, .clears_depth = true});
    tr_bind_texture(0, assets->maps[TR_TREE_FOLIAGE_MAP]);
    tr_use_shader(&context->programs, &TR_TREE_SHADER, features);
    for (int view = 0; view < VIEWS; view++)
        for (int variant = 0; variant < TR_TREE_VARIANTS; variant++) {
            tr_begin_pass(
                &(tr_render_pass){&atlas, {variant * FRAME_WIDTH, view * FRAME_HEIGHT, FRAME_WIDTH, FRAME_HEIGHT}});
            tr_draw_tree(assets, &(tr_tree_instance){.variant = (uint8_t)variant, .lean = (uint8_t)view}, TR_ZERO);
        }
    GLuint map = atlas.color;
    atlas.color = 0; /* it outlives the target */
    tr_target_free(&atlas);
    tr_bind_texture(0, map);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAX_LEVEL, COARSEST_LEVEL);
    glGenerateMipmap(GL_TEXTURE_2D);
    return map;
}

static void make_impostors(tr_tree_assets *assets, tr_draw_context *context)
{
    /* A browser will not draw while a block has no buffer, used or not. */
    tr_draw_context_set_block(context, TR_PASS_BLOCK, &(tr_pass_uniforms){0}, sizeof(tr_pass_uniforms));
    assets->maps[TR_IMPOSTOR_COLOR_MAP] = bake(assets, context, TR_BAKING);
    assets->maps[TR_IMPOSTOR_NORMAL_MAP] = bake(assets, context, TR_BAKING | TR_BAKING_NORMALS);
}

void tr_tree_assets_make(tr_tree_assets *assets, tr_draw_context *context)
{
    make_meshes(assets);
    make_quads(assets);
    glActiveTexture(GL_TEXTURE0 + TR_FIRST_MAP_UNIT);
    assets->maps[TR_TREE_FOLIAGE_MAP] = tr_make_tree_texture();
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    make_impostors(assets, context);
}

void tr_tree_assets_bind_maps(const tr_tree_assets *assets, bool filtered)
{
    for (GLuint i = 0; i < TR_TREE_MAPS; i++) {
        glActiveTexture(GL_TEXTURE0 + TR_FIRST_MAP_UNIT + i);
        glBindTexture(GL_TEXTURE_2D, assets->maps[i]);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER,
                        filtered ? GL_LINEAR_MIPMAP_LINEAR : GL_NEAREST_MIPMAP_NEAREST);
        glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, filtered ? GL_LINEAR : GL_NEAREST);
    }
}

void tr_tree_assets_free(tr_tree_assets *assets)
{
    glDeleteVertexArrays(2, (GLuint[]){assets->meshes, assets->impostors});
    glDeleteBuffers(3, (GLuint[]){assets->vertices, assets->indices, assets->quads});
    glDeleteTextures(TR_TREE_MAPS, assets->maps);
}
