#include "script/commands/sky.h"

#include "land/skybox.h"
#include "scene/components/material.h"
#include "scene/outdoors/outdoors.h"
#include "script/assets.h"

static tr_image *load_face(tr_call *call, tr_face face)
{
    char *file = tr_copy_text(tr_text_of(call->script, call->arg[face].word).bytes);
    tr_image *image = tr_script_load_image(call->script, file, &call->err);
    free(file);
    return tr_image_retain(image);
}

/* One image, so that it is kept, cloned and sent like any texture. NULL on failure. */
static tr_image *load_cross(tr_call *call)
{
    tr_image *faces[TR_FACE_COUNT] = {0}, *cross = NULL;
    tr_face count = 0;
    for (; count < TR_FACE_COUNT; count++) {
        faces[count] = load_face(call, count);
        if (!faces[count])
            break;
    }
    if (count == TR_FACE_COUNT) {
        cross = tr_skybox_cross(faces);
        cross->name = tr_copy_text(faces[0]->name);
    }
    for (tr_face face = 0; face < count; face++)
        tr_image_release(faces[face]);
    return cross;
}

static bool create_skybox(tr_call *call)
{
    tr_image *cross = load_cross(call);
    tr_node sky = cross ? tr_node_create(call->world, TR_SKY, NULL, &call->err) : TR_WORLD;
    if (sky)
        tr_node_set_look(call->world, sky, TR_TEXTURE, (const void *)&cross);
    tr_image_release(cross);
    return tr_finish_making(call, sky);
}

static bool get_sun_direction(tr_call *call)
{
    tr_node sky = tr_world_sky(call->world);
    if (!sky)
        return tr_fail(&call->err, TR_VALUE, "no sky is shown; make one with CreateSky");
    tr_vec3 way = tr_sun_direction(tr_sky_hour(tr_node_sky(call->world, sky), tr_world_time(call->world)));
    return tr_return(call, tr_new_tidy_vector(way));
}

// clang-format off
const tr_command TR_SKY_COMMANDS[] = {
    {"CreateSkybox", create_skybox, "right:word left:word top:word bottom:word front:word back:word", TR_PROPERTIES,
     "A sky that shows six pictures, as the inside of a cube whose front is north. For a panorama or a cross, give "
     "`CreateSky` a `-texture`.",
     "CreateSkybox boards.png boards.png boards.png boards.png boards.png boards.png"},
    {"GetSunDirection", get_sun_direction, "", TR_QUERY,
     "The unit vector towards the sky's sun. At night its y is below 0.",
     "CreateSky -hour 17; GetSunDirection"},
    {0},
};
// clang-format on
