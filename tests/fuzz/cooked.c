/* The validator must survive anything, and take again whatever it has once taken. */
#include "asset/cooked.h"
#include "asset/model_variant.h"

#include <stdio.h>

int LLVMFuzzerInitialize(int *count, char ***arguments);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static tr_geometry *make_geometry(tr_image *image)
{
    tr_geometry *geometry = tr_geometry_create();
    tr_morph morph = {0};
    for (int i = 0; i < 3; i++) {
        tr_geometry_add_vertex(geometry, (tr_vec3){i, i * i, 0}, TR_AXIS_Z, 0, 0);
        TR_PUSH(geometry->influences, (tr_influence){{0}, {1}});
        TR_PUSH(morph.shifts, (tr_morph_vertex){{1}});
    }
    tr_geometry_add_triangle(geometry, 0, 1, 2);
    TR_PUSH(geometry->morphs, morph);
    TR_PUSH(geometry->joints, (tr_joint){0, TR_IDENTITY});
    geometry->material = TR_NEW(tr_model_material);
    *geometry->material = (tr_model_material){TR_PLAIN_MODEL_MATERIAL, {tr_image_retain(image)}};
    return geometry;
}

static tr_model *make_one_of_everything(void)
{
    tr_model *model = tr_model_create();
    TR_PUSH(model->images, tr_image_create(1, 1));
    TR_PUSH(model->geometries, make_geometry(model->images.items[0]));
    TR_PUSH(model->nodes, (tr_model_node){tr_copy_text("root"), TR_NONE, TR_NONE, TR_REST_POSE});
    TR_PUSH(model->nodes, (tr_model_node){tr_copy_text("part"), 0, 0, TR_REST_POSE});
    tr_clip_track track = {1, TR_CHANNEL_MORPH};
    for (int i = 0; i < 2; i++) {
        TR_PUSH(track.times, (float)i);
        TR_PUSH(track.values, (float)i);
    }
    tr_clip clip = {tr_copy_text("clip"), 1};
    TR_PUSH(clip.tracks, track);
    TR_PUSH(model->clips, clip);
    TR_PUSH(model->warnings, tr_copy_text("warning"));
    return model;
}

static tr_model *make_one_with_additions(void)
{
    tr_model *model = make_one_of_everything();
    tr_geometry *geometry = model->geometries.items[0];
    for (int i = 0; i < 3; i++) {
        TR_PUSH(geometry->tangents, (tr_tangent){{1}, 1});
        TR_PUSH(geometry->second_uvs, (tr_uv){{1}});
        TR_PUSH(geometry->morphs.items[0].tangent_shifts, (tr_tangent){{1}});
    }
    for (int i = 0; i < 4; i++)
        TR_PUSH(model->clips.items[0].tracks.items[0].slopes, 1);
    geometry->material->mappings[TR_BASE_MAP] = TR_PLAIN_MAPPING;
    TR_PUSH(model->lights, (tr_model_light){1});
    TR_PUSH(model->cameras, (tr_model_camera){1});
    tr_variant variant = {tr_copy_text("variant")};
    TR_PUSH(variant.materials, (tr_variant_material){.material = TR_NEW(tr_model_material)});
    TR_PUSH(model->variants, variant);
    return model;
}

static tr_model *make_panorama(void)
{
    tr_model *model = tr_model_create();
    TR_PUSH(model->images, tr_image_from_rgbe(2, 1, (const uint8_t[]){1, 2, 3, 128, 4, 5, 6, 140}));
    return model;
}

static tr_model *make_sound(void)
{
    tr_model *model = tr_model_create();
    model->sound = tr_sound_create(8000, 2, 3);
    return model;
}

static tr_model *make_terrain(void)
{
    tr_model *model = tr_model_create();
    tr_elevation *grid = model->elevation = tr_elevation_create(35, 3);
    for (size_t i = 0; i < tr_elevation_samples(grid); i++)
        grid->heights[i] = (float)(i * i % 17) / 4;
    tr_elevation_finish(grid);
    return model;
}

/* Takes the model. */
static void write_seed(const char *folder, const char *name, tr_model *model)
{
    char *path = tr_format("%s/%s", folder, name);
    tr_buffer cooked = {0};
    tr_cook(model, &cooked);
    FILE *file = fopen(path, "wb");
    if (file) {
        fwrite(cooked.items, 1, cooked.count, file);
        fclose(file);
    }
    free(path);
    free(cooked.items);
    tr_model_release(model);
}

/* Writes the seeds into the folder of inputs, the last argument, since stored ones would go stale with the format. */
int LLVMFuzzerInitialize(int *count, char ***arguments)
{
    write_seed((*arguments)[*count - 1], "model", make_one_of_everything());
    write_seed((*arguments)[*count - 1], "additions", make_one_with_additions());
    write_seed((*arguments)[*count - 1], "panorama", make_panorama());
    write_seed((*arguments)[*count - 1], "sound", make_sound());
    write_seed((*arguments)[*count - 1], "terrain", make_terrain());
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tr_error err;
    tr_model *model = tr_read_cooked(data, size, &err);
    if (!model)
        return 0;
    if (model->elevation)
        TR_REQUIRE(tr_elevation_height(model->elevation, 0.3, -0.3) <= model->elevation->highest);
    TR_EACH (variant, model->variants)
        TR_REQUIRE(tr_model_in_variant(model, variant->name, &err));
    tr_buffer cooked = {0};
    tr_cook(model, &cooked);
    tr_model *again = tr_read_cooked(cooked.items, cooked.count, &err);
    TR_REQUIRE(again);
    tr_model_release(again);
    tr_model_release(model);
    free(cooked.items);
    return 0;
}
