/* The formats that Troupe reads by itself. */
#include "fixture.h"

#define ASC_START                                                                                             \
    "Named object: \"wedge\"\r\nTri-mesh, Vertices: 3 Faces: 1\r\nVertex 0: X:0 Y:0 Z:0\r\n\r\n   Page 2\r\n" \
    "Vertex 1:\tX: 1,5 Y: 2 Z: 0\r\nVertex 2: X:0 Y:0 Z:3\r\n"
#define VRML "#VRML V2.0 utf8\n"

static void asc_is_turned_upright_and_coloured_by_name(void **state)
{
    tr_model *model = import(FILES({"a.txt", BYTES(ASC_START "Face 0: A:0 B:1 C:2 AB:1\r\nMaterial:\"r255g0b0a51\"")}));
    assert_draws(model, 1, (tr_vec3){0, 0, -2}, (tr_vec3){1.5, 3, 0});
    assert_int_equal(node_named(model, "wedge"), 0);
    const float *base = model->geometries.items[0]->material->values.base;
    assert_near(base[0], 1);
    assert_near(base[1], 0);
    assert_near(base[3], 0.8);
    tr_model_release(model);
    assert_refused("a.asc", BYTES(ASC_START), "cut short");
    assert_refused("a.asc", BYTES(ASC_START "Face 0: A:0 B:1 C:3"), "line 8");
}

static void point_clouds_take_both_spellings(void **state)
{
    assert_imports("a", BYTES("2\nX: 1 Y: 2 Z: 3\nX -1,5 Y 0 Z 4"), 2, (tr_vec3){-1.5, 0, 3}, (tr_vec3){1, 2, 4});
    assert_refused("a.pc", BYTES("2\nX: 1 Y: 2 Z: 3\n"), "1 of its 2");
}

static void s3d_has_parts_and_textures(void **state)
{
    tr_model *model = import(FILES({"a", BYTES("// v\n103\n// n\n1,1,3,1,1,0,0\n// p\n0,3,0,1,\"sail\"\n// t\nt.tga\n"
                                               "// f\n0, 0,128,64, 1,0,0, 2,0,0\n// v\n0,0,0\n1,0,0\n0,2,3\n")},
                                   {"t.tga", ORANGE_TGA}));
    assert_draws(model, 1, TR_ZERO, (tr_vec3){1, 2, 3});
    assert_int_equal(node_named(model, "sail"), 0);
    assert_near(model->geometries.items[0]->vertices.items[0].uv[0], 0.5);
    assert_near(model->geometries.items[0]->vertices.items[0].uv[1], 0.25);
    assert_int_equal(model->images.count, 1);
    tr_model_release(model);
}

static void vrml_shares_what_it_reuses_and_warns_once(void **state)
{
    tr_model *model = import(FILES({"a", BYTES(VRML "PROTO P [] { Group {} } DEF B Shape { geometry Box {} } Fog {} "
                                                    "Transform { translation 5 0 0 children USE B } ROUTE A.b TO C.d "
                                                    "Switch { choice USE B } Inline { url \"sub/b.wrl\" }")},
                                   {"sub/b.wrl", BYTES(VRML "Inline { url \"c.wrl\" }")},
                                   {"sub/c.wrl", BYTES(VRML "Shape { geometry Box { size 1 8 1 } }")}));
    assert_draws(model, 36, (tr_vec3){-1, -4, -1}, (tr_vec3){6, 4, 1});
    assert_int_equal(model->geometries.count, 2);
    assert_int_equal(model->warnings.count, 1);
    assert_non_null(strstr(model->warnings.items[0], "PROTO, ROUTE, Fog"));
    tr_model_release(model);
}

static void vrml_solids_face_outwards(void **state)
{
    tr_model *model = import(FILES({"a", BYTES(VRML "Shape { geometry Cone {} } Shape { geometry Cylinder {} } "
                                                    "Shape { geometry Sphere {} }")}));
    TR_EACH (geometry, model->geometries)
        for (size_t i = 0; i < (*geometry)->indices.count; i += 3) {
            const uint32_t *face = (*geometry)->indices.items + i;
            tr_vec3 corner = tr_from_floats((*geometry)->vertices.items[*face].position);
            assert_true(tr_dot(tr_geometry_face_vector(*geometry, face), corner) > 0);
        }
    tr_model_release(model);
}

/* Stretching threefold along the diagonal takes (1, 0, 0) to (2, 1, 0). */
static void shear_is_kept_exactly(void **state)
{
    assert_imports("a",
                   BYTES(VRML "Transform { scale 3 1 1 scaleOrientation 0 0 1 0.785398163 children "
                              "Shape { geometry PointSet { coord Coordinate { point [1 0 0] } } } }"),
                   1, (tr_vec3){2, 1, 0}, (tr_vec3){2, 1, 0});
}

static void vrml_cannot_grow_without_end(void **state)
{
    tr_buffer text = {0};
    tr_buffer_print(&text, VRML "DEF A Group {}");
    for (int i = 0; i < 40; i++)
        tr_buffer_print(&text, " DEF A Group { children [ USE A USE A ] }");
    assert_refused("a", tr_bytes_of(&text), "parts");
    for (int i = 0; i < 5000; i++)
        tr_buffer_print(&text, " Group { children");
    assert_refused("a", tr_bytes_of(&text), "nested too deeply");
    free(text.items);
    assert_refused("a", BYTES(VRML "Shape { geometry Box { size 1"), "cut short");
}

static void a_picture_is_one_image(void **state)
{
    tr_model *model = import(FILES({"a", ORANGE_TGA}));
    assert_true(tr_model_is_image(model));
    assert_memory_equal(model->images.items[0]->pixels, "\xff\x80\0\xff", 4);
    tr_model_release(model);
    assert_refused("a", (tr_bytes){ORANGE_TGA.data, ORANGE_TGA.size - 1}, "cut short");
    assert_refused("a", BYTES("\x89PNG\r\n\x1a\n\0\0"), "cut short");
    assert_refused("a", BYTES("\xff\xd8\xff\xe0\0\x10JFIF"), "cut short");
}

static void mistakes_are_named(void **state)
{
    assert_refused("a.obj", BYTES(""), "empty");
    assert_refused("a.glb", BYTES("\n<!DOCTYPE html><html></html>"), "HTML page");
    assert_refused("a.asc", BYTES("NCOLS 2\nNROWS 1\n1 2"), "elevation grid");
    assert_refused("a.fbx", BYTES("Kaydara FBX Binary  \0\x1a\0\xd4\x17\0\0"), "version");
    assert_refused("a.wrl", BYTES(VRML "Group {}"), "nothing to draw");
    assert_refused("a.doc", BYTES("Dear all"), "not in a format");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(asc_is_turned_upright_and_coloured_by_name),
        cmocka_unit_test(point_clouds_take_both_spellings),
        cmocka_unit_test(s3d_has_parts_and_textures),
        cmocka_unit_test(vrml_shares_what_it_reuses_and_warns_once),
        cmocka_unit_test(vrml_solids_face_outwards),
        cmocka_unit_test(shear_is_kept_exactly),
        cmocka_unit_test(vrml_cannot_grow_without_end),
        cmocka_unit_test(a_picture_is_one_image),
        cmocka_unit_test(mistakes_are_named),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
