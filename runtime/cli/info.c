/* `troupe info`: describes a model, image, sound or terrain. */
#include "app/progress.h"
#include "base/file.h"
#include "base/text.h"
#include "cli/options.h"
#include "load/load.h"
#include "platform/linux/home.h"
#include "scene/components/name.h"
#include "scene/components/rig.h"
#include "scene/node.h"
#include "scene/query.h"

#include <stdio.h>

typedef struct {
    size_t counts[TR_POINTS + 1]; /* of each kind of primitive, in every instance */
    tr_box bounds;
} measures;

static void measure_drawable(const tr_world *world, tr_node drawable, measures *m)
{
    const tr_geometry *geometry = tr_node_mesh(world, drawable)->geometry;
    tr_affine frame = tr_drawable_box(world, drawable).frame;
    tr_morph_vertex *posed = tr_geometry_deforms(geometry) ? tr_alloc(geometry->vertices.count, sizeof *posed) : NULL;
    if (posed)
        tr_deform(geometry, tr_drawable_deformation(world, drawable), posed);
    m->counts[geometry->topology] += geometry->indices.count / tr_corners_of(geometry->topology);
    bool is_upright = !posed && frame.x.y == 0 && frame.x.z == 0 && frame.y.x == 0 && frame.y.z == 0 &&
                      frame.z.x == 0 && frame.z.y == 0;
    if (is_upright)
        m->bounds = tr_box_join(m->bounds, tr_box_transformed(geometry->bounds, &frame));
    for (size_t i = 0; !is_upright && i < geometry->indices.count; i++) {
        uint32_t index = geometry->indices.items[i];
        tr_vec3 point = tr_affine_point(
            &frame, tr_from_floats(posed ? posed[index].position : geometry->vertices.items[index].position));
        m->bounds = tr_box_join(m->bounds, (tr_box){point, point});
    }
    free(posed);
}

/* One of a list: a JSON string, or plain. */
static void print_text(const char *text, size_t index, bool json)
{
    printf("%s%s", index ? ", " : "", json ? "\"" : "");
    for (; *text; text++)
        printf(json && (*text == '"' || *text == '\\') ? "\\%c" : "%c", *text);
    printf("%s", json ? "\"" : "");
}

static void begin_list(const char *name, bool json)
{
    printf(json ? ", \"%s\": [" : "%-11s ", name);
}
static void end_list(size_t count, bool json)
{
    printf("%s", json ? "]" : count ? "\n" : "none\n");
}

static void print_placed(const char *name, const tr_world *world, tr_node root, tr_kind kind, bool json)
{
    size_t count = 0;
    begin_list(name, json);
    TR_EACH_IN_TREE (part, world, root)
        if (tr_node_kind(world, part) == kind)
            print_text(tr_node_name(world, part) ? tr_node_name(world, part) : "(no name)", count++, json);
    end_list(count, json);
}

/* What LoadModel's options can ask for. Most files have none of it, and get no line. */
static void print_choices(tr_model *model, bool json)
{
    tr_world *world = model->lights.count || model->cameras.count ? tr_world_create() : NULL;
    tr_node root = world ? tr_node_from_model_with(world, model, NULL, TR_WITH_LIGHTS | TR_WITH_CAMERAS, &(tr_error){0})
                         : TR_WORLD;
    if (root && model->lights.count)
        print_placed("lights", world, root, TR_LIGHT, json);
    if (root && model->cameras.count)
        print_placed("cameras", world, root, TR_CAMERA, json);
    if (world)
        tr_world_destroy(world);
    if (!model->variants.count)
        return;
    begin_list("variants", json);
    for (size_t i = 0; i < model->variants.count; i++)
        print_text(model->variants.items[i].name, i, json);
    end_list(model->variants.count, json);
}

static void print_lists(const tr_model *model, const tr_world *world, tr_node root, bool json)
{
    enum { MOST_PARTS_SHOWN = 60 };
    begin_list("animations", json);
    for (size_t i = 0; i < model->clips.count; i++)
        print_text(model->clips.items[i].name, i, json);
    end_list(model->clips.count, json);
    begin_list("missing", json);
    for (size_t i = 0; i < model->missing.count; i++)
        print_text(model->missing.items[i], i, json);
    end_list(model->missing.count, json);
    begin_list("parts", json);
    size_t count = 0;
    TR_EACH_IN_TREE (part, world, root)
        if (tr_node_name(world, part) && (count++ < MOST_PARTS_SHOWN || json))
            print_text(tr_node_name(world, part), count - 1, json);
    if (!json && count > MOST_PARTS_SHOWN)
        printf(" and %zu more, which --json lists", count - MOST_PARTS_SHOWN);
    end_list(count, json);
}

static bool describe_model(tr_model *model, bool json, tr_error *err)
{
    tr_world *world = tr_world_create();
    tr_node root = tr_node_from_model(world, model, NULL, err);
    measures m = {.bounds = TR_EMPTY_BOX};
    TR_EACH_IN_TREE (drawable, world, root)
        if (tr_node_mesh(world, drawable))
            measure_drawable(world, drawable, &m);
    bool is_sane = tr_finite(m.bounds.min) && tr_finite(m.bounds.max);
    tr_vec3 low = is_sane ? m.bounds.min : TR_ZERO, high = is_sane ? m.bounds.max : TR_ZERO;
    if (root) {
        printf(json ? "{\"triangles\": %zu, \"lines\": %zu, \"points\": %zu, \"textures\": %zu, \"bounds\": [%.7g, "
                      "%.7g, %.7g, %.7g, %.7g, %.7g]"
                    : "triangles   %zu\nlines       %zu\npoints      %zu\ntextures    %zu\nbounds      %.7g %.7g %.7g  "
                      "to  %.7g %.7g %.7g\n",
               m.counts[TR_TRIANGLES], m.counts[TR_LINES], m.counts[TR_POINTS], model->images.count, low.x + 0.0,
               low.y + 0.0, low.z + 0.0, high.x + 0.0, high.y + 0.0, high.z + 0.0);
        print_lists(model, world, root, json);
        print_choices(model, json);
        printf("%s", json ? "}\n" : "");
    }
    tr_world_destroy(world);
    return root != TR_WORLD;
}

static bool describe_image(const tr_image *image, bool json)
{
    double mean[4] = {0}, pixels = (double)image->width * image->height;
    for (size_t i = 0; i < tr_image_size(image); i++)
        mean[i % 4] += image->pixels[i];
    printf(json ? "{\"width\": %u, \"height\": %u, \"mean\": [%.2f, %.2f, %.2f, %.2f]}\n"
                : "width       %u\nheight      %u\nmean        %.2f %.2f %.2f %.2f\n",
           image->width, image->height, mean[0] / pixels, mean[1] / pixels, mean[2] / pixels, mean[3] / pixels);
    return true;
}

static bool describe_sound(const tr_sound *sound, bool json)
{
    int peak = 0;
    for (size_t i = 0; i < sound->frames * sound->channels; i++)
        peak = abs(sound->samples[i]) > peak ? abs(sound->samples[i]) : peak;
    printf(json ? "{\"seconds\": %.7g, \"rate\": %u, \"channels\": %u, \"peak\": %.3f}\n"
                : "seconds     %.7g\nrate        %u\nchannels    %u\npeak        %.3f\n",
           tr_sound_seconds(sound), sound->rate, sound->channels, peak / 32768.0);
    return true;
}

static bool describe_terrain(const tr_elevation *grid, bool json)
{
    printf(json
               ? "{\"columns\": %u, \"rows\": %u, \"min\": %.8g, \"max\": %.8g, \"spacing\": [%.7g, %.7g]}\n"
               : "columns     %u\nrows        %u\nmin         %.8g m\nmax         %.8g m\nspacing     %.7g by %.7g m\n",
           grid->columns, grid->rows, round(grid->lowest * 1e3) / 1e3 + 0.0, round(grid->highest * 1e3) / 1e3 + 0.0,
           grid->spacing_x, grid->spacing_z);
    return true;
}

static tr_model *load_showing_progress(const char *location, bool as_terrain, tr_error *err)
{
    char *importer = tr_find_importer();
    tr_load *load = tr_load_start_with(location, &(tr_load_options){importer, .as_terrain = as_terrain});
    free(importer);
    tr_progress progress = {0};
    for (tr_download_progress download; !tr_load_wait(load, 0.1);) {
        tr_load_progress(load, &download.received, &download.expected);
        tr_progress_update(&progress, location, &download);
    }
    tr_progress_update(&progress, location, NULL);
    return tr_load_finish(load, err);
}

/* The caller frees it. */
static char *own_or_sample(const char *name)
{
    char *home = strchr(name, '/') || tr_is_file(name) ? NULL : tr_find_home(&(tr_error){0});
    char *sample = home ? tr_format("%s/lib/assets/%s", home, name) : NULL;
    char *location = tr_copy_text(sample && tr_is_file(sample) ? sample : name);
    free(sample);
    free(home);
    return location;
}

int tr_info_subcommand(const tr_launch_options *options)
{
    tr_error err;
    char *location = own_or_sample(options->subject);
    tr_model *model = load_showing_progress(location, false, &err);
    if (!model && tr_load_met_terrain(&err))
        model = load_showing_progress(location, true, &err);
    free(location);
    if (!model)
        return tr_complain(&err, TR_EXIT_FAULT);
    tr_print_warnings(model, options->subject);
    bool ok = model->sound               ? describe_sound(model->sound, options->json)
              : model->elevation         ? describe_terrain(model->elevation, options->json)
              : tr_model_is_image(model) ? describe_image(model->images.items[0], options->json)
                                         : describe_model(model, options->json, &err);
    tr_model_release(model);
    return ok ? 0 : tr_complain(&err, TR_EXIT_FAULT);
}
