/* Models in map coordinates keep the precision of their files. */
#include "fixture.h"

#include <zlib.h>

/* Floats there are 0.03 and 0.25 apart. */
static const tr_vec3 LOW = {500000.01, 4100000.02, 100}, HIGH = {500000.06, 4100000.09, 100};
static const double CORNERS[9] = {500000.01, 4100000.02, 100, 500000.06, 4100000.02, 100, 500000.01, 4100000.09, 100};

#define A "500000.01 4100000.02 100"
#define B "500000.06 4100000.02 100"
#define C "500000.01 4100000.09 100"
#define LISTED "500000.01,4100000.02,100\n,500000.06,4100000.02,100,500000.01,4100000.09,100"
#define NEAR "0 0 0 0.05 0 0 0 0.07 0"
#define PLY(format)       \
    "ply\nformat " format \
    " 1.0\nelement vertex 3\nproperty double x\nproperty double y\nproperty double z\nend_header\n"

static void far_vertices_stay_in_place(void **state)
{
    const fixture triangles[] = {
        {"a.obj", BYTES("v " A "\nv " B " 1\nv " C "\nf 1 2 3\n")},
        {"a.obj", BYTES("v " A " 1 0 0\nv " B " 1 0 0\nv " C " 1 0 0\nv 0 0 0 1 0 0\nf 1 2 3\n")},
        {"a.stl",
         BYTES("solid\nfacet normal 0 0 1\nouter loop\nvertex " A "\nvertex " B "\nvertex " C "\nendloop\nendfacet\n")},
        {"a.wrl",
         BYTES("#VRML V2.0 utf8\nShape { geometry IndexedFaceSet { coordIndex [0 1 2] coord Coordinate { point [" A
               ", " B ", " C "] } } }")},
        {"a.s3d", BYTES("// v\n103\n0,1,3,0\n-1, 0,0,0, 1,0,0, 2,0,0\n" A "\n" B "\n" C "\n")},
        {"a.asc",
         BYTES("Named object: a\nVertex 0: X:500000.01 Y:-100 Z:4100000.02\nVertex 1: X:500000.06 Y:-100 Z:4100000.02\n"
               "Vertex 2: X:500000.01 Y:-100 Z:4100000.09\nFace 0: A:0 B:1 C:2\n")},
        {"a.dae", BYTES(COLLADA(A " " B "\n" C, ""))},
        {"a.fbx", BYTES(FBX(LISTED, "", "", ""))},
    };
    for (size_t i = 0; i < TR_COUNT(triangles); i++)
        assert_imports(triangles[i].name, triangles[i].bytes, 1, LOW, HIGH);
}

static void far_points_stay_in_place(void **state)
{
    assert_imports("a.pc", BYTES("2\nX: 500000.01 Y: 4100000.02 Z: 100\nX: 500000.06 Y: 4100000.09 Z: 100\n"), 2, LOW,
                   HIGH);
    assert_imports("a.ply", BYTES(PLY("ascii") A "\n" B "\n" C "\n"), 3, LOW, HIGH);
    tr_buffer binary = {0};
    tr_buffer_print(&binary, PLY("binary_little_endian"));
    tr_buffer_append(&binary, CORNERS, sizeof CORNERS);
    assert_imports("a.ply", tr_bytes_of(&binary), 3, LOW, HIGH);
    free(binary.items);
}

static void a_stray_point_costs_the_others_nothing(void **state)
{
    tr_buffer text = {0};
    tr_buffer_print(&text, "v 0 0 0\n");
    for (int i = 0; i < 1000; i++)
        tr_buffer_print(&text, "v " B "\np %d\n", i + 1);
    assert_imports("a.obj", tr_bytes_of(&text), 1000, TR_ZERO, (tr_vec3){HIGH.x, LOW.y, 100});
    free(text.items);
}

static void far_nodes_stay_in_place(void **state)
{
    assert_imports("a.dae", BYTES(COLLADA(NEAR, "<translate>" A "</translate><scale>1 1 2</scale>")), 1, LOW, HIGH);
    assert_imports("a.dae", BYTES(COLLADA(NEAR, "<matrix>1 0 0 500000.01 0 1 0 4100000.02 0 0 1 100 0 0 0 1</matrix>")),
                   1, LOW, HIGH);
    assert_imports(
        "a.fbx",
        BYTES(FBX("0,0,0,0.05,0,0,0,0.07,0", FBX_VECTOR("Lcl Translation", "500000.01,4100000.02,100"), "", "")), 1,
        LOW, HIGH);
    static const float near[9] = {[3] = 0.05F, [7] = 0.07F};
    tr_model *model = import(FILES(
        {"a.gltf",
         BYTES("{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0]}],"
               "\"nodes\":[{\"mesh\":0,\"translation\":[500000.01, 4100000.02, 100]}],"
               "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0}}]}],"
               "\"buffers\":[{\"uri\":\"a.bin\",\"byteLength\":36}],\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],"
               "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}]}")},
        {"a.bin", {(const char *)near, sizeof near}}));
    assert_draws(model, 1, LOW, HIGH);
    tr_model_release(model);
}

static void a_part_keeps_the_frame_of_its_file(void **state)
{
    tr_model *model = import(FILES({"a.obj", BYTES("o plot\nv " A "\nv " B "\nv " C "\nf 1 2 3\n")}));
    assert_true(tr_same(in_world(model, node_named(model, "plot"), TR_ZERO), TR_ZERO));
    tr_model_release(model);
}

/* Starts a binary FBX record, and returns what end_record needs. */
static size_t begin_record(tr_buffer *file, const char *name, uint32_t count, tr_bytes values)
{
    size_t start = file->count;
    tr_buffer_append(file, (uint32_t[]){0, count, (uint32_t)values.size}, sizeof(uint32_t[3]));
    tr_buffer_print(file, "%c%s", (int)strlen(name), name);
    tr_buffer_append(file, values.data, values.size);
    return start;
}

static void end_record(tr_buffer *file, size_t start, bool has_records)
{
    tr_buffer_append(file, (char[13]){0}, has_records ? 13 : 0);
    memcpy(file->items + start, &(uint32_t){(uint32_t)file->count}, sizeof(uint32_t));
}

static void add_record(tr_buffer *file, const char *name, uint32_t count, tr_bytes values)
{
    end_record(file, begin_record(file, name, count, values), false);
}

#define ID(byte) "L" byte "\0\0\0\0\0\0\0"
#define TEXT(length, text) "S" length "\0\0\0" text

static void binary_fbx_keeps_its_doubles(void **state)
{
    char array[256] = "d\11\0\0\0\1";
    uLongf size = sizeof array - 13;
    assert_int_equal(compress((Bytef *)array + 13, &size, (const Bytef *)CORNERS, sizeof CORNERS), Z_OK);
    array[9] = (char)size;
    tr_buffer file = {0}, place = {0};
    const tr_bytes none = {""}, label = BYTES(TEXT("\17", "Lcl Translation") TEXT("\17", "Lcl Translation")
                                                  TEXT("\0", "") TEXT("\1", "A"));
    tr_buffer_append(&place, label.data, label.size);
    for (int i = 0; i < 3; i++) {
        tr_buffer_append(&place, "D", 1);
        tr_buffer_append(&place, &CORNERS[i], sizeof(double));
    }
    tr_buffer_append(&file, "Kaydara FBX Binary  \0\x1a\0\xe8\x1c\0\0", 27);
    size_t outer = begin_record(&file, "FBXHeaderExtension", 0, none);
    add_record(&file, "FBXVersion", 1, BYTES("I\xe8\x1c\0\0"));
    end_record(&file, outer, true);
    outer = begin_record(&file, "Objects", 0, none);
    size_t inner = begin_record(&file, "Model", 3, BYTES(ID("\1") TEXT("\10", "a\0\1Model") TEXT("\4", "Mesh")));
    size_t properties = begin_record(&file, "Properties70", 0, none);
    add_record(&file, "P", 7, tr_bytes_of(&place));
    end_record(&file, properties, true);
    end_record(&file, inner, true);
    inner = begin_record(&file, "Geometry", 3, BYTES(ID("\2") TEXT("\12", "\0\1Geometry") TEXT("\4", "Mesh")));
    add_record(&file, "Vertices", 1, (tr_bytes){array, 13 + size});
    add_record(&file, "PolygonVertexIndex", 1, BYTES("i\3\0\0\0\0\0\0\0\14\0\0\0\0\0\0\0\1\0\0\0\xfd\xff\xff\xff"));
    end_record(&file, inner, true);
    end_record(&file, outer, true);
    outer = begin_record(&file, "Connections", 0, none);
    add_record(&file, "C", 3, BYTES(TEXT("\2", "OO") ID("\1") ID("\0")));
    add_record(&file, "C", 3, BYTES(TEXT("\2", "OO") ID("\2") ID("\1")));
    end_record(&file, outer, true);
    tr_buffer_append(&file, (char[13]){0}, 13);
    const double centimetre = 0.01;
    assert_imports("a", tr_bytes_of(&file), 1, tr_scale(tr_add(LOW, LOW), centimetre),
                   tr_scale(tr_add(LOW, HIGH), centimetre));
    free(file.items);
    free(place.items);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(far_vertices_stay_in_place),
        cmocka_unit_test(far_points_stay_in_place),
        cmocka_unit_test(a_stray_point_costs_the_others_nothing),
        cmocka_unit_test(far_nodes_stay_in_place),
        cmocka_unit_test(a_part_keeps_the_frame_of_its_file),
        cmocka_unit_test(binary_fbx_keeps_its_doubles),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
