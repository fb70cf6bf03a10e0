/* Gives a light or camera the properties of a file's. Numbers that a property cannot take become the nearest it can. */
#pragma once

#include "asset/model.h"
#include "scene/world.h"

void tr_copy_model_light(tr_world *world, tr_node node, const tr_model_light *light);
void tr_copy_model_camera(tr_world *world, tr_node node, const tr_model_camera *camera);

/* Suits a new model's lights and cameras to the scale that it was given, so that it looks as its file meant. */
void tr_scale_model_lights(tr_world *world, tr_node root);
