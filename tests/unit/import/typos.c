/* A typo in a text file gives the value that was meant, or an error with its line and cause. */
#include "fixture.h"

typedef struct {
    const char *from, *to;
    const char *error; /* NULL if the file still means the same */
} typo;

#define SLIPS(...) ((typo[]){__VA_ARGS__, {0}})

/* Each sample is one triangle within these bounds. */
static const tr_vec3 CORNER = {1021.5, 2.25, 0};

static void try_typos(const char *name, const char *sample, const typo *typos)
{
    assert_imports(name, (tr_bytes){sample, strlen(sample)}, 1, TR_ZERO, CORNER);
    for (; typos->from; typos++) {
        char *text = replaced(sample, typos->from, typos->to);
        if (typos->error)
            assert_refused(name, (tr_bytes){text, strlen(text)}, typos->error);
        else
            assert_imports(name, (tr_bytes){text, strlen(text)}, 1, TR_ZERO, CORNER);
        free(text);
    }
}

#define OBJ "# 1,024 bytes\nv 0 0 0\nv 1021.5 0 0\n\nv 0 2.25 0\nf 1 2 3\n"

static void in_obj(void **state)
{
    try_typos(
        "a.obj", OBJ,
        SLIPS({"2.25", "2,25"}, {"2.25 0", "2.25 0 1 0 0 0.5"}, {"f 1 2", "f 1 \\\n2"}, {"f 1 2 3", "f -3 -2 -1#"},
              {"\n\n", "\nMade by hand\n"}, {"1021.5", "1,021.5", "line 3: \"1,021.5\" is not a number"},
              {"1021.5", "1,021", "line 3: \"1,021\" may have a thousands separator"},
              {"1021.5 0 0\n\nv 0 2.25", "1.021 0 0\n\nv 0 2,25", "line 3: \"1.021\" may have a thousands"},
              {"1021.5 0 0", "1 021.5 0 2", "line 3: this \"v\" has four numbers"},
              {"2.25 0", "2.25", "line 5: \"v\" needs x y z"}, {"2.25", "2.2S", "line 5: \"2.2S\" is not"},
              {"v 0 0 0", "V 0 0 0", "line 2: \"V\" is no keyword"}, {"v 0 0 0", "v0 0 0", "line 2: \"v0\""},
              {"f 1", "usemlt a\nf 1", "did you mean \"usemtl\""}, {"2 3", "2 4", "line 6: it uses \"v\" number 4"},
              {"f 1", "f 0", "line 6: \"0\" uses"}, {"2 3", "2,3", "line 6: \"2,3\" is not a corner"},
              {"2 3", "23", "line 6: it needs at least 3 corners"}));
}

static void in_mtl(void **state)
{
    tr_error err;
    fixture *files = FILES({"a.obj", BYTES("mtllib a.mtl\nusemtl m\n" OBJ)}, {"a.mtl", BYTES("newmtl m\nKd 1 0.5\n")});
    assert_null(tr_import(files->name, files->bytes, (tr_import_source){fetch_fixture, NULL, files}, &err));
    assert_string_equal(err.message, "the material file \"a.mtl\", line 2: \"Kd\" needs three numbers, and has 2");
}

static void in_stl(void **state)
{
    try_typos("a.stl",
              "solid 1,000 vertex\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1021.5 0 0\nvertex 0 2.25 0\n"
              "endloop\nendfacet\nendsolid\n",
              SLIPS({"2.25", "2,25"}, {"1021.5", "1,021.5", "line 5: \"1,021.5\" is not"},
                    {"1021.5", "1 021.5", "line 5: this vertex has more than three"},
                    {"vertex 0 2", "vertx 0 2", "line 6: \"vertx\" is no keyword"},
                    {"vertex 0 0 0", "", "line 8: the facet that ends here has 2"}));
}

#define PLY                                                                                                           \
    "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float z\nelement face 1\n" \
    "property list uchar int vertex_indices\nend_header\n0 0 0\n1021.5 0 0\n0 2.25 0\n3 0 1 2\n"

static void in_ply(void **state)
{
    try_typos("a.ply", PLY,
              SLIPS({"2.25", "2,25"}, {"1 2\n", "1 2\n\nthe end\n"}, {"1021.5", "1,021.5", "line 11: \"1,021.5\""},
                    {"vertex 3", "vertex 2", "line 12: face 1 of 1 has too many values"},
                    {"vertex 3", "vertex 4", "line 13: vertex 4 of 4 has too many values"},
                    {"vertex 3", "vertex 3,000", "line 3: an element needs"},
                    {"face 1", "face 0", "line 13: the file holds more"},
                    {"face 1", "face 2", "line 7 promises 2 of \"face\", but it holds 1"},
                    {"face 1", "fase 1", "line 7: \"fase\" is no element"},
                    {"element face", "elemnt face", "line 7: \"elemnt\""},
                    {"float z", "flaot z", "line 6: \"flaot\" is not a type"},
                    {"float z", "float y", "no property \"z\""},
                    {"vertex_indices", "vertex_indexes", "line 7: this element has no list"},
                    {"2.25 0", "2.25", "line 12: vertex 3 of 3 has too few"},
                    {"1 2\n", "1 3\n", "line 13: face 1 of 1 uses vertex 3"}));
}

static void in_vrml(void **state)
{
    try_typos("a.wrl",
              "#VRML V2.0 utf8\nTransform { translation 0 0 0 children [\nShape { geometry IndexedFaceSet {\n"
              "coord Coordinate { point [0 0 0, 1021.5 0 0, 0 2.25 0] }\ncoordIndex [0,1,2,-1] } } ] }\n",
              SLIPS({"0 0 0, 1021.5 0 0, 0 2.25 0", "0,0,0, 1021.5,0,0,0,2.25,0"},
                    {"Transform {", "PROTO Boxy [] { Group {} } Boxy {} Transform {"},
                    {"n 0 0 0", "n 0,5 0 0", "line 2: translation needs 3 numbers, and has 4; a comma parts"},
                    {"n 0 0 0", "n 0 0", "line 2: translation needs 3"},
                    {"2.25", "2,25", "line 4: the 10 numbers of point"},
                    {"[0 0 0, 1021.5 0 0, 0 2.25", "[0,5 0 0, 1021,5 0 0, 0 2,25", "line 4: the 12 numbers of point"},
                    {"2.25", "2.2.5", "line 4: \".5\" is joined"},
                    {"translation", "translaton", "did you mean \"translation\""},
                    {"Transform", "Tranform", "line 2: \"Tranform\" is no VRML node"},
                    {"Shape {", "Shape { scale 2 2 2", "line 3: Shape has no field \"scale\""},
                    {"coord Coordinate { point", "coord Normal { vector", "line 4: coord must hold Coordinate"},
                    {"children", "translation 1 0 0 children", "has translation already"},
                    {"1,2,", "1,3,", "line 5: coordIndex has 3"}, {"} ] }", "} USE Roof ] }", "line 5: no DEF"},
                    {"[0,1", "[[0,1", "line 5: a value or a node"},
                    {"] }\n", "]\n", "line 5: Coordinate has no field \"coordIndex\"; is a bracket missing?"}));
    assert_refused(
        "a.wrl",
        BYTES("#VRML V2.0 utf8\nShape { geometry ElevationGrid { xDimension 2 zDimension 2 height [0 1,5 2 3] } }"),
        "line 2: this ElevationGrid is 2 by 2, but has 5 heights");
}

static void in_s3d(void **state)
{
    try_typos("a.s3d",
              "// v\n103\n// n\n0,1,3,1,1,0,0\n// p\n0,3,0,1,\"a\"\n// f\n-1, 0,0,0, 1,0,0, 2,0,0\n// "
              "v\n0,0,0\n1021.5,0,0\n0,2.25,0\n",
              SLIPS({"2.25,0\n", "2.25,0 // top\n1,1,1\n2,2,2\n3,3,3\n"},
                    {"2.25", "2,25", "line 12: it holds more than a vertex's"},
                    {"1021.5", "1,021.5", "line 11: it holds more"},
                    {"0,1,3,1", "0,2,3,1", "line 10: going by the file's counts"},
                    {"0,1,3,1", "0,1,2,1", "line 8: it uses vertex 2"}, {"0,1,3,1", "0,1,4,1", "cut short"},
                    {"v\n0,0,0\n", "v\n0,0,0\n0,0,0\n", "line 13: the file has 4 vertices"},
                    {"0,3,0,1", "0,3,0,0", "line 6: of the parts from here on, none holds triangle 0"}));
}

static void in_asc_and_point_clouds(void **state)
{
    try_typos("a.asc",
              "Named object: \"a\"\nVertex 0: X:0 Y:0 Z:0\nVertex 1: X:1021.5 Y:0 Z:0\nVertex 2: X:0 Y:0 Z:2.25\nFace "
              "0: A:0 B:1 C:2\n",
              SLIPS({"2.25", "2,25"}, {"2.25", "1,002.25", "line 4: \".25\" follows a number"},
                    {"1021.5", "1,021", "line 3: \"1,021\" may have"},
                    {"C:2\n", "C:2\nMaterail:\"r9g9b9\"\n", "line 6: \"Materail\" is no keyword"},
                    {"Vertex 1", "Vertx 1", "line 4: vertex 2 comes where vertex 1"}));
    assert_refused("a.pc", BYTES("1\nX: 1 Y: 2 Z: 1 021.5\n"), "line 2: \" 021.5\" follows");
    assert_refused("a.pc", BYTES("1\nX: 1,021 Y: 2 Z: 1.5\n"), "line 2: \"1,021\" may have");
    assert_imports("a.pc", BYTES("1\nX: 1,021 Y: 2 Z: 0,5\n"), 1, (tr_vec3){1.021, 2, 0.5}, (tr_vec3){1.021, 2, 0.5});
}

static void in_collada(void **state)
{
    try_typos("a.dae", COLLADA("\n0 0 0\n1021.5 0 0\n0 2.25 0", "\n<translate>0 0 0</translate>"),
              SLIPS({"2.25", "2,25"}, {"1021.5", "1,021.5", "line 3: \"1,021.5\" is not"},
                    {"1021.5", "1 021.5", "line 1: this list should have 9 numbers, and has 10"},
                    {"0 0 0</tr", "0 0</tr", "line 5: this list should have 3"}));
}

static void padding_may_end_a_text(void **state)
{
    const tr_bytes padded[] = {BYTES(OBJ "\0"), BYTES(OBJ "\0\r\n"), BYTES(OBJ "\x1a\0\0\0"), BYTES(PLY "\0\x1a\n")};
    for (size_t i = 0; i < TR_COUNT(padded); i++)
        assert_imports("a", padded[i], 1, TR_ZERO, CORNER);
    assert_refused("a.obj", BYTES(OBJ "\0f 1 2 3\n"), "line 7 has binary data");
}

static void a_stored_model_is_not_refused_for_a_typo(void **state)
{
    const fixture stored[] = {
        {"a.obj", BYTES(OBJ "V 1 2 3\n")},
        {"a.ply", BYTES(PLY "3 2 1 0\n")},
        {"a.wrl", BYTES("#VRML V2.0 utf8\nShape { scale 2 geometry IndexedFaceSet { coordIndex [0 1 2 7]\n"
                        "coord Coordinate { point [0 0 0, 1021.5 0 0, 0 2.25 0,5] } } } USE Roof")}};
    for (size_t i = 0; i < TR_COUNT(stored); i++) {
        assert_refused(stored[i].name, stored[i].bytes, "line");
        tr_import_source source = {fetch_fixture, NULL, &(fixture){0}, .is_stored = true};
        tr_model *model = tr_import(stored[i].name, stored[i].bytes, source, &(tr_error){0});
        TR_REQUIRE(model);
        assert_draws(model, 1, TR_ZERO, CORNER);
        tr_model_release(model);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(in_obj),
        cmocka_unit_test(in_mtl),
        cmocka_unit_test(in_stl),
        cmocka_unit_test(in_ply),
        cmocka_unit_test(in_vrml),
        cmocka_unit_test(in_s3d),
        cmocka_unit_test(in_asc_and_point_clouds),
        cmocka_unit_test(in_collada),
        cmocka_unit_test(padding_may_end_a_text),
        cmocka_unit_test(a_stored_model_is_not_refused_for_a_typo),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
