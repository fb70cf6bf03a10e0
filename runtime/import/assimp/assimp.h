/* Reading through Assimp. A format's own file prepares the input, and describes what Assimp makes of it. */
#pragma once

#include "import/format.h"
#include "import/formats/mtl.h"
#include "import/origin.h"

#include <assimp/scene.h>

typedef struct tr_conversion tr_conversion;

typedef struct {
    const char *title;     /* for messages */
    const char *extension; /* picks Assimp's reader */
    bool ignores_normals;  /* the file's are not to be trusted */
    bool morphs_start_off; /* Assimp gives them a weight that the file does not have */
    /* The rest may be NULL. */
    bool (*is_default_material)(const struct aiScene *scene, unsigned index);
    tr_affine (*root_frame)(const struct aiScene *scene); /* in place of Assimp's */
    /* Fills `bytes` with a side file. Without this, one that is missing is fatal. */
    void (*fetch)(tr_import_job *job, tr_mtl_maps *maps, const char *name, tr_buffer *bytes);
    tr_mtl_maps *maps;           /* which `fetch` fills */
    const tr_points *far_points; /* for which the file has placeholders */
    void (*finish)(tr_conversion *conversion, tr_bytes file);
} tr_dialect;

bool tr_assimp_read(tr_import_job *job, tr_bytes file, const tr_dialect *dialect);

/* The rest is shared by the files that turn Assimp's scene into a model. */

/* What one of Assimp's nodes became. Its meshes are on it, or else each on one of the nodes that follow it. */
typedef struct {
    tr_link link;
    const struct aiNode *from;
    uint32_t node, first_mesh_node, mesh_nodes;
} tr_converted_node;

typedef struct {
    uint32_t geometries[3]; /* by topology, or TR_NONE */
    bool converted;
} tr_converted_mesh;

struct tr_conversion {
    tr_import_job *job;
    const tr_dialect *dialect;
    const struct aiScene *scene;
    TR_ARRAY(tr_converted_node) nodes;
    tr_table nodes_by_name;
    tr_converted_mesh *meshes;
};

bool tr_convert_scene(tr_conversion *conversion);

/* The next node of that name after `previous`, which is NULL at first; then NULL. */
const tr_converted_node *tr_next_named(const tr_conversion *conversion, const char *name,
                                       const tr_converted_node *previous);

/* The node that a bone or track of that name most likely means, or TR_NONE. */
uint32_t tr_node_named(const tr_conversion *conversion, const char *name);

tr_affine tr_affine_from_assimp(const struct aiMatrix4x4 *m);

/* Joints are left holding the index of their bone in the mesh, until the nodes are known. */
bool tr_convert_mesh(tr_conversion *conversion, const struct aiMesh *mesh, tr_converted_mesh *result);

typedef struct {
    tr_model_material model_material; /* its maps are borrowed */
    bool plain, two_sided;
    unsigned uv_set;
    double uv_map[2][3]; /* from Assimp's (u, v, 1) to ours */
} tr_converted_material;

tr_converted_material tr_convert_material(tr_conversion *conversion, unsigned index);
void tr_expect_textures(tr_conversion *conversion);

/* The number, or `otherwise` if the material lacks it. */
double tr_material_number(const struct aiMaterial *material, const char *key, unsigned type, unsigned index,
                          double otherwise);

void tr_convert_clips(tr_conversion *conversion);
