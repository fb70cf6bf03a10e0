/* glTF's meshes, scenes and animations. */
#include "gltf_file.h"

#include <meshoptimizer.h>

static void quantized_attributes_are_read(void **state)
{
    glb file = {0};
    int interleaved = add_view(&file, (int16_t[]){-2, 0, 0, 99, 300, 0, 0, 99, 0, 400, 0, 99}, 24, ",'byteStride':8");
    add_accessor(&file, interleaved, TR_GLTF_SHORT, "VEC3", 3, "");
    add_accessor(&file, add_view(&file, (int8_t[]){0, 0, -128, 0, 0, -127, 0, 0, -127}, 9, ",'byteStride':3"),
                 TR_GLTF_BYTE, "VEC3", 3, NORMALIZED);
    add_accessor(&file, VIEW(&file, uint8_t, 51, 255, 0, 0, 0, 0), TR_GLTF_UNSIGNED_BYTE, "VEC2", 3, NORMALIZED);
    add_accessor(&file, VIEW(&file, uint16_t, 65535, 14146, [8] = 0), TR_GLTF_UNSIGNED_SHORT, "VEC3", 3, NORMALIZED);
    tr_model *model = import_glb(&file, "'extensionsRequired':['KHR_mesh_quantization']," PRIMITIVE(
                                            "'attributes':{'POSITION':0,'NORMAL':1,'TEXCOORD_0':2,'COLOR_0':3}"));
    assert_draws(model, 1, (tr_vec3){-2, 0, 0}, (tr_vec3){300, 400, 0});
    const tr_vertex *vertex = model->geometries.items[0]->vertices.items;
    assert_numbers(vertex->normal, 0, 0, -1);
    assert_numbers(vertex->uv, 0.2, 1);
    assert_memory_equal(vertex->color, ((uint8_t[]){255, 128, 0, 255}), 4);
    tr_model_release(model);
}

static void sparse_accessors_change_their_base_or_zeros(void **state)
{
    glb file = triangle_file();
    VIEW(&file, uint8_t, 2);
    VIEW(&file, float, 0, 5, 7);
    const char *sparse =
        ",'sparse':{'count':1,'indices':{'bufferView':1,'componentType':5121},'values':{'bufferView':2}}";
    add_accessor(&file, 0, TR_GLTF_FLOAT, "VEC3", 3, sparse);
    add_accessor(&file, -1, TR_GLTF_FLOAT, "VEC3", 3, sparse);
    tr_model *model = import_glb(&file, PRIMITIVE("'attributes':{'POSITION':1},'targets':[{'POSITION':2}]"));
    assert_draws(model, 1, TR_ZERO, (tr_vec3){1, 5, 7});
    const tr_morph_vertex *shifts = model->geometries.items[0]->morphs.items[0].shifts.items;
    assert_numbers(shifts[1].position, 0, 0, 0);
    assert_numbers(shifts[2].position, 0, 5, 7);
    tr_model_release(model);
}

static void every_mode_makes_its_faces(void **state)
{
    /* Each digit is a corner, by its x. */
    static const char *const wanted[] = {"1234", "1234", "12233441", "122334", "123", "123243", "123134"};
    for (int mode = 0; mode < 7; mode++) {
        glb file = {0};
        FLOATS(&file, "VEC3", 5, 0, 0, 0, 1, 0, 0, 2, 1, 0, 3, 0, 0, 4, 2, 0);
        add_accessor(&file, VIEW(&file, uint8_t, 1, 2, 3, 4), TR_GLTF_UNSIGNED_BYTE, "SCALAR", 4, "");
        char *members = tr_format(PRIMITIVE(TRIANGLE ",'indices':1.0,'mode':%d"), mode), got[16] = "";
        tr_model *model = import_glb(&file, members);
        const tr_geometry *geometry = model->geometries.items[0];
        assert_int_equal(geometry->topology, mode == 0 ? TR_POINTS : mode < 4 ? TR_LINES : TR_TRIANGLES);
        for (size_t i = 0; i < geometry->indices.count; i++)
            got[i] = (char)('0' + (int)geometry->vertices.items[geometry->indices.items[i]].position[0]);
        assert_string_equal(got, wanted[mode]);
        tr_model_release(model);
        free(members);
    }
}

static void add_varint(tr_buffer *stream, uint32_t number)
{
    for (; number > 127; number >>= 7)
        tr_buffer_append(stream, &(uint8_t){number % 128 + 128}, 1);
    tr_buffer_append(stream, &(uint8_t){(uint8_t)number}, 1);
}

/* In Draco's sequential encoding, with its indices and values left raw. */
static void draco_meshes_may_have_32_bit_indices(void **state)
{
    enum { FACES = 22000, POINTS = FACES * 3 };
    tr_buffer stream = {0};
    tr_buffer_append(&stream, "DRACO\2\2\1\0\0\0", 11);
    add_varint(&stream, FACES);
    add_varint(&stream, POINTS);
    add_varint(&stream, 1); /* the corners are not compressed */
    for (uint32_t i = 0; i < POINTS; i++)
        add_varint(&stream, i);
    /* One decoder, of one attribute: a position of three floats, with the id 7. */
    tr_buffer_append(&stream, (char[]){1, 1, 0, 9, 3, 0, 7, 0}, 8);
    for (int i = 0; i < POINTS; i++)
        tr_buffer_append(&stream, (float[]){i == POINTS - 2 ? 2 : 0, i == POINTS - 1 ? 3 : 0, 0}, sizeof(float[3]));
    glb file = {0};
    add_view(&file, stream.items, stream.count, "");
    add_view(&file, stream.items, 40, "");
    add_accessor(&file, -1, TR_GLTF_FLOAT, "VEC3", POINTS, "");
    add_accessor(&file, -1, TR_GLTF_UNSIGNED_INT, "SCALAR", POINTS, "");
#define DRACO(view)                                                                                  \
    PRIMITIVE(TRIANGLE ",'indices':1,'extensions':{'KHR_draco_mesh_compression':{'bufferView':" view \
                       ",'attributes':{'POSITION':7}}}")
    assert_imports("a", pack(&file, DRACO("0")), FACES, TR_ZERO, (tr_vec3){2, 3, 0});
    assert_refused("a", pack(&file, DRACO("1")), "Draco compression cannot be read");
    free_glb(&file);
    free(stream.items);
}

static int add_meshopt_view(glb *file, const void *packed, size_t size, int stride, const char *mode)
{
    tr_buffer_print(&file->views,
                    ",{'buffer':1,'byteLength':%d,'extensions':{'EXT_meshopt_compression':{'buffer':0,"
                    "'byteOffset':%zu,'byteLength':%zu,'byteStride':%d,'count':3,%s}}}",
                    stride * 3, file->binary.count, size, stride, mode);
    tr_buffer_append(&file->binary, packed, size);
    tr_buffer_append(&file->binary, "\0\0\0", -size % 4);
    return file->view_count++;
}

static void meshopt_views_are_decoded_and_filtered(void **state)
{
    glb file = triangle_file();
    unsigned char filtered[36], packed[1024];
    meshopt_encodeFilterExp(filtered, 3, 12, 16, (float[]){0, 0, 0, 4, 0, 0, 0, 0.5F, 0});
    size_t size = meshopt_encodeVertexBuffer(packed, sizeof packed, filtered, 3, 12);
    add_accessor(&file, add_meshopt_view(&file, packed, size, 12, "'mode':'ATTRIBUTES','filter':'EXPONENTIAL'"),
                 TR_GLTF_FLOAT, "VEC3", 3, "");
    add_accessor(&file, add_meshopt_view(&file, packed, size, 13, "'mode':'ATTRIBUTES'"), TR_GLTF_FLOAT, "VEC3", 3, "");
    size = meshopt_encodeIndexBuffer(packed, sizeof packed, (unsigned[]){0, 1, 2}, 3);
    add_accessor(&file, add_meshopt_view(&file, packed, size, 2, "'mode':'TRIANGLES'"), TR_GLTF_UNSIGNED_SHORT,
                 "SCALAR", 3, "");
    assert_imports("a", pack(&file, PRIMITIVE("'attributes':{'POSITION':1},'indices':3")), 1, TR_ZERO,
                   (tr_vec3){4, 0.5, 0});
    assert_refused("a", pack(&file, PRIMITIVE("'attributes':{'POSITION':2}")), "buffer view 2 is corrupt");
    free_glb(&file);
}

static void each_skin_of_a_mesh_keeps_its_four_strongest_joints(void **state)
{
    glb file = triangle_file();
    add_accessor(&file, VIEW(&file, uint8_t, 0, 1, 2, 3, [11] = 0), TR_GLTF_UNSIGNED_BYTE, "VEC4", 3, "");
    add_accessor(&file, VIEW(&file, uint8_t, 5, 25, 25, 100, [11] = 0), TR_GLTF_UNSIGNED_BYTE, "VEC4", 3, NORMALIZED);
    add_accessor(&file, VIEW(&file, uint8_t, 4, [11] = 0), TR_GLTF_UNSIGNED_BYTE, "VEC4", 3, "");
    add_accessor(&file, VIEW(&file, uint8_t, 100, [11] = 0), TR_GLTF_UNSIGNED_BYTE, "VEC4", 3, NORMALIZED);
    FLOATS(&file, "MAT4", 5, [16 + 13] = -6, [79] = 0);
    tr_model *model = import_glb(
        &file,
        "'scenes':[{'nodes':[0,1,2,3]}],'nodes':[{'mesh':0,'skin':0},{'mesh':0,'skin':1},{'name':'a'},{'name':'\\u0062'"
        "}],"
        "'skins':[{'joints':[2,2,2,2,2]},{'joints':[3,3,3,3,3],'inverseBindMatrices':5}],'meshes':[{'primitives':[{"
        "'attributes':{'POSITION':0,'JOINTS_0':1,'WEIGHTS_0':2,'JOINTS_1':3,'WEIGHTS_1':4}}]}]");
    const tr_geometry *first = model->geometries.items[0], *second = model->geometries.items[1];
    assert_int_equal(first->joints.count, 4);
    assert_numbers(first->influences.items[0].weights, 0.4, 0.1, 0.1, 0.4);
    assert_memory_equal(first->influences.items[0].joints, ((uint16_t[]){3, 0, 1, 2}), sizeof(uint16_t[4]));
    assert_int_equal(first->joints.items[0].node, node_named(model, "a"));
    assert_near(tr_affine_determinant(&first->joints.items[0].inverse_bind), 1);
    assert_int_equal(second->joints.items[0].node, node_named(model, "b"));
    assert_near(second->joints.items[0].inverse_bind.origin.y, -6);
    tr_model_release(model);
}

static void keys_may_be_stepped_cubic_or_quantized(void **state)
{
    glb file = triangle_file();
    FLOATS(&file, "SCALAR", 2, 0, 2);
    FLOATS(&file, "VEC3", 6, 1, 0, 0, 2, 0, 0, 3, 0, 0, 4, 0, 0, 5, 0, 0, 6, 0, 0);
    add_accessor(&file, VIEW(&file, int8_t, 0, 0, 0, 127, 0, -90, 0, 90), TR_GLTF_BYTE, "VEC4", 2, NORMALIZED);
    tr_model *model = import_glb(
        &file,
        "'nodes':[{'mesh':0,'weights':[0.25]},{'mesh':0}],'meshes':[{'name':'face','weights':[0.5],'primitives':["
        "{" TRIANGLE ",'targets':[{'POSITION':0}]}]}],'animations':[{'samplers':[{'input':1,'output':2,'interpolation':"
        "'CUBICSPLINE'},"
        "{'input':1,'output':3},{'input':1,'output':1,'interpolation':'STEP'}],'channels':["
        "{'sampler':0,'target':{'node':0,'path':'translation'}},{'sampler':1,'target':{'node':0,'path':'rotation'}},"
        "{'sampler':2,'target':{'node':0,'path':'weights'}}]},"
        "{'samplers':[{'input':1,'output':3}],'channels':[{'sampler':0,'target':{'node':1,'path':'rotation'}}]}]");
    assert_near(model->geometries.items[0]->morphs.items[0].weight, 0.25);
    assert_near(model->geometries.items[1]->morphs.items[0].weight, 0.5);
    assert_string_equal(model->clips.items[0].name, "animation");
    assert_string_equal(model->clips.items[1].name, "animation2");
    assert_near(model->clips.items[0].duration, 2);
    const tr_clip_track *tracks = model->clips.items[0].tracks.items;
    assert_numbers(tracks[0].values.items, 2, 0, 0, 5, 0, 0);
    assert_numbers(tracks[0].slopes.items, 1, 0, 0, 3, 0, 0, 4, 0, 0, 6, 0, 0);
    assert_numbers(tracks[1].values.items, 0, 0, 0, 1, 0, -M_SQRT1_2, 0, M_SQRT1_2);
    assert_int_equal(tracks[2].node, node_named(model, "face"));
    assert_numbers(tracks[2].times.items, 0, 2, 2);
    assert_numbers(tracks[2].values.items, 0, 0, 2);
    tr_model_release(model);
}

static void instances_share_one_geometry(void **state)
{
    glb file = triangle_file();
    FLOATS(&file, "VEC3", 2, 0, 0, 0, 10, 0, 0);
    FLOATS(&file, "VEC3", 2, 1, 1, 1, 2, 3, 1);
    tr_model *model =
        import_glb(&file, "'meshes':[{'primitives':[{" TRIANGLE "}]}],'nodes':[{'mesh':0,'scale':[2,1,1],"
                          "'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':1,'SCALE':2}}}}]");
    assert_draws(model, 2, TR_ZERO, (tr_vec3){24, 3, 0});
    assert_int_equal(model->geometries.count, 1);
    tr_model_release(model);
}

static void sparse_indices_need_no_buffer_view(void **state)
{
    glb file = triangle_file();
    VIEW(&file, uint8_t, 1, 2);
    add_accessor(&file, -1, TR_GLTF_UNSIGNED_BYTE, "SCALAR", 3,
                 ",'sparse':{'count':2,'indices':{'bufferView':1,'componentType':5121},'values':{'bufferView':1}}");
    tr_model *model = import_glb(&file, PRIMITIVE(TRIANGLE ",'indices':1"));
    assert_draws(model, 1, TR_ZERO, (tr_vec3){1, 1, 0});
    tr_model_release(model);
}

static void flat_normals_turn_with_a_morph(void **state)
{
    glb file = triangle_file();
    FLOATS(&file, "VEC3", 3, 0, 0, 0, 0, 0, 0, 0, -1, -1);
    tr_model *model = import_glb(&file, PRIMITIVE(TRIANGLE ",'targets':[{'POSITION':1}]"));
    const tr_geometry *geometry = model->geometries.items[0];
    for (size_t i = 0; i < 3; i++) {
        assert_numbers(geometry->vertices.items[i].normal, 0, 0, 1);
        assert_numbers(geometry->morphs.items[0].shifts.items[i].normal, 0, 1, -1);
    }
    tr_model_release(model);
}

static void lights_and_cameras_hang_on_their_nodes(void **state)
{
    glb file = triangle_file();
    tr_model *model = import_glb(
        &file,
        "'meshes':[{'primitives':[{" TRIANGLE "}]}],'nodes':[{'mesh':0,'children':[1,2]},"
        "{'name':'lamp','extensions':{'KHR_lights_punctual':{'light':0}}},{'name':'eye','camera':0}],"
        "'cameras':[{'type':'orthographic','orthographic':{'xmag':1,'ymag':2,'znear':0.5,'zfar':9}}],"
        "'extensions':{'KHR_lights_punctual':{'lights':[{'type':'spot','color':[1,0.5,0],'intensity':20,'spot':{}}]}}");
    const tr_model_light *light = model->lights.items;
    assert_true(light->node == node_named(model, "lamp") && light->kind == TR_MODEL_SPOT_LIGHT);
    assert_numbers(light->color, 1, 0.5, 0);
    assert_numbers(((float[]){light->intensity, light->range, light->outer_angle}), 20, 0, M_PI / 4);
    const tr_model_camera *camera = model->cameras.items;
    assert_true(camera->node == node_named(model, "eye") && camera->orthographic);
    assert_numbers(((float[]){camera->height, camera->near, camera->far}), 4, 0.5, 9);
    tr_model_release(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(quantized_attributes_are_read),
        cmocka_unit_test(sparse_accessors_change_their_base_or_zeros),
        cmocka_unit_test(sparse_indices_need_no_buffer_view),
        cmocka_unit_test(flat_normals_turn_with_a_morph),
        cmocka_unit_test(every_mode_makes_its_faces),
        cmocka_unit_test(draco_meshes_may_have_32_bit_indices),
        cmocka_unit_test(meshopt_views_are_decoded_and_filtered),
        cmocka_unit_test(each_skin_of_a_mesh_keeps_its_four_strongest_joints),
        cmocka_unit_test(keys_may_be_stepped_cubic_or_quantized),
        cmocka_unit_test(instances_share_one_geometry),
        cmocka_unit_test(lights_and_cameras_hang_on_their_nodes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
