/* glTF's lights and cameras. Most scripts leave them out, so a mistake in one never costs the model. */
#include "import/gltf/reader.h"

/* NULL if the node has none, or with a warning if the file lacks it. */
static const tr_json *item_of(tr_gltf_reader *reader, const char *kind, const tr_json *list, int index)
{
    if (index < 0)
        return NULL;
    if ((size_t)index < list->members.count)
        return &list->members.items[index];
    tr_import_job_warn(reader->job, tr_format("a part's %s is left out, because it is not in the file", kind));
    return NULL;
}

static bool has_type(const tr_json *object, const char *type)
{
    const char *own = tr_json_text(object, "type");
    return own && strcmp(own, type) == 0;
}

static float positive(double number)
{
    return (float)tr_clamp(number, 0, 1e14);
}

void tr_gltf_add_light(tr_gltf_reader *reader, const tr_gltf_node *from, uint32_t node)
{
    tr_json extension = tr_gltf_extension(from->extensions, "KHR_lights_punctual");
    const tr_json *light = item_of(reader, "light", reader->lights, tr_gltf_integer(&extension, "light", -1));
    tr_json_free(&extension);
    if (!light)
        return;
    const tr_json *spot = tr_gltf_member(light, "spot", TR_JSON_OBJECT);
    double outer = tr_clamp(tr_gltf_number(spot, "outerConeAngle", tr_radians(45)), 0, tr_radians(90));
    tr_model_light added = {.node = node,
                            .kind = has_type(light, "directional") ? TR_MODEL_SUN
                                    : has_type(light, "spot")      ? TR_MODEL_SPOT_LIGHT
                                                                   : TR_MODEL_POINT_LIGHT,
                            .intensity = positive(tr_gltf_number(light, "intensity", 1)),
                            .range = positive(tr_gltf_number(light, "range", 0)),
                            .inner_angle = (float)tr_clamp(tr_gltf_number(spot, "innerConeAngle", 0), 0, outer),
                            .outer_angle = (float)outer};
    for (size_t i = 0; i < TR_COUNT(added.color); i++)
        added.color[i] = (float)tr_clamp(tr_gltf_number_at(light, "color", i, 1), 0, 1);
    TR_PUSH(reader->job->model->lights, added);
}

void tr_gltf_add_camera(tr_gltf_reader *reader, const tr_gltf_node *from, uint32_t node)
{
    const tr_json *camera = item_of(reader, "camera", reader->cameras, from->camera);
    if (!camera)
        return;
    bool orthographic = has_type(camera, "orthographic");
    const tr_json *lens = tr_gltf_member(camera, orthographic ? "orthographic" : "perspective", TR_JSON_OBJECT);
    double height = orthographic ? 2 * tr_gltf_number(lens, "ymag", 1) : tr_gltf_number(lens, "yfov", tr_radians(50));
    TR_PUSH(reader->job->model->cameras,
            (tr_model_camera){node, orthographic, positive(fabs(height)), positive(tr_gltf_number(lens, "znear", 0.1)),
                              positive(tr_gltf_number(lens, "zfar", 0))});
}
