/* The formats that go through Assimp, their side files, and archives. */
#include "fixture.h"

#include <archive.h>
#include <archive_entry.h>

#define TRIANGLE "v 0 0 0\nv 1.5 0 0\nv 0 2 0\nvt 0 0.25\nf 1/1 2/1 3/1\n"
#define DRESSED "mtllib a.mtl\nusemtl m\n" TRIANGLE
#define FAR_CORNER ((tr_vec3){1.5, 2, 0})

static void text_reads_the_same_however_it_was_saved(void **state)
{
    tr_bytes untidy = BYTES("\xef\xbb\xbfv\t0 0 0\r\n  v 1,5 0 0 # right\r\nv 0 2,0 0\r\n\tf 1 2 3");
    assert_imports("a", untidy, 1, TR_ZERO, FAR_CORNER);
    char wide[2 * sizeof TRIANGLE] = "\xff\xfe";
    for (size_t i = 0; i + 1 < sizeof TRIANGLE; i++)
        wide[2 + i * 2] = TRIANGLE[i];
    assert_imports("a.stl", (tr_bytes){wide, sizeof wide}, 1, TR_ZERO, FAR_CORNER);
}

static void normals_keep_sharp_edges_and_smooth_gentle_ones(void **state)
{
    tr_model *model = import(FILES({"a", BYTES("v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 -1 .1\nv 0 0 1\n"
                                               "g gentle\nf 1 2 3\nf 2 1 4\ng sharp\nf 1 2 3\nf 2 1 5\n")}));
    const tr_geometry *gentle = model->geometries.items[model->nodes.items[node_named(model, "gentle")].geometry];
    const tr_geometry *sharp = model->geometries.items[model->nodes.items[node_named(model, "sharp")].geometry];
    assert_int_equal(gentle->vertices.count, 4);
    assert_int_equal(sharp->vertices.count, 6);
    assert_near(sharp->vertices.items[0].normal[2], 1);
    assert_null(sharp->material);
    tr_model_release(model);
}

static void textures_are_found_despite_their_paths(void **state)
{
    static const char *const cases[][2] = {{".\\maps\\my t.tga", "maps/my t.tga"},
                                           {"my%20t.tga", "my t.tga"},
                                           {"C:\\Users\\me\\maps\\t.tga", "maps/t.tga"},
                                           {"/home/me/t.tga", "t.tga"},
                                           {"..\\..\\..\\project\\maps\\t.tga", "maps/t.tga"},
                                           {"t.tga", "../textures/t.tga"}};
    for (size_t i = 0; i < TR_COUNT(cases); i++) {
        char *mtl = tr_format("newmtl m\r\nKd 0,1 0,1 0,1\r\n\tmap_Kd %s", cases[i][0]);
        tr_model *model =
            import(FILES({"a.obj", BYTES(DRESSED)}, {"a.mtl", {mtl, strlen(mtl)}}, {cases[i][1], ORANGE_TGA}));
        assert_int_equal(model->warnings.count, 0);
        assert_int_equal(model->images.count, 1);
        assert_near(model->geometries.items[0]->material->values.base[0], 1);
        assert_near(model->geometries.items[0]->vertices.items[0].uv[1], 0.75);
        tr_model_release(model);
        free(mtl);
    }
}

static void assert_one_warning(fixture *files, const char *cause, size_t missing)
{
    tr_model *model = import(files);
    assert_int_equal(model->warnings.count, 1);
    assert_non_null(strstr(model->warnings.items[0], cause));
    assert_int_equal(model->missing.count, missing);
    tr_model_release(model);
}

static void a_bad_side_file_is_one_warning(void **state)
{
    fixture obj = {"a.obj", BYTES(DRESSED)}, mtl = {"a.mtl", BYTES("newmtl m\nmap_Kd t.png\nmap_Ke t.png\n")};
    assert_one_warning(FILES(obj), "\"a.mtl\" was not found", 1);
    assert_one_warning(FILES(obj, mtl), "\"t.png\" was not found", 1);
    assert_one_warning(FILES(obj, mtl, {"t.png", BYTES("junk")}), "not a PNG", 0);
    assert_one_warning(FILES(obj, {"a.mtl", BYTES("newmtl m\nmap_Kd /far/t.png\n")}), "out of bounds", 1);
}

static void collada_gets_its_units_axis_and_names(void **state)
{
    tr_model *model = import(FILES(
        {"a", BYTES("<?xml version='1.0' encoding='utf-16'?><COLLADA version='1.4.1'><asset><unit meter='0.5'/>"
                    "<up_axis> Z_UP </up_axis></asset><library_geometries><geometry id='g'><mesh><source id='s'>"
                    "<float_array id='f' count='9'> 0 0 0 3,0 0 0 0 2 4 </float_array><technique_common>"
                    "<accessor source='#f' count='3' stride='3'><param name='X'/><param name='Y'/><param name='Z'/>"
                    "</accessor></technique_common></source><vertices id='v'><input semantic='POSITION' source='#s'/>"
                    "</vertices><triangles count='1'><input semantic='VERTEX' source='#v' offset='0'/><p>0 1 2</p>"
                    "</triangles></mesh></geometry></library_geometries><library_visual_scenes><visual_scene id='w'>"
                    "<node id='ID7' name='R&amp;D'><instance_geometry url='#g'/></node></visual_scene>"
                    "</library_visual_scenes><scene><instance_visual_scene url='#w'/></scene></COLLADA>")}));
    assert_draws(model, 1, (tr_vec3){0, 0, -1}, (tr_vec3){1.5, 2, 0});
    assert_int_equal(model->nodes.items[node_named(model, "R&D")].geometry, 0);
    tr_model_release(model);
}

static void mtl_may_give_metalness_and_roughness(void **state)
{
    tr_model *model = import(FILES(
        {"a.obj", BYTES("mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nusemtl old\nf 1 2 3\nusemtl gold\nf 1 2 3\nusemtl "
                        "worn\nf 1 2 3\n")},
        {"a.mtl", BYTES("newmtl old\nKd 1 0 0\nNs 50\nnewmtl gold\nPm 0.75\nPr 0.25\nnewmtl worn\nmap_Pr t.tga\n")},
        {"t.tga", ORANGE_TGA}));
    const tr_model_material *old = model->geometries.items[0]->material, *gold = model->geometries.items[1]->material,
                            *worn = model->geometries.items[2]->material;
    assert_true(!old->values.flags && gold->values.flags == TR_MATERIAL_METALLIC &&
                worn->values.flags == TR_MATERIAL_METALLIC);
    assert_near(gold->values.metalness, 0.75);
    assert_near(gold->values.roughness, 0.25);
    assert_near(worn->values.metalness, 0);
    assert_int_equal(worn->maps[TR_METAL_MAP]->pixels[1], 128);
    tr_model_release(model);
}

static void fbx_gets_its_units_axes_and_blend_shapes(void **state)
{
    tr_model *model = import(FILES(
        {"a",
         BYTES("FBXHeaderExtension: {\nFBXVersion: 7400\n}\nGlobalSettings: {\nProperties70: {\n"
               "P: \"UpAxis\", \"int\", \"\", \"\",2\nP: \"FrontAxis\", \"int\", \"\", \"\",1\n"
               "P: \"FrontAxisSign\", \"int\", \"\", \"\",-1\nP: \"UnitScaleFactor\", \"double\", \"\", \"\",50\n}\n}\n"
               "Objects: {\nModel: 1, \"Model::face\", \"Mesh\" {\nVersion: 232\n}\nGeometry: 2, \"Geometry::\", "
               "\"Mesh\" {\n"
               "Vertices: *9 {\na: 0,0,0,3,0,0,0,2,4\n}\nPolygonVertexIndex: *3 {\na: 0,1,-3\n}\n"
               "LayerElementNormal: 0 {\nMappingInformationType: \"ByVertice\"\nReferenceInformationType: \"Direct\"\n"
               "Normals: *9 {\na: 0,0,1,0,0,1,0,0,1\n}\n}\n"
               "Layer: 0 {\nLayerElement: {\nType: \"LayerElementNormal\"\nTypedIndex: 0\n}\n}\n}\n"
               "Geometry: 3, \"Geometry::smile\", \"Shape\" {\nIndexes: *1 {\na: 0\n}\nVertices: *3 {\na: 7,0,0\n}\n}\n"
               "Deformer: 4, \"Deformer::\", \"BlendShape\" {\nVersion: 100\n}\n"
               "Deformer: 5, \"SubDeformer::smile\", \"BlendShapeChannel\" {\nVersion: 100\n}\n}\n"
               "Connections: {\nC: \"OO\",1,0\nC: \"OO\",2,1\nC: \"OO\",4,2\nC: \"OO\",5,4\nC: \"OO\",3,5\n}\n")}));
    assert_draws(model, 1, (tr_vec3){0, 0, -1}, (tr_vec3){1.5, 2, 0});
    const tr_geometry *geometry = model->geometries.items[0];
    assert_int_equal(geometry->morphs.count, 1);
    assert_near(geometry->morphs.items[0].weight, 0);
    assert_near(geometry->morphs.items[0].shifts.items[0].position[0], 7);
    tr_model_release(model);
}

#define PLY_FIELDS "element vertex 2\nproperty uchar x\nproperty uchar y\nproperty uchar z\nend_header\n"

static void files_must_be_whole(void **state)
{
    const tr_vec3 low = {1, 2, 3}, high = {10, 5, 6};
    assert_imports("a", BYTES("ply\nformat ascii 1.0\n" PLY_FIELDS "10 2 3\n1 5 6"), 2, low, high);
    assert_imports("a", BYTES("ply\nformat binary_little_endian 1.0\n" PLY_FIELDS "\n\2\3\1\5\6"), 2, low, high);
    assert_refused("a", BYTES("ply\nformat ascii 1.0\n" PLY_FIELDS "1 2 3\n4 5"), "cut short");
    assert_refused("a", BYTES("ply\nformat binary_little_endian 1.0\n" PLY_FIELDS "\1\2\3"), "cut short");
    assert_refused("a", BYTES("solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0"), "cut short");
    assert_refused("a", BYTES(TRIANGLE "f 1 2"), "cut short");
}

/* Valid until the next call. */
static tr_bytes pack(const fixture *files, bool gzip)
{
    static char packed[1 << 20];
    size_t size = 0;
    struct archive *archive = archive_write_new();
    archive_write_set_format(archive, gzip ? ARCHIVE_FORMAT_RAW : ARCHIVE_FORMAT_ZIP);
    archive_write_add_filter(archive, gzip ? ARCHIVE_FILTER_GZIP : ARCHIVE_FILTER_NONE);
    archive_write_open_memory(archive, packed, sizeof packed, &size);
    for (; files->name; files++) {
        struct archive_entry *entry = archive_entry_new();
        archive_entry_set_pathname(entry, files->name);
        archive_entry_set_filetype(entry, AE_IFREG);
        archive_entry_set_size(entry, (la_int64_t)files->bytes.size);
        archive_write_header(archive, entry);
        archive_write_data(archive, files->bytes.data, files->bytes.size);
        archive_entry_free(entry);
    }
    archive_write_free(archive);
    return (tr_bytes){packed, size};
}

static void archives_hold_a_model_and_its_side_files(void **state)
{
    tr_bytes zip = pack(
        FILES({"m/a.obj", BYTES(DRESSED)}, {"m/A.MTL", BYTES("newmtl m\nmap_Kd ../T/t.tga")}, {"t/T.TGA", ORANGE_TGA}),
        false);
    tr_model *model = import(FILES({"a", zip}));
    assert_int_equal(model->images.count, 1);
    tr_model_release(model);
    assert_refused("a", (tr_bytes){zip.data, 60}, "cut short");
    assert_imports("a", pack(FILES({"a", BYTES(TRIANGLE)}), true), 1, TR_ZERO, FAR_CORNER);
}

static void archives_stay_within_bounds(void **state)
{
    assert_refused("a", pack(FILES({"m/../../a.obj", BYTES(TRIANGLE)}), false), "outside itself");
    assert_refused("a", pack(FILES({"/a.obj", BYTES(TRIANGLE)}), false), "outside itself");
    const size_t huge = (size_t)160 << 20;
    char *zeros = tr_alloc(huge, 1);
    assert_refused("a", pack(FILES({"a.obj", {zeros, huge}}), false), "expands");
    free(zeros);
}

static void blank_lines_may_come_first(void **state)
{
    assert_imports("a", BYTES("\r\n xof 0303txt 0032\nMesh {\n3;\n0;0;0;,\n1.5;0;0;,\n0;2;0;;\n1;\n3;0,1,2;;\n}\n"), 1,
                   TR_ZERO, FAR_CORNER);
    assert_imports("a", BYTES("\r\n ply\nformat ascii 1.0\n" PLY_FIELDS "0 0 0\n1 2 3\n"), 2, TR_ZERO,
                   (tr_vec3){1, 2, 3});
    assert_imports("a",
                   BYTES("\r\n solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1.5 0 0\nvertex 0 2 0\n"
                         "endloop\nendfacet\nendsolid a\n"),
                   1, TR_ZERO, FAR_CORNER);
}

static void mtl_options_and_remarks_are_not_part_of_the_name(void **state)
{
    static const struct {
        const char *line, *name;
        double u, v; /* from (0.5, 0.25), counted from the top */
        tr_wrap wrap;
    } cases[] = {{"-s 4 2 1 t.tga", "t.tga", 2, 0.5, TR_REPEAT},
                 {"-s 4 2 t.tga", "t.tga", 2, 0.5, TR_REPEAT},
                 {"-o 1 -0.5 -s 4 2.tga", "2.tga", 3, 1.25, TR_REPEAT},
                 {"-bm 2 -mm 0 1 -clamp on -t 1 my t.tga", "my t.tga", 0.5, 0.75, TR_CLAMP},
                 {"t.tga # was old.png", "t.tga", 0.5, 0.75, TR_REPEAT},
                 {"Map #3.tga #new", "Map #3.tga", 0.5, 0.75, TR_REPEAT}};
    fixture obj = {"a.obj", BYTES("mtllib a.mtl\nusemtl m\nvt 0.5 0.25\n" TRIANGLE)};
    for (size_t i = 0; i < TR_COUNT(cases); i++) {
        char *mtl = tr_format("newmtl m\nmap_Kd %s", cases[i].line);
        tr_model *model = import(FILES(obj, {"a.mtl", {mtl, strlen(mtl)}}, {cases[i].name, ORANGE_TGA}));
        const tr_geometry *geometry = model->geometries.items[0];
        assert_int_equal(model->images.count, 1);
        assert_near(geometry->vertices.items[0].uv[0], cases[i].u);
        assert_near(geometry->vertices.items[0].uv[1], cases[i].v);
        assert_int_equal(geometry->material->values.wrap_u, cases[i].wrap);
        tr_model_release(model);
        free(mtl);
    }
}

static void each_mtl_file_has_its_own_textures(void **state)
{
    static const char *const heads[] = {"mtllib a/a.mtl\nmtllib b/my b.mtl", "mtllib a/a.mtl b/my b.mtl # both"};
    for (size_t i = 0; i < TR_COUNT(heads); i++) {
        char *obj = tr_format("%s\nusemtl a\n" TRIANGLE "usemtl b\nf 1 2 3\n", heads[i]);
        tr_model *model = import(FILES({"m.obj", {obj, strlen(obj)}}, {"a/a.mtl", BYTES("newmtl a\nmap_Kd t.tga")},
                                       {"b/my b.mtl", BYTES("newmtl b\nmap_Kd t.tga")}, {"a/t.tga", ORANGE_TGA},
                                       {"b/t.tga", BYTES("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x18\0\xff\0\0")}));
        assert_int_equal(model->warnings.count, 0);
        assert_int_equal(model->geometries.items[0]->material->maps[TR_BASE_MAP]->pixels[0], 255);
        assert_int_equal(model->geometries.items[1]->material->maps[TR_BASE_MAP]->pixels[2], 255);
        tr_model_release(model);
        free(obj);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(text_reads_the_same_however_it_was_saved),
        cmocka_unit_test(normals_keep_sharp_edges_and_smooth_gentle_ones),
        cmocka_unit_test(textures_are_found_despite_their_paths),
        cmocka_unit_test(a_bad_side_file_is_one_warning),
        cmocka_unit_test(collada_gets_its_units_axis_and_names),
        cmocka_unit_test(mtl_may_give_metalness_and_roughness),
        cmocka_unit_test(fbx_gets_its_units_axes_and_blend_shapes),
        cmocka_unit_test(files_must_be_whole),
        cmocka_unit_test(archives_hold_a_model_and_its_side_files),
        cmocka_unit_test(archives_stay_within_bounds),
        cmocka_unit_test(blank_lines_may_come_first),
        cmocka_unit_test(mtl_options_and_remarks_are_not_part_of_the_name),
        cmocka_unit_test(each_mtl_file_has_its_own_textures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
