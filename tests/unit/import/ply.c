/* What a PLY file can hold. */
#include "fixture.h"

#define XYZ "element vertex 4\nproperty char x\nproperty char y\nproperty char z\n"
#define RGB(type) "property " type " red\nproperty " type " green\nproperty " type " blue\n"
#define FACES "element face 2\nproperty list uchar uchar vertex_indices\n"
#define TEXT "ply\nformat ascii 1.0\n"
#define SQUARE "end_header\n0 0 0\n1 0 0\n1 1 0\n0 1 0\n"

static void assert_face_colors(tr_bytes file, const char *first, const char *second)
{
    tr_model *model = import(FILES({"a", file}));
    const tr_geometry *geometry = model->geometries.items[0];
    assert_int_equal(geometry->indices.count, 6);
    for (size_t i = 0; i < 6; i++)
        assert_memory_equal(geometry->vertices.items[geometry->indices.items[i]].color, i < 3 ? first : second, 4);
    tr_model_release(model);
}

static void faces_have_their_own_colours(void **state)
{
    const char *red = "\xff\0\0\xff", *blue = "\0\0\xff\xff";
    assert_face_colors(BYTES(TEXT XYZ FACES RGB("uchar") SQUARE "3 0 1 2 255 0 0\n3 0 2 3 0 0 255\n"), red, blue);
    assert_face_colors(BYTES(TEXT XYZ FACES RGB("float") SQUARE "3 0 1 2 1 0 0\n3 0 2 3 0 0 1\n"), red, blue);
    assert_face_colors(
        BYTES("ply\nformat binary_big_endian 1.0\n" XYZ FACES RGB(
            "ushort") "property uchar alpha\nend_header\n"
                      "\0\0\0\1\0\0\1\1\0\0\1\0\3\0\1\2\xff\xff\0\0\0\0\xff\3\0\2\3\0\0\0\0\xff\xff\x80"),
        red, "\0\0\xff\x80");
}

static void the_colours_that_vary_are_the_ones_in_use(void **state)
{
    assert_face_colors(BYTES(TEXT XYZ RGB("uchar")
                                 FACES RGB("uchar") "end_header\n0 0 0 9 9 9\n1 0 0 9 9 9\n1 1 0 9 9 9\n0 1 0 9 9 9\n"
                                                    "3 0 1 2 1 2 3\n3 0 2 3 4 5 6\n"),
                       "\1\2\3\xff", "\4\5\6\xff");
    assert_face_colors(BYTES(TEXT XYZ RGB("uchar")
                                 FACES RGB("uchar") "end_header\n0 0 0 1 2 3\n1 0 0 1 2 3\n1 1 0 1 2 3\n0 1 0 9 9 9\n"
                                                    "3 0 1 2 7 7 7\n3 2 1 0 7 7 7\n"),
                       "\1\2\3\xff", "\1\2\3\xff");
}

static void corners_have_texture_coordinates(void **state)
{
    tr_model *model = import(
        FILES({"a", BYTES(TEXT "comment TextureFile my t.tga\n" XYZ FACES "property list uchar float texcoord\n" SQUARE
                               "3 0 1 2 6 0.5 0.25 1 0 1 1\n3 0 2 3 6 0 0 1 1 0 1\n")},
              {"my t.tga", ORANGE_TGA}));
    const tr_geometry *geometry = model->geometries.items[0];
    assert_int_equal(geometry->material->maps[TR_BASE_MAP]->pixels[1], 0x80);
    assert_near(geometry->vertices.items[0].uv[0], 0.5);
    assert_near(geometry->vertices.items[0].uv[1], 0.75);
    tr_model_release(model);
}

static void a_strip_faces_one_way(void **state)
{
    tr_model *model = import(FILES(
        {"a", BYTES(TEXT XYZ "element tristrips 1\nproperty list int int vertex_indices\n" SQUARE "5 0 1 3 2 -1\n")}));
    assert_draws(model, 2, TR_ZERO, (tr_vec3){1, 1, 0});
    TR_EACH (vertex, model->geometries.items[0]->vertices)
        assert_near(vertex->normal[2], 1);
    tr_model_release(model);
}

static void binary_data_is_measured_against_its_header(void **state)
{
#define BINARY "ply\r\nformat binary_little_endian 1.0\r\n" XYZ "comment\r\nend_header\r\n\n\r\xff\0\0\0\0\0\0\0\0\0"
    assert_imports("a", BYTES(BINARY "\n"), 4, (tr_vec3){0, 0, -1}, (tr_vec3){10, 13, 0});
    assert_refused("a", BYTES(BINARY "\1\2\3"), "line 3: the file holds more than its header's counts say");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(faces_have_their_own_colours),
        cmocka_unit_test(the_colours_that_vary_are_the_ones_in_use),
        cmocka_unit_test(corners_have_texture_coordinates),
        cmocka_unit_test(a_strip_faces_one_way),
        cmocka_unit_test(binary_data_is_measured_against_its_header),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
