#include "scene/property.h"

#include "scene/accessors.h"
#include "scene/components/body.h"
#include "scene/components/physics_material.h"
#include "scene/record.h"

#include <string.h>

static const char *const CAMERA_MODES[] = {"fly", "walk", NULL};
static const char *const LIGHT_TYPES[] = {"sun", "point", "spot", NULL};
static const char *const ANCHORS[] = {"none",  "topleft",    "top",    "topright",    "left", "center",
                                      "right", "bottomleft", "bottom", "bottomright", NULL};
static const char *const TERRAIN_STYLES[] = {"natural", "classic", NULL};
static const char *const ALIGNMENTS[] = {"auto", "left", "center", "right", NULL};

// clang-format off
#define PLAIN(kind) {kind, 0, 0, NULL}
#define NUMBER(min, max) {TR_NUMBER, min, max, NULL}
#define CHOICE(words) {TR_CHOICE, 0, 0, words}
#define POINT {TR_VECTOR, -TR_MAX_DISTANCE, TR_MAX_DISTANCE, NULL}
#define FACTORS {TR_SCALE, -TR_MAX_SCALE, TR_MAX_SCALE, NULL}
#define DEGREES NUMBER(-1e12, 1e12)
#define ID {TR_INTEGER, 0, 1e15, NULL}
#define HEIGHT NUMBER(-TR_MAX_DISTANCE, TR_MAX_DISTANCE)
#define FLOW {TR_VECTOR, -200, 200, NULL}
#define COLOR {TR_COLOR, 0, 1, NULL}

static const tr_property PROPERTIES[TR_PROPERTY_END] = {
    [TR_PROP_NAME] = {"-name", PLAIN(TR_TEXT), TR_ANY_KIND, &TR_PLACE_ACCESS, 0, "",
        "What scripts can call it; unique among its siblings.",
        .replication = TR_SENT_AS_EXTRA},
    [TR_PROP_TAG] = {"-tag", PLAIN(TR_WORDS), TR_ANY_KIND, &TR_TAGS_ACCESS, 0, "",
        "Its tags. `@tag` stands for every object that carries one."},
    [TR_PROP_PARENT] = {"-parent", PLAIN(TR_NODE), TR_ANY_KIND, &TR_PLACE_ACCESS, 0, "world",
        "What it is a part of, or `world`. It keeps its local numbers.",
        .replication = TR_SENT_AS_EXTRA | TR_MAY_REVEAL},
    [TR_PROP_VISIBLE] = {"-visible", PLAIN(TR_FLAG), TR_ANY_KIND, &TR_VISIBLE_ACCESS, 0, "1",
        "0 hides it with its parts, and turns a light off.",
        .replication = TR_MAY_REVEAL},
    [TR_PROP_DATA] = {"-data", PLAIN(TR_TEXT), TR_ANY_KIND, &TR_DATA_ACCESS, 0, "",
        "Anything the script wants to keep with it; cloned with it.",
        .replication = TR_HOST_ONLY},
    [TR_PROP_AT] = {"-at", POINT, TR_ANY_KIND, &TR_POSE_ACCESS, offsetof(tr_pose, position), "0 0 0",
        "Its position in its parent's frame."},
    [TR_PROP_ORIENTATION] = {"-orientation", PLAIN(TR_QUATERNION), TR_ANY_KIND, &TR_POSE_ACCESS, 0, "0 0 0 1",
        "Its rotation in its parent's frame, as a quaternion."},
    [TR_PROP_YAW] = {"-yaw", DEGREES, TR_ANY_KIND, &TR_ANGLE_ACCESS, offsetof(tr_angles, yaw), "0",
        "Degrees about its up axis. Yaw, pitch and roll apply in that order, and read back as set.",
        .replication = TR_SENT_IF_DEFAULT}, /* which tells that the object keeps angles */
    [TR_PROP_PITCH] = {"-pitch", DEGREES, TR_ANY_KIND, &TR_ANGLE_ACCESS, offsetof(tr_angles, pitch), "0",
        "Degrees about its side axis; positive is nose down."},
    [TR_PROP_ROLL] = {"-roll", DEGREES, TR_ANY_KIND, &TR_ANGLE_ACCESS, offsetof(tr_angles, roll), "0",
        "Degrees about its forward axis."},
    [TR_PROP_SCALE] = {"-scale", FACTORS, TR_ANY_KIND, &TR_POSE_ACCESS, offsetof(tr_pose, scale), "1 1 1",
        "Its scale, which its parts share. A negative number mirrors it."},
    [TR_PROP_FIT] = {"-fit", NUMBER(TR_ABOVE_ZERO, TR_MAX_SCALE), TR_SHAPE | TR_GROUP, &TR_FIT_ACCESS, 0, NULL,
        "Its largest extent. Setting it changes the `-modelscale` of a shape or model, or a group's `-scale`."},
    [TR_PROP_MODEL_SCALE] = {"-modelscale", FACTORS, TR_ANY_KIND, &TR_MODELLING_ACCESS, offsetof(tr_modelling, scale), "1 1 1",
        "Scales its own geometry, and not its parts."},
    [TR_PROP_MODEL_ROTATION] = {"-modelrotation", POINT, TR_ANY_KIND, &TR_MODELLING_ACCESS, offsetof(tr_modelling, rotation), "0 0 0",
        "Then rotates that geometry: degrees about fixed X, then Y, then Z."},
    [TR_PROP_MODEL_OFFSET] = {"-modeloffset", POINT, TR_ANY_KIND, &TR_MODELLING_ACCESS, offsetof(tr_modelling, offset), "0 0 0",
        "Then moves that geometry."},
    [TR_PROP_CENTER] = {"-center", POINT, TR_ANY_KIND, &TR_MODELLING_ACCESS, offsetof(tr_modelling, center), "0 0 0",
        "A further shift of that geometry, so that it swings about an off-centre pivot."},
    [TR_PROP_COLOR] = {"-color", COLOR, TR_ANY_KIND, &TR_LOOK_ACCESS, TR_DIFFUSE, "0.8 0.8 0.8 1",
        "Its colour; alpha below 1 lets things show through. A light, text or picture starts white.",
        .replication = TR_MAY_REVEAL},
    [TR_PROP_AMBIENT] = {"-ambient", COLOR, TR_ANY_KIND, &TR_LOOK_ACCESS, TR_AMBIENT, NULL,
        "Its colour in the shade, which is `-color` until set. A light adds this much everywhere, and starts black."},
    [TR_PROP_SPECULAR] = {"-specular", COLOR, TR_ANY_KIND, &TR_LOOK_ACCESS, TR_SPECULAR, "0.3 0.3 0.3 1",
        "The colour of its highlights. A light's is its `-color` until set."},
    [TR_PROP_SHININESS] = {"-shininess", NUMBER(0, 1000), TR_ANY_KIND, &TR_LOOK_ACCESS, TR_SHININESS, "32",
        "Higher makes highlights smaller and brighter."},
    [TR_PROP_OPACITY] = {"-opacity", NUMBER(0, 1), TR_ANY_KIND, &TR_LOOK_ACCESS, TR_OPACITY, "1",
        "Multiplies its colour's alpha. Below 0.5 it casts no shadow.",
        .replication = TR_MAY_REVEAL},
    [TR_PROP_UNLIT] = {"-unlit", PLAIN(TR_FLAG), TR_ANY_KIND, &TR_LOOK_ACCESS, TR_UNLIT, "0",
        "1 shows its colour exactly, whatever the lights do."},
    [TR_PROP_FOV] = {"-fov", NUMBER(0.01, 179), TR_CAMERA, &TR_GEAR_ACCESS, offsetof(tr_lens, fov), "60",
        "The vertical field of view, in degrees."},
    [TR_PROP_NEAR] = {"-near", NUMBER(1e-6, TR_MAX_DISTANCE), TR_CAMERA, &TR_GEAR_ACCESS, offsetof(tr_lens, near), "0.1",
        "Nothing nearer is drawn. Raise it if distant surfaces flicker."},
    [TR_PROP_FAR] = {"-far", NUMBER(1e-6, TR_MAX_DISTANCE), TR_CAMERA, &TR_GEAR_ACCESS, offsetof(tr_lens, far), "10000",
        "Nothing further is drawn."},
    [TR_PROP_MODE] = {"-mode", CHOICE(CAMERA_MODES), TR_CAMERA, &TR_GEAR_ACCESS, offsetof(tr_lens, mode), "fly",
        "How it turns; see `SetCameraMode`."},
    [TR_PROP_LIGHT] = {"-light", CHOICE(LIGHT_TYPES), TR_LIGHT, &TR_GEAR_ACCESS, offsetof(tr_light, type), "point",
        "What kind of light it is. A sun and a spot shine along their forward; the brightest sun casts shadows."},
    [TR_PROP_INTENSITY] = {"-intensity", NUMBER(0, 1e6), TR_LIGHT, &TR_GEAR_ACCESS, offsetof(tr_light, intensity), "1",
        "Multiplies its colours."},
    [TR_PROP_RANGE] = {"-range", NUMBER(0, TR_MAX_DISTANCE), TR_LIGHT | TR_SOUND, &TR_GEAR_ACCESS, offsetof(tr_light, range), "0",
        "The distance at which a point or spot light, or a placed sound, has faded to nothing. With 0, a light "
        "never fades, and a sound fades as real sound does."},
    [TR_PROP_CONE] = {"-cone", NUMBER(0.1, 180), TR_LIGHT, &TR_GEAR_ACCESS, offsetof(tr_light, cone), "60",
        "The full width of a spot light's beam, in degrees."},
    [TR_PROP_TEXTURE] = {"-texture", PLAIN(TR_IMAGE), TR_ANY_KIND, &TR_LOOK_ACCESS, TR_TEXTURE, "",
        "A picture to wrap round it, in place of any that its model has. `-color` tints it, and its alpha shows.",
        .replication = TR_SENT_IF_SEEN},
    [TR_PROP_TILE] = {"-tile", {TR_PAIR, -1e6, 1e6, NULL}, TR_ANY_KIND, &TR_LOOK_ACCESS, TR_TILE, "1 1",
        "How many times its textures repeat, across and down."},
    [TR_PROP_MORPH] = {"-morph", {TR_NUMBERS, -100, 100, NULL}, TR_ANY_KIND, &TR_MORPH_ACCESS, 0, "",
        "The weights of a model's morph targets, in order. Setting it reaches every piece within that has any."},
    [TR_PROP_POINT_SIZE] = {"-pointsize", NUMBER(1, 64), TR_ANY_KIND, &TR_LOOK_ACCESS, TR_POINT_SIZE, "5",
        "How many pixels wide a model's points are."},
    [TR_PROP_LIFETIME] = {"-lifetime", NUMBER(0, 1e12), TR_ANY_KIND, &TR_LIFETIME_ACCESS, 0, "0",
        "How many seconds are left until it deletes itself; 0 is for ever.",
        .replication = TR_SENT_AS_EXTRA | TR_NO_TRAJECTORY},
    [TR_PROP_VOLUME] = {"-volume", NUMBER(0, 100), TR_SOUND, &TR_GEAR_ACCESS, offsetof(tr_voice, volume), "1",
        "Multiplies its loudness."},
    [TR_PROP_TEXT] = {"-text", PLAIN(TR_TEXT), TR_TEXT_SIGN, &TR_SIGN_ACCESS, offsetof(tr_sign, text), "",
        "What it says: up to 20,000 bytes, on any number of lines, and never read as markup.",
        .replication = TR_SENT_IF_SEEN},
    [TR_PROP_ANCHOR] = {"-anchor", CHOICE(ANCHORS), TR_ANY_SIGN, &TR_SIGN_ACCESS, offsetof(tr_sign, anchor), "none",
        "Puts it on the screen, which is 10 units high. `-at` then shifts it right, up, and in front of others."},
    [TR_PROP_SIZE] = {"-size", NUMBER(0, TR_MAX_SCALE), TR_ANY_SIGN, &TR_SIGN_ACCESS, offsetof(tr_sign, size), "0.5",
        "The size of its font, or a picture's height, which starts at 2: in metres, or the screen's units.",
        .replication = TR_MAY_REVEAL},
    [TR_PROP_FONT] = {"-font", PLAIN(TR_TEXT), TR_TEXT_SIGN, &TR_SIGN_ACCESS, offsetof(tr_sign, font), "",
        "A family, a style or both, as in `serif`, `bold` or `Noto Serif Bold Italic`. Others fill in what it lacks."},
    [TR_PROP_ALIGN] = {"-align", CHOICE(ALIGNMENTS), TR_TEXT_SIGN, &TR_SIGN_ACCESS, offsetof(tr_sign, alignment), "auto",
        "How its lines line up. `auto` is to the side of the screen that it is anchored to, or else centred."},
    [TR_PROP_WRAP] = {"-wrap", NUMBER(0, TR_MAX_SCALE), TR_TEXT_SIGN, &TR_SIGN_ACCESS, offsetof(tr_sign, wrap), "0",
        "The width at which its lines wrap, in the units of `-size`. With 0, only the screen's width wraps them."},
    [TR_PROP_BACKDROP] = {"-backdrop", COLOR, TR_TEXT_SIGN, &TR_SIGN_ACCESS, offsetof(tr_sign, backdrop), "0 0 0 0",
        "The colour of a rounded plate behind it.",
        .replication = TR_MAY_REVEAL},
    [TR_PROP_OUTLINE] = {"-outline", PLAIN(TR_FLAG), TR_TEXT_SIGN, &TR_SIGN_ACCESS, offsetof(tr_sign, outline), "1",
        "1 edges its letters in black, or dark ones in white, as far as no `-backdrop` covers what is behind."},
    [TR_PROP_BILLBOARD] = {"-billboard", PLAIN(TR_FLAG), TR_ANY_SIGN, &TR_SIGN_ACCESS, offsetof(tr_sign, billboard), "1",
        "In the world, 1 keeps it facing the viewer. 0 makes it a flat sign, which faces its forward."},
    [TR_PROP_FADE_TIME] = {"-fadetime", NUMBER(0, 1e6), TR_ANY_SIGN, &TR_SIGN_ACCESS, offsetof(tr_sign, fade_time), "0",
        "How many seconds it takes to fade in once made, and to fade out as its `-lifetime` ends."},
    [TR_PROP_LABEL] = {"-label", PLAIN(TR_TEXT), TR_ANY_KIND, &TR_LABEL_ACCESS, 0, "",
        "Words shown above it, the same size at any distance, and clear of other labels.",
        .replication = TR_SENT_IF_SEEN},
    [TR_PROP_TRAIL] = {"-trail", NUMBER(0, 1e6), TR_ANY_KIND, &TR_TRAIL_ACCESS, 0, "0",
        "It leaves a ribbon of its colour, which fades over this many seconds."},
    [TR_PROP_SOLID] = {"-solid", PLAIN(TR_FLAG), TR_ANY_KIND, &TR_SOLID_ACCESS, 0, "0",
        "1 lets walkers stand on it and stops them going through it, with its parts, for as long as it is shown."},
    [TR_PROP_USER] = {"-user", ID, TR_ANY_KIND, &TR_AUDIENCE_ACCESS, 0, "0",
        "The only user who sees and hears it, with its parts; 0 is everyone."},
    [TR_PROP_OWNER] = {"-owner", ID, TR_ANY_KIND, &TR_OWNERSHIP_ACCESS, 0, "0",
        "The user whose avatar or build it is, or 0. It can only be read."},
    [TR_PROP_BUILD] = {"-build", ID, TR_ANY_KIND, &TR_OWNERSHIP_ACCESS, 0, "0",
        "Its permanent number if a visitor built it, or 0. It can only be read."},
    [TR_PROP_LOOK] = {"-look", {TR_INTEGER, 0, TR_LOOK_COUNT, NULL}, TR_GROUP, &TR_BODY_ACCESS, 0, "0",
        "From 1 to 12, makes it a person of that look, with feet at its origin, who walks as it moves."},
    [TR_PROP_VELOCITY] = {"-velocity", POINT, TR_ANY_KIND, &TR_VELOCITY_ACCESS, 0, "0 0 0",
        "It flies straight by this much each second, in its parent's frame, on top of any other motion. With a "
        "`-mass`, it is the body's velocity just now."},
    [TR_PROP_PARTICLES] = {"-particles", CHOICE(TR_PRESET_NAMES), TR_GROUP, &TR_EMITTER_ACCESS, offsetof(tr_emitter, preset), "none",
        "What it gives off; see `EmitParticles`."},
    [TR_PROP_AMOUNT] = {"-amount", NUMBER(0, 100), TR_GROUP, &TR_EMITTER_ACCESS, offsetof(tr_emitter, amount), "1",
        "Multiplies the number of its particles."},
    [TR_PROP_PATTERN] = {"-pattern", ID, TR_GROUP, &TR_EMITTER_ACCESS, offsetof(tr_emitter, pattern), "0",
        "The seed of its particles. `EmitParticles` picks a new one each time."},
    [TR_PROP_SINCE] = {"-since", NUMBER(-1e12, 1e12), TR_GROUP, &TR_EMITTER_ACCESS, offsetof(tr_emitter, since), "0",
        "The time at which its particles start, which `EmitParticles` sets to now. An earlier one finds a fire burning."},
    [TR_PROP_MASS] = {"-mass", NUMBER(0, TR_MAX_MASS), TR_ANY_KIND, &TR_PHYSICS_MATERIAL_ACCESS, offsetof(tr_physics_material, mass), "0",
        "In kilograms. Above 0 it is a rigid body, with its parts: it falls, and rests on solids and other bodies."},
    [TR_PROP_SPIN] = {"-spin", POINT, TR_ANY_KIND, &TR_SPIN_ACCESS, 0, "0 0 0",
        "It turns about this axis of its parent's frame, by its length in degrees each second. With a `-mass`, it is "
        "the body's spin just now."},
    [TR_PROP_FRICTION] = {"-friction", NUMBER(0, 100), TR_ANY_KIND, &TR_PHYSICS_MATERIAL_ACCESS, offsetof(tr_physics_material, friction), "0.6",
        "How a body or a solid grips: 0 is ice and 1 is rubber. Two that touch use the geometric mean of theirs."},
    [TR_PROP_BOUNCE] = {"-bounce", NUMBER(0, 1), TR_ANY_KIND, &TR_PHYSICS_MATERIAL_ACCESS, offsetof(tr_physics_material, bounce), "0",
        "The share of its speed with which a body rebounds. Two that meet use the greater of theirs."},
    [TR_PROP_SEED] = {"-seed", {TR_INTEGER, 0, 1e15, NULL}, TR_TERRAIN | TR_FOREST, &TR_SCENERY_ACCESS, offsetof(tr_terrain, seed), "1",
        "The same seed grows the same hills, or the same trees."},
    [TR_PROP_GENERATOR] = {"-generator", {TR_INTEGER, 1, TR_NEWEST_GENERATOR, NULL}, TR_TERRAIN, &TR_SCENERY_ACCESS, offsetof(tr_terrain, generator), "1",
        "The version of the rules that grow it. A stored world keeps the one that it began with."},
    [TR_PROP_STYLE] = {"-style", CHOICE(TERRAIN_STYLES), TR_TERRAIN, &TR_SCENERY_ACCESS, offsetof(tr_terrain, style), "natural",
        "`natural` has ridges and worn valleys; `classic` has blended tiles of random heights."},
    [TR_PROP_RELIEF] = {"-relief", NUMBER(0, 1e4), TR_TERRAIN, &TR_SCENERY_ACCESS, offsetof(tr_terrain, relief), "400",
        "About how high its peaks rise. Its lowest land lies below 0, where water makes lakes."},
    [TR_PROP_BREADTH] = {"-breadth", NUMBER(10, 1e6), TR_TERRAIN, &TR_SCENERY_ACCESS, offsetof(tr_terrain, breadth), "2000",
        "About how far apart its peaks are."},
    [TR_PROP_SNOW_LINE] = {"-snowline", HEIGHT, TR_TERRAIN, &TR_SCENERY_ACCESS, offsetof(tr_terrain, snow_line), "330",
        "The height above which snow lies."},
    [TR_PROP_RADIUS] = {"-radius", NUMBER(0, TR_MAX_DISTANCE), TR_FOREST | TR_WATER, &TR_SCENERY_ACCESS, offsetof(tr_forest, radius), "0",
        "How far it reaches from its position; 0 is endless."},
    [TR_PROP_DENSITY] = {"-density", NUMBER(0, 1000), TR_FOREST, &TR_SCENERY_ACCESS, offsetof(tr_forest, density), "150",
        "Trees to a hectare, where the land suits them."},
    [TR_PROP_STEEPEST] = {"-steepest", NUMBER(0, 90), TR_FOREST, &TR_SCENERY_ACCESS, offsetof(tr_forest, steepest), "35",
        "No tree grows on a steeper slope, in degrees."},
    [TR_PROP_TIMBER_LINE] = {"-timberline", HEIGHT, TR_FOREST, &TR_SCENERY_ACCESS, offsetof(tr_forest, timber_line), "220",
        "The height at which its trees thin out and end."},
    [TR_PROP_SHORE_LINE] = {"-shoreline", HEIGHT, TR_FOREST, &TR_SCENERY_ACCESS, offsetof(tr_forest, shore_line), "1",
        "On a terrain, no tree grows below this height."},
    [TR_PROP_BIRCH] = {"-birch", NUMBER(0, 1), TR_FOREST, &TR_SCENERY_ACCESS, offsetof(tr_forest, birch), "0.25",
        "The share of its trees that are birch; the rest are spruce."},
    [TR_PROP_WAVES] = {"-waves", NUMBER(0, 20), TR_WATER, &TR_SCENERY_ACCESS, offsetof(tr_water, waves), "0.1",
        "The height of its waves, from trough to crest."},
    [TR_PROP_CURRENT] = {"-current", FLOW, TR_WATER, &TR_SCENERY_ACCESS, offsetof(tr_water, current), "0 0 0",
        "How it flows, in metres a second, carrying what floats on it."},
    [TR_PROP_HOUR] = {"-hour", NUMBER(-1e6, 1e6), TR_SKY, &TR_HOUR_ACCESS, 0, NULL,
        "The time of day: the sun rises at 6 in the east, which is +X, and sets at 18. It starts at 10."},
    [TR_PROP_DAY_LENGTH] = {"-daylength", NUMBER(0, 1e9), TR_SKY, &TR_DAY_LENGTH_ACCESS, offsetof(tr_sky, day_length), "0",
        "How many seconds a day lasts; with 0 the hour stands still.",
        .replication = TR_NO_TRAJECTORY},
    [TR_PROP_START_HOUR] = {"-starthour", NUMBER(-2e6, 2e6), TR_SKY, &TR_SCENERY_ACCESS, offsetof(tr_sky, start_hour), "10",
        "Its hour when the movie began. Setting `-hour` or `-daylength` changes it to suit.",
        .replication = TR_SENT_IF_DEFAULT}, /* since a replica changes it as it takes -daylength */
    [TR_PROP_CLOUDS] = {"-clouds", NUMBER(0, 1), TR_SKY, &TR_SCENERY_ACCESS, offsetof(tr_sky, clouds), "0.3",
        "How much of it they cover."},
    [TR_PROP_HAZE] = {"-haze", NUMBER(0, 1), TR_SKY, &TR_SCENERY_ACCESS, offsetof(tr_sky, haze), "0.3",
        "How strongly distant hills take its colour."},
    [TR_PROP_FOG] = {"-fog", NUMBER(0, 1), TR_SKY, &TR_SCENERY_ACCESS, offsetof(tr_sky, fog), "0",
        "From none, through a mist in the valleys, to a few metres of sight."},
    [TR_PROP_RAIN] = {"-rain", NUMBER(0, 1), TR_SKY, &TR_SCENERY_ACCESS, offsetof(tr_sky, rain), "0",
        "How hard it rains."},
    [TR_PROP_SNOW] = {"-snow", NUMBER(0, 1), TR_SKY, &TR_SCENERY_ACCESS, offsetof(tr_sky, snow), "0",
        "How hard it snows."},
    [TR_PROP_WIND] = {"-wind", FLOW, TR_SKY, &TR_WIND_ACCESS, offsetof(tr_sky, wind), "0 0 0",
        "How the air moves, in metres a second.",
        .replication = TR_NO_TRAJECTORY},
    [TR_PROP_GROUNDED] = {"-grounded", PLAIN(TR_FLAG), TR_ANY_KIND, &TR_FOOTING_ACCESS, offsetof(tr_footing, grounded), "0",
        "1 keeps it on the ground, wherever it goes."},
    [TR_PROP_AFLOAT] = {"-afloat", PLAIN(TR_FLAG), TR_ANY_KIND, &TR_FOOTING_ACCESS, offsetof(tr_footing, afloat), "0",
        "1 keeps it on the water, whose current carries it, or on the ground where there is none."},
    [TR_PROP_CLEARANCE] = {"-clearance", HEIGHT, TR_ANY_KIND, &TR_FOOTING_ACCESS, offsetof(tr_footing, clearance), "0",
        "How far its origin is kept above that ground or water."},
    [TR_PROP_LEAN] = {"-lean", NUMBER(0, 1), TR_ANY_KIND, &TR_FOOTING_ACCESS, offsetof(tr_footing, lean), "0",
        "How much it tilts with that ground or water."},
    [TR_PROP_DRIFT] = {"-drift", NUMBER(0, 1), TR_ANY_KIND, &TR_FOOTING_ACCESS, offsetof(tr_footing, drift), "0",
        "The share of the wind's speed at which it is blown along."},
    [TR_PROP_WIND_OFFSET] = {"-windoffset", {TR_VECTOR, -1e15, 1e15, NULL}, TR_SKY, &TR_SCENERY_ACCESS,
        offsetof(tr_sky, wind_offset), "0 0 0",
        "The air has moved this far, plus `-wind` times the time. Setting `-wind` changes it, so that no cloud jumps.",
        .replication = TR_SENT_IF_DEFAULT | TR_NO_TRAJECTORY}, /* since a replica changes it as it takes -wind */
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
