/* Models' lifetimes, kinds and warnings. */
#include "asset/model.h"

#include <stdio.h>

tr_model *tr_model_create(void)
{
    tr_model *model = TR_NEW(tr_model);
    model->references = 1;
    return model;
}

tr_model *tr_model_retain(tr_model *model)
{
    if (model)
        model->references++;
    return model;
}

static void free_clip(tr_clip *clip)
{
    TR_EACH (track, clip->tracks) {
        free(track->times.items);
        free(track->values.items);
        free(track->slopes.items);
    }
    free(clip->tracks.items);
    free(clip->name);
}

static void free_variant(tr_variant *variant)
{
    TR_EACH (entry, variant->materials)
        tr_model_material_free(entry->material);
    free(variant->materials.items);
    tr_model_release(variant->applied);
    free(variant->name);
}

void tr_model_release(tr_model *model)
{
    if (!model || --model->references)
        return;
    TR_EACH (node, model->nodes)
        free(node->name);
    TR_EACH (geometry, model->geometries)
        tr_geometry_release(*geometry);
    TR_EACH (image, model->images)
        tr_image_release(*image);
    TR_EACH (clip, model->clips)
        free_clip(clip);
    TR_EACH (variant, model->variants)
        free_variant(variant);
    tr_sound_release(model->sound);
    tr_outline_release(model->outline);
    tr_blob_release(model->file);
    tr_elevation_release(model->elevation);
    free(model->nodes.items);
    free(model->geometries.items);
    free(model->images.items);
    free(model->clips.items);
    free(model->lights.items);
    free(model->cameras.items);
    free(model->variants.items);
    tr_texts_free(&model->missing);
    tr_texts_free(&model->warnings);
    free(model);
}

bool tr_model_is_shared(const tr_model *model)
{
    TR_EACH (variant, model->variants)
        if (variant->applied && variant->applied->references > 1)
            return true;
    return model->references > 1;
}

const char *tr_model_kind(const tr_model *model)
{
    if (model->elevation)
        return "a terrain";
    if (model->outline)
        return "a formula";
    if (model->file)
        return "a file";
    return model->sound ? "a sound" : tr_model_is_image(model) ? "an image" : "a model";
}

void tr_print_warnings(const tr_model *model, const char *location)
{
    TR_EACH (warning, model->warnings)
        fprintf(stderr, "troupe: warning: %s: %s\n", location, *warning);
}
