/* Copies a model, with a variant's materials in place of its own. */
#include "asset/model_variant.h"

#include <string.h>
#include <strings.h>

/* Gives an array that was copied by assignment items of its own. */
#define UNSHARE(array)                 \
    ((array).capacity = (array).count, \
     (array).items = (array).count ? tr_copy((array).items, (array).count * sizeof *(array).items) : NULL)

static tr_geometry *geometry_with(const tr_geometry *original, const tr_variant_material *entry)
{
    tr_geometry *copy = tr_geometry_create();
    copy->topology = original->topology;
    copy->two_sided = entry->two_sided;
    copy->material = tr_copy(entry->material, sizeof *entry->material);
    for (int map = 0; map < TR_MAP_COUNT; map++)
        tr_image_retain(copy->material->maps[map]);
    copy->vertices = original->vertices;
    copy->indices = original->indices;
    copy->tangents = original->tangents;
    copy->second_uvs = original->second_uvs;
    copy->joints = original->joints;
    copy->influences = original->influences;
    copy->morphs = original->morphs;
    UNSHARE(copy->vertices);
    UNSHARE(copy->indices);
    UNSHARE(copy->tangents);
    UNSHARE(copy->second_uvs);
    UNSHARE(copy->joints);
    UNSHARE(copy->influences);
    UNSHARE(copy->morphs);
    TR_EACH (morph, copy->morphs) {
        UNSHARE(morph->shifts);
        UNSHARE(morph->tangent_shifts);
    }
    tr_geometry_finish(copy);
    return copy;
}

static void unshare_clip(tr_clip *clip)
{
    clip->name = tr_copy_text(clip->name);
    UNSHARE(clip->tracks);
    TR_EACH (track, clip->tracks) {
        UNSHARE(track->times);
        UNSHARE(track->values);
        UNSHARE(track->slopes);
    }
}

static void list_image(tr_model *model, tr_image *image)
{
    TR_EACH (listed, model->images)
        if (*listed == image)
            return;
    TR_PUSH(model->images, tr_image_retain(image));
}

static tr_model *apply(const tr_model *model, const tr_variant *variant)
{
    tr_model *copy = tr_model_create();
    copy->nodes = model->nodes;
    copy->geometries = model->geometries;
    copy->clips = model->clips;
    copy->lights = model->lights;
    copy->cameras = model->cameras;
    UNSHARE(copy->nodes);
    UNSHARE(copy->geometries);
    UNSHARE(copy->clips);
    UNSHARE(copy->lights);
    UNSHARE(copy->cameras);
    TR_EACH (node, copy->nodes)
        node->name = tr_copy_text(node->name);
    TR_EACH (clip, copy->clips)
        unshare_clip(clip);
    TR_EACH (entry, variant->materials)
        if (copy->geometries.items[entry->geometry] == model->geometries.items[entry->geometry])
            copy->geometries.items[entry->geometry] = geometry_with(model->geometries.items[entry->geometry], entry);
    for (size_t i = 0; i < copy->geometries.count; i++) {
        tr_geometry *geometry = copy->geometries.items[i];
        if (geometry == model->geometries.items[i])
            tr_geometry_retain(geometry);
        for (int map = 0; geometry->material && map < TR_MAP_COUNT; map++)
            if (geometry->material->maps[map])
                list_image(copy, geometry->material->maps[map]);
    }
    return copy;
}

tr_model *tr_model_in_variant(tr_model *model, const char *name, tr_error *err)
{
    enum { MOST_LISTED = 12 };
    for (int any_case = 0; any_case < 2; any_case++)
        TR_EACH (variant, model->variants)
            if ((any_case ? strcasecmp : strcmp)(name, variant->name) == 0)
                return variant->applied = variant->applied ? variant->applied : apply(model, variant);
    tr_error_set(err, TR_VALUE, "the model has no variant \"%.100s\"; it has%s", name,
                 model->variants.count ? "" : " none");
    for (size_t i = 0; i < model->variants.count && i < MOST_LISTED; i++)
        tr_error_append(err, "%s \"%.50s\"", i ? "," : "", model->variants.items[i].name);
    if (model->variants.count > MOST_LISTED)
        tr_error_append(err, " and more, which `troupe info` lists");
    return NULL;
}
