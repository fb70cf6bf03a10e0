#include "scene/property.h"

#include "scene/body.h"
#include "scene/flight.h"
#include "scene/label.h"
#include "scene/lifetime.h"
#include "scene/name.h"
#include "scene/query.h"
#include "scene/record.h"
#include "scene/rig.h"
#include "scene/solid.h"
#include "scene/substance.h"
#include "scene/tag.h"

#include <string.h>

static tr_value text_value(const char *text)
{
    return (tr_value){.text = {text ? text : "", text ? strlen(text) : 0}};
}

static size_t size_of(const tr_property *property)
{
    static const size_t sizes[] = {
        [TR_FLAG] = sizeof(bool),      [TR_NUMBER] = sizeof(double), [TR_CHOICE] = sizeof(int),
        [TR_VECTOR] = sizeof(tr_vec3), [TR_SCALE] = sizeof(tr_vec3), [TR_COLOR] = sizeof(tr_color),
        [TR_TEXT] = sizeof(tr_text),   [TR_INTEGER] = sizeof(double)};
    return sizes[property->type.kind];
}

static tr_value read_field(const void *row, const tr_property *property)
{
    tr_value value = {0};
    memcpy(&value, (const char *)row + property->field, size_of(property));
    return value;
}

static void write_field(void *row, const tr_property *property, const tr_value *value)
{
    memcpy((char *)row + property->field, value, size_of(property));
}

static void note(tr_world *world, tr_node node, const tr_property *property)
{
    tr_journal_note(world, node, TR_CHANGED(tr_property_id_of(property)));
}

/* A name and a parent are only valid together, so tr_nodes_configure sets those two itself. */
static tr_value get_place(const tr_world *world, tr_node node, const tr_property *property)
{
    if (property->type.kind == TR_NODE)
        return (tr_value){.node = tr_node_parent(world, node)};
    return text_value(tr_node_name(world, node));
}

static tr_value get_tags(const tr_world *world, tr_node node, const tr_property *property)
{
    return text_value(tr_node_tags(world, node));
}

static void set_tags(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_node_set_tags(world, node, value->text.bytes);
}

static tr_value get_visible(const tr_world *world, tr_node node, const tr_property *property)
{
    return (tr_value){.flag = !(tr_record_of(world, node)->flags & TR_HIDDEN)};
}

static void set_visible(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_set_flag(tr_record_of(world, node), TR_HIDDEN, !value->flag);
    tr_derived_invalidate(world, node);
    note(world, node, property);
}

static tr_value get_data(const tr_world *world, tr_node node, const tr_property *property)
{
    if (!(tr_record_of(world, node)->flags & TR_HAS_DATA))
        return text_value(NULL);
    const tr_data_row *row = tr_side_row(world, TR_DATA, node);
    return (tr_value){.text = {row->bytes, row->size}};
}

static void set_data(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_node_set_data(world, node, value->text.bytes, value->text.size);
    note(world, node, property);
}

static tr_value get_pose(const tr_world *world, tr_node node, const tr_property *property)
{
    const tr_pose *pose = tr_node_pose(world, node);
    return property->type.kind == TR_QUATERNION ? (tr_value){.quaternion = pose->orientation}
                                                : read_field(pose, property);
}

static void set_pose(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    if (property->type.kind == TR_QUATERNION)
        tr_node_set_orientation(world, node, value->quaternion);
    else if (property->type.kind == TR_SCALE)
        tr_node_set_scale(world, node, value->vector);
    else
        tr_node_set_position(world, node, value->vector);
}

static tr_value get_angle(const tr_world *world, tr_node node, const tr_property *property)
{
    tr_angles angles = tr_node_angles(world, node);
    return read_field(&angles, property);
}

static void set_angle(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_angles angles = tr_node_angles(world, node);
    write_field(&angles, property, value);
    tr_node_set_angles(world, node, angles);
}

static tr_value get_fit(const tr_world *world, tr_node node, const tr_property *property)
{
    double extent = tr_node_extent(world, node);
    return (tr_value){.number = tr_tidy(extent, extent)};
}

static void set_fit(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_node_set_extent(world, node, value->number);
}

static tr_value get_modelling(const tr_world *world, tr_node node, const tr_property *property)
{
    tr_modelling modelling = tr_node_modelling(world, node);
    return read_field(&modelling, property);
}

static void set_modelling(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_modelling modelling = tr_node_modelling(world, node);
    write_field(&modelling, property, value);
    tr_node_set_modelling(world, node, &modelling);
}

static tr_value get_look(const tr_world *world, tr_node node, const tr_property *property)
{
    tr_value value = {.unset = !tr_node_sets_look(world, node, (tr_look_field)property->field)};
    tr_node_get_look(world, node, (tr_look_field)property->field, &value);
    if (property->type.kind == TR_FLAG)
        return (tr_value){.flag = value.number != 0, .unset = value.unset};
    return value;
}

static void set_look(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_value stored = property->type.kind == TR_FLAG && !value->unset ? (tr_value){.number = value->flag} : *value;
    tr_node_set_look(world, node, (tr_look_field)property->field, value->unset ? NULL : &stored);
}

static tr_value get_morph(const tr_world *world, tr_node node, const tr_property *property)
{
    tr_value value = {0};
    value.numbers.items = tr_node_morph_weights(world, node, &value.numbers.count);
    return value;
}

static void set_morph(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    /* A file's mesh is often several pieces, one for each material, which take their weights together. */
    TR_EACH_IN_TREE (piece, world, node)
        if (value->numbers.count && tr_node_morph_weights(world, piece, &(size_t){0}))
            tr_node_set_morph_weights(world, piece, value->numbers.items, value->numbers.count);
}

static tr_value get_lifetime(const tr_world *world, tr_node node, const tr_property *property)
{
    double end = tr_node_end_time(world, node);
    return (tr_value){.number = isinf(end) ? 0 : tr_max(tr_tidy(end - world->time, end), TR_INSTANT)};
}

static void set_lifetime(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_node_set_end_time(world, node, value->number > 0 ? world->time + value->number : INFINITY);
}

/* The row that only its kind of object has. */
static void *gear_of(const tr_world *world, tr_node node, const tr_property *property)
{
    tr_kind kind = tr_node_kind(world, node);
    return tr_side_row(world, kind == TR_CAMERA ? TR_LENSES : kind == TR_LIGHT ? TR_LIGHTS : TR_VOICES, node);
}

static tr_value get_gear(const tr_world *world, tr_node node, const tr_property *property)
{
    return read_field(gear_of(world, node, property), property);
}

static void set_gear(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    write_field(gear_of(world, node, property), property, value);
    note(world, node, property);
}

static tr_value get_sign(const tr_world *world, tr_node node, const tr_property *property)
{
    return read_field(tr_node_sign(world, node), property);
}

static void set_sign(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_sign *sign = tr_side_row(world, TR_SIGNS, node);
    tr_value kept = *value;
    if (property->type.kind == TR_TEXT) {
        kept.text = tr_text_copy(value->text);
        tr_text_free(read_field(sign, property).text);
    }
    write_field(sign, property, &kept);
    tr_sign_refresh(world, node);
    note(world, node, property);
}

static tr_value get_label(const tr_world *world, tr_node node, const tr_property *property)
{
    return (tr_value){.text = tr_node_label(world, node)};
}

static void set_label(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_node_set_label(world, node, value->text);
}

static tr_value get_trail(const tr_world *world, tr_node node, const tr_property *property)
{
    return (tr_value){.number = tr_node_trail(world, node)};
}

static void set_trail(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_node_set_trail(world, node, value->number);
}

static tr_value get_solid(const tr_world *world, tr_node node, const tr_property *property)
{
    return (tr_value){.flag = tr_node_solid(world, node)};
}

static void set_solid(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_node_set_solid(world, node, value->flag);
}

static tr_value get_audience(const tr_world *world, tr_node node, const tr_property *property)
{
    return (tr_value){.number = (double)tr_node_audience(world, node)};
}

static void set_audience(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_node_set_audience(world, node, (tr_user_id)value->number);
}

static tr_value get_ownership(const tr_world *world, tr_node node, const tr_property *property)
{
    bool is_owner = tr_property_id_of(property) == TR_PROP_OWNER;
    return (tr_value){.number = (double)(is_owner ? tr_node_owner(world, node) : tr_node_build(world, node))};
}

static void set_ownership(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    if (tr_property_id_of(property) == TR_PROP_OWNER)
        tr_node_set_owner(world, node, (tr_user_id)value->number, tr_node_build(world, node));
    else
        tr_node_set_owner(world, node, tr_node_owner(world, node), (uint64_t)value->number);
}

static tr_value get_body(const tr_world *world, tr_node node, const tr_property *property)
{
    return (tr_value){.number = tr_node_body_look(world, node)};
}

static void set_body(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_node_set_body_look(world, node, (int)value->number);
}

static tr_value get_velocity(const tr_world *world, tr_node node, const tr_property *property)
{
    return (tr_value){.vector = tr_node_velocity(world, node)};
}

static void set_velocity(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_node_set_velocity(world, node, value->vector);
}

static tr_value get_spin(const tr_world *world, tr_node node, const tr_property *property)
{
    return (tr_value){.vector = tr_node_spin(world, node)};
}

static void set_spin(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_node_set_spin(world, node, value->vector);
}

static tr_value get_substance(const tr_world *world, tr_node node, const tr_property *property)
{
    tr_substance substance = tr_node_substance(world, node);
    return read_field(&substance, property);
}

static void set_substance(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_substance substance = tr_node_substance(world, node);
    write_field(&substance, property, value);
    tr_node_set_substance(world, node, substance);
    note(world, node, property);
}

static tr_value get_emitter(const tr_world *world, tr_node node, const tr_property *property)
{
    tr_emitter emitter = tr_node_emitter(world, node);
    return read_field(&emitter, property);
}

static void set_emitter(tr_world *world, tr_node node, const tr_property *property, const tr_value *value)
{
    tr_emitter emitter = tr_node_emitter(world, node);
    write_field(&emitter, property, value);
    tr_node_set_emitter(world, node, &emitter);
    note(world, node, property);
}

static const tr_accessor PLACE = {.get = get_place}, TAGS = {.get = get_tags, .set = set_tags},
                         VISIBLE = {.get = get_visible, .set = set_visible}, DATA = {.get = get_data, .set = set_data},
                         POSE = {.get = get_pose, .set = set_pose}, ANGLE = {.get = get_angle, .set = set_angle},
                         FIT = {.get = get_fit, .set = set_fit, .derived = true},
                         MODELLING = {.get = get_modelling, .set = set_modelling},
                         LOOK = {.get = get_look, .set = set_look, .inherited = true},
                         LIFETIME = {.get = get_lifetime, .set = set_lifetime},
                         MORPH = {.get = get_morph, .set = set_morph}, GEAR = {.get = get_gear, .set = set_gear},
                         SIGN = {.get = get_sign, .set = set_sign}, LABEL = {.get = get_label, .set = set_label},
                         TRAIL = {.get = get_trail, .set = set_trail}, SOLID = {.get = get_solid, .set = set_solid},
                         AUDIENCE = {.get = get_audience, .set = set_audience},
                         OWNERSHIP = {.get = get_ownership, .set = set_ownership, .read_only = true},
                         BODY = {.get = get_body, .set = set_body},
                         VELOCITY = {.get = get_velocity, .set = set_velocity},
                         SPIN = {.get = get_spin, .set = set_spin},
                         SUBSTANCE = {.get = get_substance, .set = set_substance},
                         EMITTER = {.get = get_emitter, .set = set_emitter};

_Static_assert(offsetof(tr_voice, range) == offsetof(tr_light, range), "-range serves both");

static const char *const CAMERA_MODES[] = {"fly", "walk", NULL};
static const char *const LIGHT_TYPES[] = {"sun", "point", "spot", NULL};
static const char *const ANCHORS[] = {"none",  "topleft",    "top",    "topright",    "left", "center",
                                      "right", "bottomleft", "bottom", "bottomright", NULL};
static const char *const ALIGNMENTS[] = {"auto", "left", "center", "right", NULL};

// clang-format off
#define PLAIN(kind) {kind, 0, 0, NULL}
#define NUMBER(min, max) {TR_NUMBER, min, max, NULL}
#define CHOICE(words) {TR_CHOICE, 0, 0, words}
#define POINT {TR_VECTOR, -TR_MAX_DISTANCE, TR_MAX_DISTANCE, NULL}
#define FACTORS {TR_SCALE, -TR_MAX_SCALE, TR_MAX_SCALE, NULL}
#define DEGREES NUMBER(-1e12, 1e12)
#define ID {TR_INTEGER, 0, 1e15, NULL}
#define COLOR {TR_COLOR, 0, 1, NULL}

static const tr_property PROPERTIES[TR_PROPERTY_END] = {
    [TR_PROP_NAME] = {"-name", PLAIN(TR_TEXT), TR_ANY_KIND, &PLACE, 0, "",
        "What scripts can call it; unique among its siblings."},
    [TR_PROP_TAG] = {"-tag", PLAIN(TR_WORDS), TR_ANY_KIND, &TAGS, 0, "",
        "Its tags. `@tag` stands for every object that carries one."},
    [TR_PROP_PARENT] = {"-parent", PLAIN(TR_NODE), TR_ANY_KIND, &PLACE, 0, "world",
        "What it is a part of, or `world`. It keeps its local numbers."},
    [TR_PROP_VISIBLE] = {"-visible", PLAIN(TR_FLAG), TR_ANY_KIND, &VISIBLE, 0, "1",
        "0 hides it with its parts, and turns a light off."},
    [TR_PROP_DATA] = {"-data", PLAIN(TR_TEXT), TR_ANY_KIND, &DATA, 0, "",
        "Anything the script wants to keep with it; cloned with it."},
    [TR_PROP_AT] = {"-at", POINT, TR_ANY_KIND, &POSE, offsetof(tr_pose, position), "0 0 0",
        "Its position in its parent's frame."},
    [TR_PROP_ORIENTATION] = {"-orientation", PLAIN(TR_QUATERNION), TR_ANY_KIND, &POSE, 0, "0 0 0 1",
        "Its rotation in its parent's frame, as a quaternion."},
    [TR_PROP_YAW] = {"-yaw", DEGREES, TR_ANY_KIND, &ANGLE, offsetof(tr_angles, yaw), "0",
        "Degrees about its up axis. Yaw, pitch and roll apply in that order, and read back as set."},
    [TR_PROP_PITCH] = {"-pitch", DEGREES, TR_ANY_KIND, &ANGLE, offsetof(tr_angles, pitch), "0",
        "Degrees about its side axis; positive is nose down."},
    [TR_PROP_ROLL] = {"-roll", DEGREES, TR_ANY_KIND, &ANGLE, offsetof(tr_angles, roll), "0",
        "Degrees about its forward axis."},
    [TR_PROP_SCALE] = {"-scale", FACTORS, TR_ANY_KIND, &POSE, offsetof(tr_pose, scale), "1 1 1",
        "Its scale, which its parts share. A negative number mirrors it."},
    [TR_PROP_FIT] = {"-fit", NUMBER(TR_ABOVE_ZERO, TR_MAX_SCALE), TR_SHAPE | TR_GROUP, &FIT, 0, NULL,
        "Its largest extent. Setting it changes the `-modelscale` of a shape or model, or a group's `-scale`."},
    [TR_PROP_MODEL_SCALE] = {"-modelscale", FACTORS, TR_ANY_KIND, &MODELLING, offsetof(tr_modelling, scale), "1 1 1",
        "Scales its own geometry, and not its parts."},
    [TR_PROP_MODEL_ROTATION] = {"-modelrotation", POINT, TR_ANY_KIND, &MODELLING, offsetof(tr_modelling, rotation), "0 0 0",
        "Then rotates that geometry: degrees about fixed X, then Y, then Z."},
    [TR_PROP_MODEL_OFFSET] = {"-modeloffset", POINT, TR_ANY_KIND, &MODELLING, offsetof(tr_modelling, offset), "0 0 0",
        "Then moves that geometry."},
    [TR_PROP_CENTER] = {"-center", POINT, TR_ANY_KIND, &MODELLING, offsetof(tr_modelling, center), "0 0 0",
        "A further shift of that geometry, so that it swings about an off-centre pivot."},
    [TR_PROP_COLOR] = {"-color", COLOR, TR_ANY_KIND, &LOOK, TR_DIFFUSE, "0.8 0.8 0.8 1",
        "Its colour; alpha below 1 lets things show through. A light, text or picture starts white."},
    [TR_PROP_AMBIENT] = {"-ambient", COLOR, TR_ANY_KIND, &LOOK, TR_AMBIENT, NULL,
        "Its colour in the shade, which is `-color` until set. A light adds this much everywhere, and starts black."},
    [TR_PROP_SPECULAR] = {"-specular", COLOR, TR_ANY_KIND, &LOOK, TR_SPECULAR, "0.3 0.3 0.3 1",
        "The colour of its highlights. A light's is its `-color` until set."},
    [TR_PROP_SHININESS] = {"-shininess", NUMBER(0, 1000), TR_ANY_KIND, &LOOK, TR_SHININESS, "32",
        "Higher makes highlights smaller and brighter."},
    [TR_PROP_OPACITY] = {"-opacity", NUMBER(0, 1), TR_ANY_KIND, &LOOK, TR_OPACITY, "1",
        "Multiplies its colour's alpha. Below 0.5 it casts no shadow."},
    [TR_PROP_UNLIT] = {"-unlit", PLAIN(TR_FLAG), TR_ANY_KIND, &LOOK, TR_UNLIT, "0",
        "1 shows its colour exactly, whatever the lights do."},
    [TR_PROP_FOV] = {"-fov", NUMBER(0.01, 179), TR_CAMERA, &GEAR, offsetof(tr_lens, fov), "60",
        "The vertical field of view, in degrees."},
    [TR_PROP_NEAR] = {"-near", NUMBER(1e-6, TR_MAX_DISTANCE), TR_CAMERA, &GEAR, offsetof(tr_lens, near), "0.1",
        "Nothing nearer is drawn. Raise it if distant surfaces flicker."},
    [TR_PROP_FAR] = {"-far", NUMBER(1e-6, TR_MAX_DISTANCE), TR_CAMERA, &GEAR, offsetof(tr_lens, far), "10000",
        "Nothing further is drawn."},
    [TR_PROP_MODE] = {"-mode", CHOICE(CAMERA_MODES), TR_CAMERA, &GEAR, offsetof(tr_lens, mode), "fly",
        "How it turns; see `SetCameraMode`."},
    [TR_PROP_LIGHT] = {"-light", CHOICE(LIGHT_TYPES), TR_LIGHT, &GEAR, offsetof(tr_light, type), "point",
        "What kind of light it is. A sun and a spot shine along their forward; the brightest sun casts shadows."},
    [TR_PROP_INTENSITY] = {"-intensity", NUMBER(0, 1e6), TR_LIGHT, &GEAR, offsetof(tr_light, intensity), "1",
        "Multiplies its colours."},
    [TR_PROP_RANGE] = {"-range", NUMBER(0, TR_MAX_DISTANCE), TR_LIGHT | TR_SOUND, &GEAR, offsetof(tr_light, range), "0",
        "The distance at which a point or spot light, or a placed sound, has faded to nothing. With 0, a light "
        "never fades, and a sound fades as real sound does."},
    [TR_PROP_CONE] = {"-cone", NUMBER(0.1, 180), TR_LIGHT, &GEAR, offsetof(tr_light, cone), "60",
        "The full width of a spot light's beam, in degrees."},
    [TR_PROP_TEXTURE] = {"-texture", PLAIN(TR_IMAGE), TR_ANY_KIND, &LOOK, TR_TEXTURE, "",
        "A picture to wrap round it, in place of any that its model has. `-color` tints it, and its alpha shows."},
    [TR_PROP_TILE] = {"-tile", {TR_PAIR, -1e6, 1e6, NULL}, TR_ANY_KIND, &LOOK, TR_TILE, "1 1",
        "How many times its textures repeat, across and down."},
    [TR_PROP_MORPH] = {"-morph", {TR_NUMBERS, -100, 100, NULL}, TR_ANY_KIND, &MORPH, 0, "",
        "The weights of a model's morph targets, in order. Setting it reaches every piece within that has any."},
    [TR_PROP_POINT_SIZE] = {"-pointsize", NUMBER(1, 64), TR_ANY_KIND, &LOOK, TR_POINT_SIZE, "5",
        "How many pixels wide a model's points are."},
    [TR_PROP_LIFETIME] = {"-lifetime", NUMBER(0, 1e12), TR_ANY_KIND, &LIFETIME, 0, "0",
        "How many seconds are left until it deletes itself; 0 is for ever."},
    [TR_PROP_VOLUME] = {"-volume", NUMBER(0, 100), TR_SOUND, &GEAR, offsetof(tr_voice, volume), "1",
        "Multiplies its loudness."},
    [TR_PROP_TEXT] = {"-text", PLAIN(TR_TEXT), TR_TEXT_SIGN, &SIGN, offsetof(tr_sign, text), "",
        "What it says: up to 20,000 bytes, on any number of lines, and never read as markup."},
    [TR_PROP_ANCHOR] = {"-anchor", CHOICE(ANCHORS), TR_ANY_SIGN, &SIGN, offsetof(tr_sign, anchor), "none",
        "Puts it on the screen, which is 10 units high. `-at` then shifts it right, up, and in front of others."},
    [TR_PROP_SIZE] = {"-size", NUMBER(0, TR_MAX_SCALE), TR_ANY_SIGN, &SIGN, offsetof(tr_sign, size), "0.5",
        "The size of its font, or a picture's height, which starts at 2: in metres, or the screen's units."},
    [TR_PROP_FONT] = {"-font", PLAIN(TR_TEXT), TR_TEXT_SIGN, &SIGN, offsetof(tr_sign, font), "",
        "A family, a style or both, as in `serif`, `bold` or `Noto Serif Bold Italic`. Others fill in what it lacks."},
    [TR_PROP_ALIGN] = {"-align", CHOICE(ALIGNMENTS), TR_TEXT_SIGN, &SIGN, offsetof(tr_sign, alignment), "auto",
        "How its lines line up. `auto` is to the side of the screen that it is anchored to, or else centred."},
    [TR_PROP_WRAP] = {"-wrap", NUMBER(0, TR_MAX_SCALE), TR_TEXT_SIGN, &SIGN, offsetof(tr_sign, wrap), "0",
        "The width at which its lines wrap, in the units of `-size`. With 0, only the screen's width wraps them."},
    [TR_PROP_BACKDROP] = {"-backdrop", COLOR, TR_TEXT_SIGN, &SIGN, offsetof(tr_sign, backdrop), "0 0 0 0",
        "The colour of a rounded plate behind it."},
    [TR_PROP_OUTLINE] = {"-outline", PLAIN(TR_FLAG), TR_TEXT_SIGN, &SIGN, offsetof(tr_sign, outline), "1",
        "1 edges its letters in black, or dark ones in white, as far as no `-backdrop` covers what is behind."},
    [TR_PROP_BILLBOARD] = {"-billboard", PLAIN(TR_FLAG), TR_ANY_SIGN, &SIGN, offsetof(tr_sign, billboard), "1",
        "In the world, 1 keeps it facing the viewer. 0 makes it a flat sign, which faces its forward."},
    [TR_PROP_FADE_TIME] = {"-fadetime", NUMBER(0, 1e6), TR_ANY_SIGN, &SIGN, offsetof(tr_sign, fade_time), "0",
        "How many seconds it takes to fade in once made, and to fade out as its `-lifetime` ends."},
    [TR_PROP_LABEL] = {"-label", PLAIN(TR_TEXT), TR_ANY_KIND, &LABEL, 0, "",
        "Words shown above it, the same size at any distance, and clear of other labels."},
    [TR_PROP_TRAIL] = {"-trail", NUMBER(0, 1e6), TR_ANY_KIND, &TRAIL, 0, "0",
        "It leaves a ribbon of its colour, which fades over this many seconds."},
    [TR_PROP_SOLID] = {"-solid", PLAIN(TR_FLAG), TR_ANY_KIND, &SOLID, 0, "0",
        "1 lets walkers stand on it and stops them going through it, with its parts, for as long as it is shown."},
    [TR_PROP_USER] = {"-user", ID, TR_ANY_KIND, &AUDIENCE, 0, "0",
        "The only user who sees and hears it, with its parts; 0 is everyone."},
    [TR_PROP_OWNER] = {"-owner", ID, TR_ANY_KIND, &OWNERSHIP, 0, "0",
        "The user whose avatar or build it is, or 0. It can only be read."},
    [TR_PROP_BUILD] = {"-build", ID, TR_ANY_KIND, &OWNERSHIP, 0, "0",
        "Its permanent number if a visitor built it, or 0. It can only be read."},
    [TR_PROP_LOOK] = {"-look", {TR_INTEGER, 0, TR_LOOK_COUNT, NULL}, TR_GROUP, &BODY, 0, "0",
        "From 1 to 12, makes it a person of that look, with feet at its origin, who walks as it moves."},
    [TR_PROP_VELOCITY] = {"-velocity", POINT, TR_ANY_KIND, &VELOCITY, 0, "0 0 0",
        "It flies straight by this much each second, in its parent's frame, on top of any other motion. With a "
        "`-mass`, it is the body's velocity just now."},
    [TR_PROP_PARTICLES] = {"-particles", CHOICE(TR_PRESET_NAMES), TR_GROUP, &EMITTER, offsetof(tr_emitter, preset), "none",
        "What it gives off; see `EmitParticles`."},
    [TR_PROP_AMOUNT] = {"-amount", NUMBER(0, 100), TR_GROUP, &EMITTER, offsetof(tr_emitter, amount), "1",
        "Multiplies the number of its particles."},
    [TR_PROP_PATTERN] = {"-pattern", ID, TR_GROUP, &EMITTER, offsetof(tr_emitter, pattern), "0",
        "The seed of its particles. `EmitParticles` picks a new one each time."},
    [TR_PROP_SINCE] = {"-since", NUMBER(-1e12, 1e12), TR_GROUP, &EMITTER, offsetof(tr_emitter, since), "0",
        "The time at which its particles start, which `EmitParticles` sets to now. An earlier one finds a fire burning."},
    [TR_PROP_MASS] = {"-mass", NUMBER(0, TR_MAX_MASS), TR_ANY_KIND, &SUBSTANCE, offsetof(tr_substance, mass), "0",
        "In kilograms. Above 0 it is a rigid body, with its parts: it falls, and rests on solids and other bodies."},
    [TR_PROP_SPIN] = {"-spin", POINT, TR_ANY_KIND, &SPIN, 0, "0 0 0",
        "It turns about this axis of its parent's frame, by its length in degrees each second. With a `-mass`, it is "
        "the body's spin just now."},
    [TR_PROP_FRICTION] = {"-friction", NUMBER(0, 100), TR_ANY_KIND, &SUBSTANCE, offsetof(tr_substance, friction), "0.6",
        "How a body or a solid grips: 0 is ice and 1 is rubber. Two that touch use the geometric mean of theirs."},
    [TR_PROP_BOUNCE] = {"-bounce", NUMBER(0, 1), TR_ANY_KIND, &SUBSTANCE, offsetof(tr_substance, bounce), "0",
        "The share of its speed with which a body rebounds. Two that meet use the greater of theirs."},
};
// clang-format on

const tr_property *tr_property_by_id(tr_property_id id)
{
    TR_REQUIRE(id > TR_NO_PROPERTY && id < TR_PROPERTY_END);
    return &PROPERTIES[id];
}

tr_property_id tr_property_id_of(const tr_property *property)
{
    return (tr_property_id)(property - PROPERTIES);
}

const tr_property *tr_property_by_name(const char *name)
{
    if (name[0] != '-')
        return NULL;
    for (const tr_property *property = PROPERTIES + 1; property < PROPERTIES + TR_PROPERTY_END; property++)
        if (name[1] == property->name[1] && strcmp(name, property->name) == 0)
            return property;
    return NULL;
}

tr_value tr_node_get(const tr_world *world, tr_node node, const tr_property *property)
{
    TR_REQUIRE(property->kinds & tr_node_kind(world, node));
    return property->access->get(world, node, property);
}
