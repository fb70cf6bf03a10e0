/* From glTF's units to those of Troupe's properties. */
#include "scene/components/model_lights.h"

#include "scene/node.h"
#include "scene/property.h"
#include "scene/transform.h"

/* White paper looks white under pi lux, and an intensity of 1 gives 0.85 of that: see DIRECT in lighting.glsl. */
static const double LUX_OF_UNIT_INTENSITY = 0.85 * TR_PI;

static void set(tr_world *world, tr_node node, tr_property_id id, tr_value value)
{
    tr_node_set(world, node, id, value, &(tr_error){0});
}

static void set_number(tr_world *world, tr_node node, tr_property_id id, double number)
{
    const tr_type *type = &tr_property_by_id(id)->type;
    set(world, node, id, (tr_value){.number = tr_clamp(number, type->min, type->max)});
}

static double to_srgb(double linear)
{
    linear = tr_clamp(linear, 0, 1);
    return linear <= 0.0031308 ? 12.92 * linear : tr_min(1.055 * pow(linear, 1 / 2.4) - 0.055, 1);
}

void tr_copy_model_light(tr_world *world, tr_node node, const tr_model_light *light)
{
    static const int types[] = {
        [TR_MODEL_SUN] = TR_SUN, [TR_MODEL_POINT_LIGHT] = TR_POINT_LIGHT, [TR_MODEL_SPOT_LIGHT] = TR_SPOT_LIGHT};
    const float *color = light->color;
    set(world, node, TR_PROP_LIGHT, (tr_value){.choice = types[light->kind]});
    set(world, node, TR_PROP_COLOR, (tr_value){.color = {to_srgb(color[0]), to_srgb(color[1]), to_srgb(color[2]), 1}});
    set_number(world, node, TR_PROP_INTENSITY, light->intensity / LUX_OF_UNIT_INTENSITY);
    if (light->kind == TR_MODEL_SUN)
        return;
    set(world, node, TR_PROP_FALLOFF, (tr_value){.choice = TR_SQUARE_FALLOFF});
    set_number(world, node, TR_PROP_RANGE, light->range);
    if (light->kind != TR_MODEL_SPOT_LIGHT)
        return;
    set_number(world, node, TR_PROP_CONE, 2 * tr_degrees(light->outer_angle));
    set_number(world, node, TR_PROP_PENUMBRA, light->outer_angle > 0 ? 1 - light->inner_angle / light->outer_angle : 0);
}

void tr_copy_model_camera(tr_world *world, tr_node node, const tr_model_camera *camera)
{
    if (camera->orthographic) {
        set(world, node, TR_PROP_PROJECTION, (tr_value){.choice = TR_ORTHOGRAPHIC});
        set_number(world, node, TR_PROP_HEIGHT, camera->height);
    } else {
        set_number(world, node, TR_PROP_FOV, tr_degrees(camera->height));
    }
    set_number(world, node, TR_PROP_NEAR, camera->near);
    if (camera->far > camera->near)
        set_number(world, node, TR_PROP_FAR, camera->far);
}

static void scale_light(tr_world *world, tr_node node, double scale)
{
    tr_light light = *tr_node_light(world, node);
    if (light.type == TR_SUN)
        return;
    set_number(world, node, TR_PROP_INTENSITY, light.intensity * scale * scale);
    set_number(world, node, TR_PROP_RANGE, light.range * scale);
}

/* The far plane never comes nearer, since the camera also sees the world round the model. */
static void scale_camera(tr_world *world, tr_node node, double scale)
{
    tr_lens lens = *tr_node_lens(world, node);
    set_number(world, node, TR_PROP_FAR, lens.far * tr_max(scale, 1));
    set_number(world, node, TR_PROP_NEAR, tr_min(lens.near * scale, tr_node_lens(world, node)->far / 2));
    if (lens.projection == TR_ORTHOGRAPHIC)
        set_number(world, node, TR_PROP_HEIGHT, lens.height * scale);
}

void tr_scale_model_lights(tr_world *world, tr_node root)
{
    tr_vec3 factors = tr_node_get(world, root, tr_property_by_id(TR_PROP_MODEL_SCALE)).vector;
    double scale = tr_largest(tr_abs(factors)) * tr_largest(tr_abs(tr_node_pose(world, root)->scale));
    if (scale == 1 || scale == 0)
        return;
    TR_EACH_IN_TREE (node, world, root)
        if (tr_node_kind(world, node) == TR_LIGHT)
            scale_light(world, node, scale);
        else if (tr_node_kind(world, node) == TR_CAMERA)
            scale_camera(world, node, scale);
}
