/* Reads and validates the cooked format, which cooked_write.c lays out. */
#include "asset/cooked.h"
#include "asset/packed_heights.h"
#include "base/text.h"

#include <string.h>

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "arrays are copied as they lie");

static const double LARGEST = 1e15;

/* After the first fault every read gives zeros, so that callers need check only at the end. */
typedef struct {
    const char *at, *end;
    const char *fault;
} reader;

static bool expect(reader *r, bool condition, const char *fault)
{
    if (!condition && !r->fault)
        r->fault = fault;
    return !r->fault;
}

static bool has(reader *r, uint64_t size)
{
    return expect(r, size <= (uint64_t)(r->end - r->at), "it is cut short");
}

static void take(reader *r, void *into, size_t size)
{
    if (has(r, size)) {
        memcpy(into, r->at, size);
        r->at += size;
    } else {
        memset(into, 0, size);
    }
}

static uint32_t take_number(reader *r)
{
    uint32_t number;
    take(r, &number, sizeof number);
    return number;
}

static uint32_t take_index(reader *r, size_t count)
{
    uint32_t index = take_number(r);
    return expect(r, index == TR_NONE || index < count, "it refers to something that it does not hold") ? index
                                                                                                        : TR_NONE;
}

static void *take_items(reader *r, size_t *count, size_t *capacity, size_t item_size)
{
    size_t wanted = take_number(r);
    *count = *capacity = has(r, (uint64_t)wanted * item_size) ? wanted : 0;
    void *items = tr_copy(r->at, *count * item_size);
    r->at += *count * item_size;
    return items;
}

#define TAKE_ARRAY(r, array) ((array).items = take_items(r, &(array).count, &(array).capacity, sizeof *(array).items))

/* Runs once for each item of a list, and stops at a fault. */
#define EACH_LISTED(r) for (uint32_t left = take_number(r); left && !(r)->fault; left--)

static char *take_text(reader *r)
{
    tr_buffer text;
    TAKE_ARRAY(r, text);
    /* Text that reaches a terminal or a script must be UTF-8, and no control code. */
    for (size_t at = 0, length; at < text.count; at += length) {
        length = tr_utf8_length((unsigned char *)text.items + at, text.count - at);
        if (!length || (unsigned char)text.items[at] < ' ') {
            text.items[at] = '?';
            length = 1;
        }
    }
    return text.items;
}

static void check_floats(reader *r, const float *numbers, size_t count)
{
    bool sane = true;
    for (size_t i = 0; i < count; i++)
        sane &= fabsf(numbers[i]) <= (float)LARGEST;
    expect(r, sane, "it holds a number that is absurd or not finite");
}

static void take_doubles(reader *r, void *into, size_t size)
{
    take(r, into, size);
    for (size_t at = 0; at < size; at += sizeof(double)) {
        double number;
        memcpy(&number, (char *)into + at, sizeof number);
        expect(r, fabs(number) <= LARGEST, "it holds a number that is absurd or not finite");
    }
}

static void take_image(reader *r, tr_model *model, bool is_rgbe)
{
    uint32_t width = take_number(r), height = take_number(r);
    if (!expect(r, width - 1 < TR_MAX_IMAGE_SIDE && height - 1 < TR_MAX_IMAGE_SIDE,
                "an image has an impossible size") ||
        !has(r, (uint64_t)width * height * 4))
        return;
    tr_image *image = is_rgbe ? tr_image_from_rgbe(width, height, r->at) : tr_image_create(width, height);
    if (!is_rgbe)
        memcpy(image->pixels, r->at, tr_image_size(image));
    r->at += tr_image_size(image);
    TR_PUSH(model->images, image);
}

/* For a run of floats within a struct. */
static void check_floats_at(reader *r, const void *start, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof(float)) {
        float number;
        memcpy(&number, (const char *)start + at, sizeof number);
        check_floats(r, &number, 1);
    }
}

static void take_maps(reader *r, const tr_model *model, tr_model_material *material, int first, int end)
{
    for (int map = first; map < end; map++) {
        uint32_t index = take_index(r, model->images.count);
        material->maps[map] = index == TR_NONE ? NULL : tr_image_retain(model->images.items[index]);
    }
}

static tr_model_material *take_material(reader *r, const tr_model *model)
{
    tr_model_material *material = TR_NEW(tr_model_material);
    tr_model_material_values *values = &material->values;
    *values = TR_PLAIN_MODEL_MATERIAL;
    take(r, values, TR_BASIC_VALUES_SIZE);
    check_floats_at(r, values, offsetof(tr_model_material_values, alpha_mode));
    expect(r, values->alpha_mode <= TR_BLEND && values->wrap_u <= TR_MIRROR && values->wrap_v <= TR_MIRROR,
           "a material has an unknown mode");
    take_maps(r, model, material, 0, TR_BASIC_MAP_COUNT);
    return material;
}

static void check_vertices(reader *r, const tr_geometry *geometry)
{
    size_t count = geometry->vertices.count, highest = 0;
    TR_EACH (vertex, geometry->vertices) {
        float numbers[offsetof(tr_vertex, color) / sizeof(float)];
        memcpy(numbers, vertex, sizeof numbers);
        check_floats(r, numbers, TR_COUNT(numbers));
    }
    TR_EACH (index, geometry->indices)
        highest = *index > highest ? *index : highest;
    expect(r, geometry->indices.count && highest < count, "a mesh is empty, or uses a vertex that it does not hold");
    expect(r, geometry->indices.count % tr_corners_of(geometry->topology) == 0, "a mesh ends within a face");
    expect(r, geometry->influences.count == (geometry->joints.count ? count : 0), "a skin does not fit its mesh");
    TR_EACH (influence, geometry->influences)
        for (int i = 0; i < 4; i++)
            expect(r,
                   influence->joints[i] < geometry->joints.count && influence->weights[i] >= 0 &&
                       influence->weights[i] <= 1.001F,
                   "a skin has a wrong joint or weight");
    TR_EACH (morph, geometry->morphs) {
        expect(r, morph->shifts.count == count, "a morph does not fit its mesh");
        check_floats(r, &morph->weight, 1);
        TR_EACH (shift, morph->shifts) {
            check_floats(r, shift->position, 3);
            check_floats(r, shift->normal, 3);
        }
    }
}

static void take_geometry(reader *r, tr_model *model)
{
    tr_geometry *geometry = tr_geometry_create();
    TR_PUSH(model->geometries, geometry);
    uint32_t topology = take_number(r);
    geometry->topology = expect(r, topology <= TR_POINTS, "a mesh is of an unknown kind") ? topology : TR_TRIANGLES;
    geometry->two_sided = take_number(r) != 0;
    TAKE_ARRAY(r, geometry->vertices);
    TAKE_ARRAY(r, geometry->indices);
    TAKE_ARRAY(r, geometry->influences);
    EACH_LISTED (r) {
        tr_joint joint = {.node = take_number(r)};
        take_doubles(r, &joint.inverse_bind, sizeof joint.inverse_bind);
        TR_PUSH(geometry->joints, joint);
    }
    EACH_LISTED (r) {
        tr_morph morph = {0};
        take(r, &morph.weight, sizeof morph.weight);
        TAKE_ARRAY(r, morph.shifts);
        TR_PUSH(geometry->morphs, morph);
        expect(r, morph.shifts.count && geometry->morphs.count <= TR_MAX_MORPHS,
               "a mesh has an empty morph, or too many");
    }
    if (take_number(r))
        geometry->material = take_material(r, model);
    check_vertices(r, geometry);
    if (!r->fault)
        tr_geometry_finish(geometry);
}

static void take_node(reader *r, tr_model *model)
{
    tr_model_node node = {.name = take_text(r)};
    node.parent = take_index(r, model->nodes.count);
    node.geometry = take_index(r, model->geometries.count);
    take_doubles(r, &node.pose, sizeof node.pose);
    node.pose.orientation = tr_quat_normalized(node.pose.orientation);
    TR_PUSH(model->nodes, node);
    expect(r, model->nodes.count <= TR_MAX_MODEL_NODES, "it has too many parts");
}

static void check_track(reader *r, const tr_model *model, const tr_clip_track *track)
{
    if (!expect(r, track->node < model->nodes.count && track->channel <= TR_CHANNEL_MORPH && track->times.count,
                "a clip moves something that is not there"))
        return;
    uint32_t geometry = model->nodes.items[track->node].geometry;
    size_t morphs = geometry == TR_NONE ? 0 : model->geometries.items[geometry]->morphs.count;
    size_t width = track->channel == TR_CHANNEL_MORPH ? morphs : track->channel == TR_CHANNEL_ORIENTATION ? 4 : 3;
    expect(r, width && track->values.count == (uint64_t)track->times.count * width,
           "a clip's keys do not match its times");
    check_floats(r, track->times.items, track->times.count);
    check_floats(r, track->values.items, track->values.count);
    for (size_t i = 1; i < track->times.count; i++)
        expect(r, track->times.items[i] >= track->times.items[i - 1], "a clip's keys are out of order");
}

static void take_clip(reader *r, tr_model *model)
{
    tr_clip clip = {.name = take_text(r)};
    take_doubles(r, &clip.duration, sizeof clip.duration);
    expect(r, clip.duration >= 0, "a clip has a negative length");
    EACH_LISTED (r) {
        tr_clip_track track = {.node = take_number(r)};
        track.channel = take_number(r);
        TAKE_ARRAY(r, track.times);
        TAKE_ARRAY(r, track.values);
        TR_PUSH(clip.tracks, track);
        check_track(r, model, &track);
    }
    TR_PUSH(model->clips, clip);
}

static void take_sound(reader *r, tr_model *model)
{
    uint32_t rate = take_number(r), channels = take_number(r), frames = take_number(r);
    uint64_t samples = (uint64_t)frames * channels;
    expect(r, !model->sound && !model->nodes.count && !model->images.count, "it holds a sound among other things");
    expect(r, rate - 1 < TR_MAX_SOUND_RATE && channels - 1 < 2 && samples - 1 < TR_MAX_SOUND_SAMPLES,
           "a sound has an impossible rate or size");
    if (!has(r, samples * sizeof(int16_t)))
        return;
    model->sound = tr_sound_create(rate, channels, frames);
    take(r, model->sound->samples, tr_sound_size(model->sound));
}

static bool is_spacing(double metres)
{
    return metres >= TR_MIN_GRID_SPACING && metres <= TR_MAX_GRID_SPACING;
}

static void take_elevation(reader *r, tr_model *model)
{
    if (r->end - r->at < 4 || memcmp(r->at, TR_GRID_MARK, 4) != 0)
        return;
    r->at += 4;
    uint32_t columns = take_number(r), rows = take_number(r);
    double numbers[3];
    take_doubles(r, numbers, sizeof numbers);
    expect(r, !model->sound && !model->nodes.count && !model->images.count, "it holds a grid among other things");
    expect(r,
           columns >= 2 && rows >= 2 && columns <= TR_MAX_GRID_SIDE && rows <= TR_MAX_GRID_SIDE &&
               (uint64_t)columns * rows <= TR_MAX_GRID_SAMPLES && is_spacing(numbers[0]) && is_spacing(numbers[1]) &&
               numbers[2] >= 0,
           "a grid has an impossible size");
    if (!has(r, tr_least_packed_size(columns, rows)))
        return;
    tr_elevation *grid = model->elevation = tr_elevation_create(columns, rows);
    grid->spacing_x = numbers[0];
    grid->spacing_z = numbers[1];
    grid->white = numbers[2];
    expect(r, tr_unpack_heights(grid, &r->at, r->end), "a grid is cut short, or holds an absurd height");
}

static void take_texts(reader *r, tr_texts *texts)
{
    EACH_LISTED (r) {
        char *text = take_text(r);
        TR_PUSH(*texts, text);
    }
}

static void take_ems(reader *r, float *number)
{
    take(r, number, sizeof *number);
    expect(r, *number >= 0 && *number <= TR_MAX_OUTLINE_EMS, "a formula has an impossible size");
}

static bool is_near(float x, float y)
{
    return fabsf(x) <= TR_MAX_OUTLINE_EMS && fabsf(y) <= TR_MAX_OUTLINE_EMS;
}

static void take_glyph(reader *r, tr_outline *outline)
{
    tr_outline_glyph glyph = {.symbol = take_number(r)};
    TAKE_ARRAY(r, glyph.points);
    TAKE_ARRAY(r, glyph.contour_ends);
    TR_PUSH(outline->glyphs, glyph);
    TR_EACH (point, glyph.points)
        expect(r, is_near(point->x, point->y), "a symbol has an impossible size");
    uint32_t start = 0;
    TR_EACH (end, glyph.contour_ends) {
        expect(r, *end > start && *end % 2 == 0, "a symbol has a broken contour");
        start = *end;
    }
    expect(r, start && start == glyph.points.count, "a symbol's contours do not match its points");
}

static void take_outline(reader *r, tr_model *model)
{
    tr_outline *outline = model->outline = tr_outline_create();
    take_ems(r, &outline->width);
    take_ems(r, &outline->ascent);
    take_ems(r, &outline->descent);
    EACH_LISTED (r)
        take_glyph(r, outline);
    TAKE_ARRAY(r, outline->placements);
    uint64_t points = 0;
    TR_EACH (placed, outline->placements)
        if (expect(r,
                   placed->glyph < outline->glyphs.count && is_near(placed->x, placed->y) &&
                       is_near(placed->scale_x, placed->scale_y),
                   "a symbol is missing or far out of place"))
            points += outline->glyphs.items[placed->glyph].points.count;
    expect(r,
           outline->placements.count <= TR_MAX_OUTLINE_PLACEMENTS && points <= TR_MAX_OUTLINE_POINTS &&
               outline->glyphs.count <= outline->placements.count,
           "a formula has too many symbols");
}

static void take_file(reader *r, tr_model *model)
{
    model->file = tr_blob_create(r->at, (size_t)(r->end - r->at));
    r->at = r->end;
}

static void take_material_additions(reader *r, const tr_model *model, tr_model_material *material)
{
    char *rest = (char *)&material->values + TR_BASIC_VALUES_SIZE;
    take(r, rest, sizeof material->values - TR_BASIC_VALUES_SIZE);
    check_floats_at(r, rest, sizeof material->values - TR_BASIC_VALUES_SIZE);
    take_maps(r, model, material, TR_BASIC_MAP_COUNT, TR_MAP_COUNT);
    for (int map = 0; map < TR_MAP_COUNT; map++) {
        tr_mapping *mapping = &material->mappings[map];
        if (!material->maps[map])
            continue;
        take(r, mapping, sizeof *mapping);
        check_floats_at(r, mapping->transform, sizeof mapping->transform);
        expect(r, mapping->uv_set <= 1 && mapping->wrap_u <= TR_MIRROR && mapping->wrap_v <= TR_MIRROR,
               "a material has an unknown mode");
    }
}

/* An array of floats that is empty or has `wanted` items. */
#define TAKE_OPTIONAL(r, array, wanted, fault)                                            \
    (TAKE_ARRAY(r, array), expect(r, !(array).count || (array).count == (wanted), fault), \
     check_floats_at(r, (array).items, (array).count * sizeof *(array).items))

static void take_geometry_additions(reader *r, const tr_model *model, tr_geometry *geometry)
{
    TAKE_OPTIONAL(r, geometry->tangents, geometry->vertices.count, "tangents do not fit their mesh");
    TAKE_OPTIONAL(r, geometry->second_uvs, geometry->vertices.count, "a UV set does not fit its mesh");
    TR_EACH (morph, geometry->morphs)
        TAKE_OPTIONAL(r, morph->tangent_shifts, geometry->tangents.count, "a morph does not fit its mesh");
    if (geometry->material)
        take_material_additions(r, model, geometry->material);
}

static void take_lights_and_cameras(reader *r, tr_model *model)
{
    TAKE_ARRAY(r, model->lights);
    TR_EACH (light, model->lights) {
        check_floats_at(r, (char *)light + offsetof(tr_model_light, color),
                        sizeof *light - offsetof(tr_model_light, color));
        expect(r, light->node < model->nodes.count && light->kind <= TR_MODEL_SPOT_LIGHT,
               "a light is of an unknown kind, or hangs on a part that is not there");
    }
    TAKE_ARRAY(r, model->cameras);
    TR_EACH (camera, model->cameras) {
        check_floats(r, (float[]){camera->height, camera->near, camera->far}, 3);
        expect(r, camera->node < model->nodes.count, "a camera hangs on a part that is not there");
    }
}

static void take_variant(reader *r, tr_model *model)
{
    tr_variant variant = {.name = take_text(r)};
    EACH_LISTED (r) {
        tr_variant_material entry = {.geometry = take_number(r)};
        entry.two_sided = take_number(r) != 0;
        entry.material = take_material(r, model);
        take_material_additions(r, model, entry.material);
        TR_PUSH(variant.materials, entry);
        expect(r, entry.geometry < model->geometries.count, "a variant is for a mesh that is not there");
    }
    TR_PUSH(model->variants, variant);
}

static void take_additions(reader *r, tr_model *model)
{
    TR_EACH (geometry, model->geometries)
        take_geometry_additions(r, model, *geometry);
    TR_EACH (clip, model->clips)
        TR_EACH (track, clip->tracks)
            TAKE_OPTIONAL(r, track->slopes, 2 * track->values.count, "a clip's slopes do not match its keys");
    take_lights_and_cameras(r, model);
    EACH_LISTED (r)
        take_variant(r, model);
}

static void take_model(reader *r, tr_model *model)
{
    uint32_t layout = take_number(r);
    expect(r, layout == TR_BASIC_LAYOUT || layout == TR_COOKED_LAYOUT, "it was cooked by another version of Troupe");
    EACH_LISTED (r)
        take_image(r, model, false);
    EACH_LISTED (r)
        take_geometry(r, model);
    EACH_LISTED (r)
        take_node(r, model);
    EACH_LISTED (r)
        take_clip(r, model);
    EACH_LISTED (r)
        take_sound(r, model);
    take_texts(r, &model->missing);
    take_texts(r, &model->warnings);
    if (layout == TR_COOKED_LAYOUT)
        take_additions(r, model);
    take_elevation(r, model);
    TR_EACH (geometry, model->geometries)
        TR_EACH (joint, (*geometry)->joints)
            expect(r, joint->node < model->nodes.count, "a skin hangs on a part that is not there");
    expect(r, model->nodes.count || tr_model_is_image(model) || model->sound || model->elevation, "it holds nothing");
}

tr_model *tr_read_cooked(const void *bytes, size_t size, tr_error *err)
{
    reader r = {bytes, (const char *)bytes + size, NULL};
    char mark[4];
    take(&r, mark, sizeof mark);
    tr_model *model = tr_model_create();
    if (memcmp(mark, TR_OUTLINE_MARK, sizeof mark) == 0)
        take_outline(&r, model);
    else if (memcmp(mark, TR_RADIANCE_MARK, sizeof mark) == 0)
        take_image(&r, model, true);
    else if (memcmp(mark, TR_FILE_MARK, sizeof mark) == 0)
        take_file(&r, model);
    else if (expect(&r, memcmp(mark, TR_COOKED_MARK, sizeof mark) == 0, "it is not in the cooked format"))
        take_model(&r, model);
    if (expect(&r, r.at == r.end, "it goes on past its end"))
        return model;
    tr_model_release(model);
    tr_error_set(err, TR_FILE, "%s", r.fault);
    return NULL;
}
