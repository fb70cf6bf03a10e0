/* The cooked format's layouts, and what glTF adds to a model. */
#include "fixture.h"

#include "asset/deform.h"
#include "asset/model_variant.h"
#include "base/file.h"

/* Cooked by the first release, and never made again: it stands for the models in people's exported films. It is one
 * skinned, morphed and textured mesh with a clip. */
static tr_model *read_released(tr_buffer *bytes)
{
    tr_error err;
    assert_true(tr_read_file("tests/fixtures/model-layout-2.cooked", 1 << 20, bytes, &err));
    tr_model *model = tr_read_cooked(bytes->items, bytes->count, &err);
    TR_REQUIRE(model);
    return model;
}

static tr_model *released(void)
{
    tr_buffer bytes = {0};
    tr_model *model = read_released(&bytes);
    free(bytes.items);
    return model;
}

/* Takes the model. NULL if the validator refuses it. */
static tr_model *recooked(tr_model *model)
{
    tr_buffer bytes = {0};
    tr_cook(model, &bytes);
    tr_model_release(model);
    model = tr_read_cooked(bytes.items, bytes.count, &(tr_error){0});
    free(bytes.items);
    return model;
}

static void the_released_layout_is_read_and_still_written(void **state)
{
    tr_buffer old = {0}, again = {0};
    tr_model *model = read_released(&old);
    tr_model_material *material = model->geometries.items[0]->material;
    assert_near(material->values.metalness, 0.25);
    assert_near(material->values.roughness, 0.75);
    assert_near(material->values.ior, 1.5);
    assert_near(material->values.normal_scale, 1);
    assert_string_equal(model->clips.items[0].name, "rise");
    tr_mapping mapping = tr_mapping_of(material, TR_BASE_MAP);
    assert_true(mapping.wrap_u == TR_CLAMP && mapping.wrap_v == TR_MIRROR && mapping.pixelated);

    material->mappings[TR_BASE_MAP] = mapping; /* which says nothing new */
    tr_cook(model, &again);
    assert_int_equal(again.count, old.count);
    assert_memory_equal(again.items, old.items, old.count);
    tr_model_release(model);
    free(old.items);
    free(again.items);
}

static tr_model *with_additions(void)
{
    tr_model *model = released();
    tr_geometry *geometry = model->geometries.items[0];
    for (size_t i = 0; i < geometry->vertices.count; i++) {
        TR_PUSH(geometry->tangents, (tr_tangent){{1, 0, 0}, -1});
        TR_PUSH(geometry->second_uvs, (tr_uv){{0.25F, (float)i}});
        TR_PUSH(geometry->morphs.items[0].tangent_shifts, (tr_tangent){{0, 0, 2}});
    }
    tr_model_material *material = geometry->material;
    material->values.anisotropy_rotation = 2;
    material->maps[TR_ANISOTROPY_MAP] = tr_image_retain(model->images.items[0]);
    material->mappings[TR_ANISOTROPY_MAP] = (tr_mapping){1, 1, .transform = {{2, 0, 0}, {0, 3, 4}}};
    tr_clip_track *track = &model->clips.items[0].tracks.items[0];
    for (size_t i = 0; i < 2 * track->values.count; i++)
        TR_PUSH(track->slopes, (float)i);
    TR_PUSH(model->lights, (tr_model_light){1, TR_MODEL_SPOT_LIGHT, .outer_angle = 0.5F});
    TR_PUSH(model->cameras, (tr_model_camera){1, .far = 7});
    tr_variant variant = {tr_copy_text("Sheer")};
    TR_PUSH(variant.materials, (tr_variant_material){0, 1, TR_NEW(tr_model_material)});
    variant.materials.items[0].material->values.transmission = 0.5F;
    TR_PUSH(model->variants, variant);
    return model;
}

static void additions_survive_cooking(void **state)
{
    tr_model *model = recooked(with_additions());
    TR_REQUIRE(model);
    const tr_geometry *geometry = model->geometries.items[0];
    assert_near(geometry->tangents.items[2].sign, -1);
    assert_near(geometry->second_uvs.items[2].uv[1], 2);
    assert_near(geometry->material->values.anisotropy_rotation, 2);
    assert_ptr_equal(geometry->material->maps[TR_ANISOTROPY_MAP], model->images.items[0]);
    assert_near(tr_mapping_of(geometry->material, TR_ANISOTROPY_MAP).transform[1][2], 4);
    assert_near(model->clips.items[0].tracks.items[0].slopes.items[5], 5);
    assert_near(model->lights.items[0].outer_angle, 0.5);
    assert_near(model->cameras.items[0].far, 7);
    assert_near(model->variants.items[0].materials.items[0].material->values.transmission, 0.5);
    tr_model_release(model);
}

#define ASSERT_REFUSED(damage)                          \
    do {                                                \
        tr_model *model = with_additions();             \
        tr_geometry *mesh = model->geometries.items[0]; \
        (void)mesh;                                     \
        damage;                                         \
        assert_null(recooked(model));                   \
    } while (0)

static void the_validator_refuses_additions_that_do_not_fit(void **state)
{
    ASSERT_REFUSED(mesh->tangents.count--);
    ASSERT_REFUSED(mesh->second_uvs.count--);
    ASSERT_REFUSED(mesh->morphs.items[0].tangent_shifts.count--);
    ASSERT_REFUSED(mesh->material->values.ior = NAN);
    ASSERT_REFUSED(mesh->material->mappings[TR_ANISOTROPY_MAP].wrap_v = 3);
    ASSERT_REFUSED(model->clips.items[0].tracks.items[0].slopes.count--);
    ASSERT_REFUSED(model->lights.items[0].node = 99);
    ASSERT_REFUSED(model->lights.items[0].kind = 3);
    ASSERT_REFUSED(model->cameras.items[0].node = 99);
    ASSERT_REFUSED(model->variants.items[0].materials.items[0].geometry = 1);
}

static void a_variant_is_made_once_and_outlives_its_model(void **state)
{
    tr_error err;
    tr_model *model = with_additions(), *sheer = tr_model_retain(tr_model_in_variant(model, "sheer", &err));
    assert_ptr_equal(tr_model_in_variant(model, "Sheer", &err), sheer);
    assert_true(tr_model_is_shared(model));
    assert_near(model->geometries.items[0]->material->values.transmission, 0);
    tr_model_release(model);
    sheer = recooked(sheer);
    TR_REQUIRE(sheer);
    assert_near(sheer->geometries.items[0]->material->values.transmission, 0.5);
    assert_true(sheer->geometries.items[0]->two_sided);
    assert_int_equal(sheer->images.count, 0);
    tr_model_release(sheer);
}

static void tangents_follow_morphs_and_then_joints(void **state)
{
    tr_model *model = with_additions();
    tr_affine turn = {{0, 1, 0}, {-1, 0, 0}, {0, 0, 1}, {5, 5, 5}};
    tr_tangent *tangents = tr_alloc(model->geometries.items[0]->tangents.count, sizeof *tangents);
    tr_deform_tangents(model->geometries.items[0], &(tr_deformation){{&turn, 1}, (double[]){0.25}}, tangents);
    assert_near(tangents[0].direction[0], 0);
    assert_near(tangents[0].direction[1], 1);
    assert_near(tangents[0].direction[2], 0.5);
    assert_near(tangents[0].sign, -1);
    free(tangents);
    tr_model_release(model);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_released_layout_is_read_and_still_written),
        cmocka_unit_test(additions_survive_cooking),
        cmocka_unit_test(the_validator_refuses_additions_that_do_not_fit),
        cmocka_unit_test(a_variant_is_made_once_and_outlives_its_model),
        cmocka_unit_test(tangents_follow_morphs_and_then_joints),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
