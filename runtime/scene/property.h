/* The one table of what can be set on an object. It drives options, SetObject, the journal and the reference. */
#pragma once

#include "scene/node.h"
#include "scene/value.h"

/* Permanent, because they name properties on the wire and in storage: never renumber or reuse one.  */
typedef enum {
    TR_NO_PROPERTY = 0,
    TR_PROP_NAME = 1,
    TR_PROP_TAG = 2,
    TR_PROP_PARENT = 3,
    TR_PROP_VISIBLE = 4,
    TR_PROP_DATA = 5,
    TR_PROP_AT = 6,
    TR_PROP_ORIENTATION = 7,
    TR_PROP_YAW = 8,
    TR_PROP_PITCH = 9,
    TR_PROP_ROLL = 10,
    TR_PROP_SCALE = 11,
    TR_PROP_FIT = 12,
    TR_PROP_MODEL_SCALE = 13,
    TR_PROP_MODEL_ROTATION = 14,
    TR_PROP_MODEL_OFFSET = 15,
    TR_PROP_CENTER = 16,
    TR_PROP_COLOR = 17,
    TR_PROP_AMBIENT = 18,
    TR_PROP_SPECULAR = 19,
    TR_PROP_SHININESS = 20,
    TR_PROP_OPACITY = 21,
    TR_PROP_UNLIT = 22,
    TR_PROP_FOV = 23,
    TR_PROP_NEAR = 24,
    TR_PROP_FAR = 25,
    TR_PROP_MODE = 26,
    TR_PROP_LIGHT = 27,
    TR_PROP_INTENSITY = 28,
    TR_PROP_RANGE = 29,
    TR_PROP_CONE = 30,
    TR_PROP_TEXTURE = 31,
    TR_PROP_TILE = 32,
    TR_PROP_MORPH = 33,
    TR_PROP_POINT_SIZE = 34,
    TR_PROP_LIFETIME = 35,
    TR_PROP_VOLUME = 36,
    TR_PROP_TEXT = 37,
    TR_PROP_ANCHOR = 38,
    TR_PROP_SIZE = 39,
    TR_PROP_FONT = 40,
    TR_PROP_ALIGN = 41,
    TR_PROP_WRAP = 42,
    TR_PROP_BACKDROP = 43,
    TR_PROP_OUTLINE = 44,
    TR_PROP_BILLBOARD = 45,
    TR_PROP_FADE_TIME = 46,
    TR_PROP_LABEL = 47,
    TR_PROP_TRAIL = 48,
    TR_PROP_SOLID = 49,
    TR_PROP_USER = 50,
    TR_PROP_OWNER = 51,
    TR_PROP_BUILD = 52,
    TR_PROP_LOOK = 53,
    TR_PROP_VELOCITY = 54,
    TR_PROP_PARTICLES = 55,
    TR_PROP_AMOUNT = 56,
    TR_PROP_PATTERN = 57,
    TR_PROP_SINCE = 58,
    TR_PROP_MASS = 59,
    TR_PROP_SPIN = 60,
    TR_PROP_FRICTION = 61,
    TR_PROP_BOUNCE = 62,
    TR_PROP_SEED = 63,
    TR_PROP_GENERATOR = 64,
    TR_PROP_STYLE = 65,
    TR_PROP_RELIEF = 66,
    TR_PROP_BREADTH = 67,
    TR_PROP_SNOW_LINE = 68,
    TR_PROP_RADIUS = 69,
    TR_PROP_DENSITY = 70,
    TR_PROP_STEEPEST = 71,
    TR_PROP_TIMBER_LINE = 72,
    TR_PROP_SHORE_LINE = 73,
    TR_PROP_BIRCH = 74,
    TR_PROP_WAVES = 75,
    TR_PROP_CURRENT = 76,
    TR_PROP_HOUR = 77,
    TR_PROP_DAY_LENGTH = 78,
    TR_PROP_START_HOUR = 79,
    TR_PROP_CLOUDS = 80,
    TR_PROP_HAZE = 81,
    TR_PROP_FOG = 82,
    TR_PROP_RAIN = 83,
    TR_PROP_SNOW = 84,
    TR_PROP_WIND = 85,
    TR_PROP_GROUNDED = 86,
    TR_PROP_AFLOAT = 87,
    TR_PROP_CLEARANCE = 88,
    TR_PROP_LEAN = 89,
    TR_PROP_DRIFT = 90,
    TR_PROP_WIND_OFFSET = 91,
    TR_PROPERTY_END
} tr_property_id;

typedef struct tr_property tr_property;

typedef struct {
    tr_value (*get)(const tr_world *world, tr_node node, const tr_property *property);
    void (*set)(tr_world *world, tr_node node, const tr_property *property, const tr_value *value);
    bool inherited; /* parts take it from their parent until they set it */
    bool derived;   /* worked out from other properties, so a copy of the world does without it */
    bool read_only; /* a number that tr_nodes_configure will not change; `set` is for a copy of the world */
} tr_accessor;

/* How a property reaches a replica. With none of these flags, its value is sent when it changes, and an animation of it
 * is sent once, as a trajectory. A derived property is never sent. */
enum {
    TR_HOST_ONLY = 1 << 0,       /* never sent */
    TR_SENT_AS_EXTRA = 1 << 1,   /* one of a record's extra fields carries it, in another form */
    TR_SENT_IF_DEFAULT = 1 << 2, /* an object's first record has it even at its default */
    TR_SENT_IF_SEEN = 1 << 3,    /* it may hold a secret, so it is withheld while it cannot be seen */
    TR_MAY_REVEAL = 1 << 4,      /* changing it may bring something withheld into view */
    TR_NO_TRAJECTORY = 1 << 5,   /* clients skip a trajectory for it, so an animation is sent as values */
};

struct tr_property {
    const char *name; /* with its dash */
    tr_type type;
    unsigned kinds;
    const tr_accessor *access;
    size_t field; /* which field, to an accessor that serves several */
    const char *default_text;
    const char *help;
    unsigned replication; /* TR_HOST_ONLY and the other flags of its enum */
};

const tr_property *tr_property_by_id(tr_property_id id);
tr_property_id tr_property_id_of(const tr_property *property);

/* NULL if there is none. */
const tr_property *tr_property_by_name(const char *name);

bool tr_property_applies(const tr_world *world, tr_node node, const tr_property *property, tr_error *err);

/* What the object shows: for an inherited property, `unset` tells whether that came from elsewhere.
 * Text is borrowed until the world next changes. */
tr_value tr_node_get(const tr_world *world, tr_node node, const tr_property *property);

typedef struct {
    const tr_property *property;
    tr_value value;
} tr_setting;

/* Whether the next would accept them. */
bool tr_nodes_check(const tr_world *world, const tr_nodes *nodes, const tr_setting *settings, size_t count,
                    tr_error *err);

/* Applies the settings in order to each object, or, if any is refused, changes nothing. */
bool tr_nodes_configure(tr_world *world, const tr_nodes *nodes, const tr_setting *settings, size_t count,
                        tr_error *err);
bool tr_node_set(tr_world *world, tr_node node, tr_property_id id, tr_value value, tr_error *err);
