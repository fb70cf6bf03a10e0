/* glTF's materials, textures and variants. */
#include "gltf_file.h"

#include <webp/encode.h>

#define TEXTURES                                                                                                       \
    "'textures':[{'source':0},{'source':0,'sampler':0}],'images':[{'uri':'t.tga'}],'samplers':[{'wrapS':33071,'wrapT'" \
    ":33648,'magFilter':9728}],"
#define MATERIAL(members) TEXTURES "'materials':[{" members "}]," PRIMITIVE(TRIANGLE ",'material':0")

static tr_model *import_triangle(const char *members)
{
    glb file = triangle_file();
    return import_glb(&file, members);
}

static void core_materials_mean_what_they_say(void **state)
{
    tr_model *model =
        import_triangle(MATERIAL("'alphaMode':'MASK','alphaCutoff':0.25,'doubleSided':true,'emissiveFactor':[1,0.5,0],"
                                 "'pbrMetallicRoughness':{'baseColorFactor':[0.5,1,1,0.75],'metallicFactor':0.125},'"
                                 "normalTexture':{'index':0,'scale':2},"
                                 "'occlusionTexture':{'index':0,'strength':0.5},'extensions':{'KHR_materials_emissive_"
                                 "strength':{'emissiveStrength':8},'KHR_materials_unlit':{}}"));
    const tr_geometry *geometry = model->geometries.items[0];
    const tr_model_material_values *v = &geometry->material->values;
    assert_numbers(v->base, 0.5, 1, 1, 0.75);
    assert_numbers(v->emissive, 8, 4, 0);
    assert_numbers(((float[]){v->metalness, v->roughness, v->cutoff, v->normal_scale, v->occlusion_strength, v->ior}),
                   0.125, 1, 0.25, 2, 0.5, 1.5);
    assert_true(geometry->two_sided && v->alpha_mode == TR_CUT_OUT &&
                v->flags == (TR_MATERIAL_METALLIC | TR_MATERIAL_UNLIT));
    assert_true(geometry->material->maps[TR_OCCLUSION_MAP] && !geometry->material->maps[TR_BASE_MAP]);
    tr_model_release(model);
}

static void extensions_give_their_factors(void **state)
{
    tr_model *model = import_triangle(MATERIAL(
        "'extensions':{'KHR_materials_ior':{'ior':2},'KHR_materials_transmission':{'transmissionFactor':0.1},"
        "'KHR_materials_volume':{'thicknessFactor':3,'attenuationDistance':4,'attenuationColor':[1,0.5,0]},"
        "'KHR_materials_clearcoat':{'clearcoatFactor':7,'clearcoatRoughnessFactor':0.2,'clearcoatNormalTexture':{'"
        "index':0,'scale':5}},"
        "'KHR_materials_sheen':{'sheenColorFactor':[0,0.5,1],'sheenRoughnessFactor':0.3},"
        "'KHR_materials_specular':{'specularFactor':0.4,'specularColorFactor':[9,1,0]},"
        "'KHR_materials_iridescence':{'iridescenceFactor':0.5,'iridescenceIor':1.8,'iridescenceThicknessMaximum':600},"
        "'KHR_materials_anisotropy':{'anisotropyStrength':0.6,'anisotropyRotation':-1}}"));
    const tr_model_material_values *v = &model->geometries.items[0]->material->values;
    assert_numbers(((float[]){v->ior, v->transmission, v->thickness, v->attenuation_distance}), 2, 0.1, 3, 4);
    assert_numbers(((float[]){v->clearcoat, v->clearcoat_roughness, v->clearcoat_normal_scale}), 1, 0.2, 5);
    assert_numbers(((float[]){v->sheen_roughness, v->specular_strength, v->iridescence, v->iridescence_ior}), 0.3, 0.4,
                   0.5, 1.8);
    assert_numbers(((float[]){v->anisotropy, v->anisotropy_rotation}), 0.6, -1);
    assert_numbers(v->attenuation_color, 1, 0.5, 0);
    assert_numbers(v->sheen_color, 0, 0.5, 1);
    assert_numbers(v->specular_color, 9, 1, 0);
    assert_numbers(v->iridescence_thickness, 100, 600);
    tr_model_release(model);
}

static void specular_glossiness_replaces_its_fallback(void **state)
{
    tr_model *model =
        import_triangle(MATERIAL("'pbrMetallicRoughness':{'baseColorFactor':[0,0,0,1],'baseColorTexture':{'index':0}},"
                                 "'extensions':{'KHR_materials_pbrSpecularGlossiness':{'glossinessFactor':0.75,'"
                                 "specularGlossinessTexture':{'index':0}}}"));
    const tr_model_material *material = model->geometries.items[0]->material;
    assert_true(material->values.flags & TR_MATERIAL_GLOSSY && material->maps[TR_METAL_MAP] &&
                !material->maps[TR_BASE_MAP]);
    assert_numbers(material->values.base, 1, 1, 1, 1);
    assert_numbers(material->values.specular, 1, 1, 1);
    assert_near(material->values.roughness, 0.25);
    tr_model_release(model);
}

static void each_map_has_its_own_uv_set_transform_and_sampler(void **state)
{
    glb file = triangle_file();
    FLOATS(&file, "VEC2", 3, 1, 2, [5] = 0);
    FLOATS(&file, "VEC2", 3, 3, 4, [5] = 0);
    FLOATS(&file, "VEC4", 3, 0, 1, 0, -1, [11] = 0);
    tr_model *model =
        import_glb(&file, TEXTURES "'materials':[{'normalTexture':{'index':0},'extensions':{'KHR_materials_sheen':{"
                                   "'sheenColorTexture':{'index':1,'extensions':{'KHR_texture_transform':{'offset':[0."
                                   "25,0.5],'scale':[2,3],'rotation':1.57079633,'texCoord':2}}}}}}]," PRIMITIVE(
                                       "'material':0,'attributes':{'POSITION':0,'NORMAL':0,'TEXCOORD_0':1,'TEXCOORD_1':"
                                       "1,'TEXCOORD_2':2,'TANGENT':3}"));
    const tr_geometry *geometry = model->geometries.items[0];
    tr_mapping normal = tr_mapping_of(geometry->material, TR_NORMAL_MAP),
               sheen = tr_mapping_of(geometry->material, TR_SHEEN_COLOR_MAP);
    assert_true(normal.uv_set == 0 && normal.wrap_u == TR_REPEAT && !normal.pixelated);
    assert_numbers(normal.transform[0], 1, 0, 0);
    assert_true(sheen.uv_set == 1 && sheen.wrap_u == TR_CLAMP && sheen.wrap_v == TR_MIRROR && sheen.pixelated);
    assert_numbers(sheen.transform[0], 0, 3, 0.25);
    assert_numbers(sheen.transform[1], -2, 0, 0.5);
    assert_numbers(geometry->vertices.items[0].uv, 1, 2);
    assert_numbers(geometry->second_uvs.items[0].uv, 3, 4);
    assert_numbers(geometry->tangents.items[0].direction, 0, 1, 0);
    assert_near(geometry->tangents.items[0].sign, -1);
    tr_model_release(model);
}

#define ONE_TEXTURE(texture)                                                                        \
    "'textures':[" texture "],'images':[{'uri':'t.tga'},{'bufferView':1,'mimeType':'image/webp'}]," \
    "'materials':[{'emissiveTexture':{'index':0},'normalTexture':{'index':0}}]," PRIMITIVE(TRIANGLE ",'material':0")

static void the_fallback_stands_in_for_a_corrupt_webp(void **state)
{
    glb file = triangle_file();
    add_view(&file, "RIFF....WEBP", 12, "");
    tr_model *model = import_glb(&file, ONE_TEXTURE("{'source':0,'extensions':{'EXT_texture_webp':{'source':1}}}"));
    assert_non_null(model->geometries.items[0]->material->maps[TR_EMISSIVE_MAP]);
    assert_int_equal(model->warnings.count, 1);
    tr_model_release(model);
}

static void colours_may_lack_or_add_an_alpha(void **state)
{
    glb file = triangle_file();
    tr_model *model =
        import_glb(&file, "'materials':[{'emissiveFactor':[0,0,1,1],'pbrMetallicRoughness':{"
                          "'baseColorFactor':[1,0.5,0],'metallicFactor':0}}]," PRIMITIVE(TRIANGLE ",'material':0"));
    const tr_model_material_values *values = &model->geometries.items[0]->material->values;
    assert_numbers(values->base, 1, 0.5, 0, 1);
    assert_numbers(values->emissive, 0, 0, 1);
    assert_numbers(&values->metalness, 0);
    tr_model_release(model);
}

static void webp_is_preferred_to_its_fallback(void **state)
{
    glb file = triangle_file();
    uint8_t *webp;
    size_t size = WebPEncodeLosslessRGB((uint8_t[]){10, 20, 30}, 1, 1, 3, &webp);
    add_view(&file, webp, size, "");
    WebPFree(webp);
    tr_model *model = import_glb(&file, ONE_TEXTURE("{'source':0,'extensions':{'EXT_texture_webp':{'source':1}}}"));
    assert_memory_equal(model->geometries.items[0]->material->maps[TR_EMISSIVE_MAP]->pixels, ((uint8_t[]){10, 20, 30}),
                        3);
    tr_model_release(model);
}

static void what_is_not_read_gets_one_warning(void **state)
{
    tr_model *model =
        import_triangle("'extensionsRequired':['KHR_texture_basisu'],'extensionsUsed':['KHR_texture_basisu','ACME_fur',"
                        "'KHR_materials_sheen']," ONE_TEXTURE("{'extensions':{'KHR_texture_basisu':{'source':1}}}"));
    assert_int_equal(model->warnings.count, 2);
    assert_non_null(strstr(model->warnings.items[0], "ACME_fur"));
    assert_non_null(strstr(model->warnings.items[1], "KTX2"));
    tr_model_release(model);
}

static void too_many_maps_or_uv_sets_get_a_warning(void **state)
{
#define MAP(name) "'" name "Texture':{'index':0}"
    tr_model *model = import_triangle(
        MATERIAL("'normalTexture':{'index':0,'texCoord':1},'emissiveTexture':{'index':0,'texCoord':2}," MAP(
            "occlusion") ","
                         "'pbrMetallicRoughness':{" MAP("baseColor") "," MAP(
                             "metallicRoughness") "},'extensions':{"
                                                  "'KHR_materials_clearcoat':{" MAP("clearcoat") "," MAP(
                                                      "clearcoatRoughness") "},"
                                                                            "'KHR_materials_sheen':{" MAP(
                                                                                "shee"
                                                                                "nCol"
                                                                                "or") "," MAP("sheenRoughness") "},"
                                                                                                                "'KHR_"
                                                                                                                "materi"
                                                                                                                "als_"
                                                                                                                "specul"
                                                                                                                "ar':"
                                                                                                                "{" MAP(
                                                                                                                    "sp"
                                                                                                                    "ec"
                                                                                                                    "ul"
                                                                                                                    "a"
                                                                                                                    "r") "," MAP("specular"
                                                                                                                                 "Color") "}}"));
    assert_int_equal(model->warnings.count, 2);
    assert_non_null(strstr(model->warnings.items[0], "more than 10 maps"));
    assert_non_null(strstr(model->warnings.items[1], "more than two sets"));
    assert_int_equal(tr_mapping_of(model->geometries.items[0]->material, TR_EMISSIVE_MAP).uv_set, 0);
    tr_model_release(model);
}

static void variants_bring_their_materials_and_pictures(void **state)
{
    tr_model *model = import_triangle(
        TEXTURES "'extensions':{'KHR_materials_variants':{'variants':[{'name':'plain'},{'name':'lit'}]}},"
                 "'materials':[{'doubleSided':true,'emissiveTexture':{'index':0}}]," PRIMITIVE(
                     TRIANGLE ",'extensions':{'KHR_materials_variants':{'mappings':[{'material':0,'variants':[1]}]}}"));
    const tr_variant *variants = model->variants.items;
    assert_true(model->variants.count == 2 && !variants[0].materials.count && variants[1].materials.items[0].two_sided);
    assert_string_equal(variants[1].name, "lit");
    assert_ptr_equal(variants[1].materials.items[0].material->maps[TR_EMISSIVE_MAP], model->images.items[0]);
    assert_near(model->geometries.items[0]->material->values.metalness, 1); /* glTF's default */
    tr_model_release(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(core_materials_mean_what_they_say),
        cmocka_unit_test(extensions_give_their_factors),
        cmocka_unit_test(specular_glossiness_replaces_its_fallback),
        cmocka_unit_test(each_map_has_its_own_uv_set_transform_and_sampler),
        cmocka_unit_test(webp_is_preferred_to_its_fallback),
        cmocka_unit_test(the_fallback_stands_in_for_a_corrupt_webp),
        cmocka_unit_test(colours_may_lack_or_add_an_alpha),
        cmocka_unit_test(what_is_not_read_gets_one_warning),
        cmocka_unit_test(too_many_maps_or_uv_sets_get_a_warning),
        cmocka_unit_test(variants_bring_their_materials_and_pictures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
