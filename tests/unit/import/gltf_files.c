/* glTF's containers and side files, bad files, and those that worlds have stored. */
#include "gltf_file.h"

#define ACCESSOR(index) PRIMITIVE("'attributes':{'POSITION':" index "}")
#define MESH "'meshes':[{'primitives':[{" TRIANGLE "}]}]"
#define ANIMATED(sampler, node)                                                                                    \
    "'animations':[{'samplers':[{'input':2,'output':1}],'channels':[{'sampler':" sampler ",'target':{'node':" node \
    ",'path':'scale'}}]}]," ACCESSOR("0")
#define CORNERS "AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"

static const tr_vec3 TOP = {1, 1, 0};

static void mistakes_are_refused_with_their_cause(void **state)
{
    static const char *const cases[][2] = {
        {ACCESSOR("99"), "accessor 99, which is not there"},
        {ACCESSOR("1"), "accessor 1 runs past the end of buffer view 0"},
        {ACCESSOR("2"), "accessor 2 runs past the end of buffer view 0"},
        {ACCESSOR("3"), "need 3 numbers, and have 1"},
        {ACCESSOR("4"), "far more than its size"},
        {ACCESSOR("5"), "changes an element that it lacks"},
        {ACCESSOR("6"), "runs past the end of buffer 0"},
        {ACCESSOR("7"), "numbers of an unknown type"},
        {"'nodes':[{'mesh':0,'extensions':{'EXT_mesh_gpu_instancing':{'attributes':{'TRANSLATION':0,'SCALE':8}}}}]"
         "," MESH,
         "has 2 elements, where 3 are needed"},
        {PRIMITIVE(TRIANGLE ",'indices':99"), "accessor 99, which is not there"},
        {PRIMITIVE(TRIANGLE ",'mode':7"), "unknown mode 7"},
        {PRIMITIVE(TRIANGLE ",'material':0"), "material 0, which is not there"},
        {"'scenes':[{'nodes':[0]}],'nodes':[{'children':[1]},{'children':[0]}]", "node 0 is inside itself"},
        {"'extensionsRequired':['ACME_fur']," ACCESSOR("0"), "needs the glTF extension ACME_fur"},
        {"'animations':[{'samplers':[{}]}]," ACCESSOR("0"), "input"},
        {"\n\n'nodes':[{'mesh' 0}]", "malformed at line 3"},
        {"'nodes':[{}]", "nothing to draw"},
    };
    glb file = triangle_file();
    add_accessor(&file, 0, TR_GLTF_FLOAT, "VEC3", 4, "");
    add_accessor(&file, 0, TR_GLTF_FLOAT, "VEC3", 3, ",'byteOffset':4294967300");
    add_accessor(&file, VIEW(&file, uint8_t, 3, 1, 2), TR_GLTF_UNSIGNED_BYTE, "SCALAR", 3, "");
    add_accessor(&file, -1, TR_GLTF_FLOAT, "VEC3", 2000000000, "");
    add_accessor(&file, 0, TR_GLTF_FLOAT, "VEC3", 3,
                 ",'sparse':{'count':1,'indices':{'bufferView':1,'componentType':5121},'values':{'bufferView':0}}");
    add_accessor(&file, add_view(&file, "", 0, ",'byteLength':999"), TR_GLTF_FLOAT, "VEC3", 3, "");
    add_accessor(&file, 0, TR_GLTF_FLOAT + 2, "VEC3", 3, "");
    add_accessor(&file, 0, TR_GLTF_FLOAT, "VEC3", 2, "");
    for (size_t i = 0; i < TR_COUNT(cases); i++)
        assert_refused("a.glb", pack(&file, cases[i][0]), cases[i][1]);
    tr_bytes whole = pack(&file, ACCESSOR("0"));
    assert_imports("a", whole, 1, TR_ZERO, TOP);
    for (size_t size = 4; size < whole.size; size += 7)
        assert_refused("a.glb", (tr_bytes){whole.data, size}, "cut short");
    free_glb(&file);
}

static void mistakes_that_spare_the_shape_get_a_warning_at_most(void **state)
{
    static const char *const cases[][2] = {
        {PRIMITIVE("'attributes':{'POSITION':0,'NORMAL':1}"), "NORMAL is left out"},
        {PRIMITIVE(TRIANGLE ",'indices':2"), "a vertex that is not there"},
        {PRIMITIVE(TRIANGLE ",'targets':[{'POSITION':1}]"), "morph target is left out"},
        {ANIMATED("1", "0"), "its sampler or its node is not in the file"},
        {ANIMATED("0", "1"), "its sampler or its node is not in the file"},
        {ANIMATED("0", "0"), "does not have a value for each of its keys"},
        {"'nodes':[{'mesh':0,'camera':0}]," MESH, "camera is left out"},
        {"'nodes':[{'mesh':0,'extensions':{'KHR_lights_punctual':{'light':0}}}]," MESH, "light is left out"},
        {"'nodes':[{'mesh':0,'camera':0}],'cameras':[{'type':'perspective'}]," MESH},
        {"'extensions':{'KHR_lights_punctual':{'lights':[{'type':'spot'}]}}," ACCESSOR("0")},
    };
    for (size_t i = 0; i < TR_COUNT(cases); i++) {
        glb file = triangle_file();
        FLOATS(&file, "VEC3", 2, 0, 0, 1, 0, 0, 1);
        add_accessor(&file, VIEW(&file, uint8_t, 0, 1, 2, 3, 1, 2), TR_GLTF_UNSIGNED_BYTE, "SCALAR", 6, "");
        tr_model *model = import_glb(&file, cases[i][0]);
        assert_draws(model, 1, TR_ZERO, TOP);
        assert_int_equal(model->warnings.count, cases[i][1] != NULL);
        assert_true(!cases[i][1] || strstr(model->warnings.items[0], cases[i][1]));
        tr_model_release(model);
    }
}

/* The caller frees it. */
static char *text_file(const char *uri, const char *more)
{
    return with_double_quotes(tr_format(
        "{'asset':{'version':'2.0'},'buffers':[{'uri':'%s','byteLength':36},{'uri':'unused.bin','byteLength':1}],"
        "'bufferViews':[{'buffer':0,'byteLength':36}],'accessors':[{'bufferView':0,'componentType':5126,'count':3,'"
        "type':'VEC3'}]," ACCESSOR("0") "%s}",
        uri, more));
}

static void buffers_are_side_files_or_data(void **state)
{
    static const float corners[10] = {0, 0, 0, 1, 0, 0, 0, 1, 0};
    char *text = text_file("a%20b.bin", "");
    tr_bytes gltf = {text, strlen(text)};
    assert_refused("a", gltf, "needs the file \"a%20b.bin\", which was not found");
    tr_model *model = import(FILES({"a", gltf}, {"a b.bin", {(const char *)corners, sizeof corners}}));
    assert_draws(model, 1, TR_ZERO, TOP);
    tr_model_release(model);
    free(text);
    text = text_file("data:anything/else;base64," CORNERS, ",'extras':{'caf\xe9':null}");
    assert_imports("a", (tr_bytes){text, strlen(text)}, 1, TR_ZERO, TOP);
    free(text);
}

static void a_file_that_needs_a_later_version_is_refused(void **state)
{
    char *plain = text_file("data:;base64," CORNERS, ""), *later = replaced(plain, "\"2.0\"", "\"2.1\""),
         *demanding = replaced(plain, "\"2.0\"", "\"2.1\",\"minVersion\":\"2.1\"");
    assert_imports("a", (tr_bytes){later, strlen(later)}, 1, TR_ZERO, TOP);
    assert_refused("a", (tr_bytes){demanding, strlen(demanding)}, "needs glTF 2.1");
    free(plain);
    free(later);
    free(demanding);
}

static void version_1_is_read_too(void **state)
{
    char *text = with_double_quotes(tr_copy_text(
        "{'asset':{'version':'1.0'},'scene':'s','scenes':{'s':{'nodes':['n']}},'nodes':{'n':{'meshes':['m']}},"
        "'meshes':{'m':{'primitives':[{'attributes':{'POSITION':'a'},'mode':4}]}},"
        "'accessors':{'a':{'bufferView':'v','byteOffset':0,'componentType':5126,'count':3,'type':'VEC3'}},"
        "'bufferViews':{'v':{'buffer':'b','byteOffset':0,'byteLength':36}},"
        "'buffers':{'b':{'byteLength':36,'uri':'data:application/octet-stream;base64," CORNERS "'}}}"));
    assert_imports("a", (tr_bytes){text, strlen(text)}, 1, TR_ZERO, TOP);
    free(text);
}

static void assert_opens_when_stored(const char *from, const char *to, tr_vec3 low, tr_vec3 high)
{
    char *plain = text_file("data:application/octet-stream;base64," CORNERS, ""),
         *text = with_double_quotes(replaced(plain, from, to));
    tr_error err;
    tr_model *model = tr_import("a", (tr_bytes){text, strlen(text)},
                                (tr_import_source){fetch_fixture, NULL, &(fixture){0}, true}, &err);
    TR_REQUIRE(model);
    assert_draws(model, 1, low, high);
    tr_model_release(model);
    free(text);
    free(plain);
}

static void stored_models_open_despite_their_mistakes(void **state)
{
    assert_opens_when_stored("{", "{'extensionsRequired':['ACME_fur'],", TR_ZERO, TOP);
    assert_opens_when_stored("{", "{'scene':0,'skins':[{}],", TR_ZERO, TOP);
    assert_opens_when_stored("\"mesh\"", "'rotation':[0,0,1,1],'mesh'", (tr_vec3){-2, -1, 0}, (tr_vec3){0, 2, 0});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_are_refused_with_their_cause),
        cmocka_unit_test(mistakes_that_spare_the_shape_get_a_warning_at_most),
        cmocka_unit_test(a_file_that_needs_a_later_version_is_refused),
        cmocka_unit_test(buffers_are_side_files_or_data),
        cmocka_unit_test(version_1_is_read_too),
        cmocka_unit_test(stored_models_open_despite_their_mistakes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
