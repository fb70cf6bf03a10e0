/* The kinds of object, and the components that objects are made of. Each list is an X macro, so that one row gives both
 * a constant and its place in a table. */
#pragma once

#include <stdint.h>

// clang-format off

/* ROW(id, descriptor). The descriptor is a tr_component, defined beside the component's code. Objects get, copy and
 * lose their components in this order. */
#define TR_COMPONENTS(ROW) \
    ROW(TR_TAGS_COMPONENT,             TR_TAGS_DESCRIPTOR) \
    ROW(TR_DATA_COMPONENT,             TR_DATA_DESCRIPTOR) \
    ROW(TR_ANGLES_COMPONENT,           TR_ANGLES_DESCRIPTOR) \
    ROW(TR_MODELLING_COMPONENT,        TR_MODELLING_DESCRIPTOR) \
    ROW(TR_PACE_COMPONENT,             TR_PACE_DESCRIPTOR) \
    ROW(TR_LENS_COMPONENT,             TR_LENS_DESCRIPTOR) \
    ROW(TR_LIGHT_COMPONENT,            TR_LIGHT_DESCRIPTOR) \
    ROW(TR_VOICE_COMPONENT,            TR_VOICE_DESCRIPTOR) \
    ROW(TR_LIFETIME_COMPONENT,         TR_LIFETIME_DESCRIPTOR) \
    ROW(TR_SIGN_COMPONENT,             TR_SIGN_DESCRIPTOR) \
    ROW(TR_FADING_COMPONENT,           TR_FADING_DESCRIPTOR) \
    ROW(TR_LABEL_COMPONENT,            TR_LABEL_DESCRIPTOR) \
    ROW(TR_TRAIL_COMPONENT,            TR_TRAIL_DESCRIPTOR) \
    ROW(TR_OWNERSHIP_COMPONENT,        TR_OWNERSHIP_DESCRIPTOR) \
    ROW(TR_BODY_COMPONENT,             TR_BODY_DESCRIPTOR) \
    ROW(TR_VELOCITY_COMPONENT,         TR_VELOCITY_DESCRIPTOR) \
    ROW(TR_EMITTER_COMPONENT,          TR_EMITTER_DESCRIPTOR) \
    ROW(TR_PHYSICS_MATERIAL_COMPONENT, TR_PHYSICS_MATERIAL_DESCRIPTOR) \
    ROW(TR_GROUNDING_COMPONENT,          TR_GROUNDING_DESCRIPTOR) \
    ROW(TR_SCENERY_COMPONENT,          TR_SCENERY_DESCRIPTOR) \
    ROW(TR_TERRAIN_COMPONENT,          TR_TERRAIN_DESCRIPTOR) \
    ROW(TR_FOREST_COMPONENT,           TR_FOREST_DESCRIPTOR) \
    ROW(TR_WATER_COMPONENT,            TR_WATER_DESCRIPTOR) \
    ROW(TR_SKY_COMPONENT,              TR_SKY_DESCRIPTOR) \
    ROW(TR_LINE_COMPONENT,             TR_LINE_DESCRIPTOR) \
    ROW(TR_PLOT_COMPONENT,             TR_PLOT_DESCRIPTOR) \
    ROW(TR_DRAWN_COMPONENT,            TR_DRAWN_DESCRIPTOR) \
    ROW(TR_CONTROL_COMPONENT,          TR_CONTROL_DESCRIPTOR) \
    ROW(TR_DRAGGABLE_COMPONENT,        TR_DRAGGABLE_DESCRIPTOR) \
    ROW(TR_AXES_COMPONENT,             TR_AXES_DESCRIPTOR) \
    ROW(TR_TEX_TITLES_COMPONENT,       TR_TEX_TITLES_DESCRIPTOR) \
    ROW(TR_FORMULA_COMPONENT,          TR_FORMULA_DESCRIPTOR) \
    ROW(TR_RIG_COMPONENT,              TR_RIG_DESCRIPTOR) \
    ROW(TR_NAME_COMPONENT,             TR_NAME_DESCRIPTOR)

/* ROW(id, bit, name, the components that each object of the kind starts with, flags). The protocol names a kind by its
 * bit, so bits are permanent; a new kind takes the lowest free one. */
#define TR_KINDS(ROW) \
    ROW(TR_GROUP,        0,  "group",         0,                           0) \
    ROW(TR_SHAPE,        1,  "shape",         0,                           0) \
    ROW(TR_CAMERA,       2,  "camera",        TR_WITH(TR_LENS_COMPONENT),  TR_EQUIPMENT | TR_SENT_TO_ALL) \
    ROW(TR_LIGHT,        3,  "light",         TR_WITH(TR_LIGHT_COMPONENT), TR_EQUIPMENT) \
    ROW(TR_SOUND,        4,  "sound",         TR_WITH(TR_VOICE_COMPONENT), TR_EQUIPMENT) \
    ROW(TR_TEXT_SIGN,    5,  "text",          TR_WITH(TR_SIGN_COMPONENT),  0) \
    ROW(TR_PICTURE_SIGN, 6,  "picture",       TR_WITH(TR_SIGN_COMPONENT),  0) \
    ROW(TR_TERRAIN,      7,  "terrain",       TR_WITH(TR_SCENERY_COMPONENT) | TR_WITH(TR_TERRAIN_COMPONENT), \
        TR_SENT_TO_ALL | TR_ONLY_ONE_SHOWN) \
    ROW(TR_FOREST,       8,  "forest",        TR_WITH(TR_SCENERY_COMPONENT) | TR_WITH(TR_FOREST_COMPONENT), \
        TR_SENT_TO_ALL) \
    ROW(TR_WATER,        9,  "body of water", TR_WITH(TR_SCENERY_COMPONENT) | TR_WITH(TR_WATER_COMPONENT), \
        TR_SENT_TO_ALL) \
    ROW(TR_SKY,          10, "sky",           TR_WITH(TR_SCENERY_COMPONENT) | TR_WITH(TR_SKY_COMPONENT), \
        TR_SENT_TO_ALL | TR_ONLY_ONE_SHOWN) \
    ROW(TR_LINE,         11, "line",          TR_WITH(TR_LINE_COMPONENT),  0) \
    ROW(TR_SLIDER_CONTROL, 12, "slider", TR_CONTROL_COMPONENTS, TR_SENT_TO_ALL) \
    ROW(TR_TOGGLE_CONTROL, 13, "toggle", TR_CONTROL_COMPONENTS, TR_SENT_TO_ALL) \
    ROW(TR_CHOICE_CONTROL, 14, "choice", TR_CONTROL_COMPONENTS, TR_SENT_TO_ALL) \
    ROW(TR_FIELD_CONTROL,  15, "field",  TR_CONTROL_COMPONENTS, TR_SENT_TO_ALL) \
    ROW(TR_BUTTON_CONTROL, 16, "button", TR_CONTROL_COMPONENTS, TR_SENT_TO_ALL) \
    ROW(TR_PANEL,          17, "panel",  TR_CONTROL_COMPONENTS, TR_SENT_TO_ALL) \
    ROW(TR_PLOT,           18, "plot",   TR_WITH(TR_PLOT_COMPONENT), 0) \
    ROW(TR_AXES,           19, "axes",   TR_WITH(TR_SIGN_COMPONENT) | TR_WITH(TR_AXES_COMPONENT), 0) \
    ROW(TR_FORMULA,        20, "formula", TR_WITH(TR_SIGN_COMPONENT) | TR_WITH(TR_FORMULA_COMPONENT), 0)

#define TR_CONTROL_COMPONENTS (TR_WITH(TR_SIGN_COMPONENT) | TR_WITH(TR_CONTROL_COMPONENT))

// clang-format on

/* The flags of a kind. */
enum {
    TR_EQUIPMENT = 1 << 0,      /* it shows the scene and is not in it, so a recording's checksums leave it out */
    TR_SENT_TO_ALL = 1 << 1,    /* every viewer is sent it, however far away it is */
    TR_ONLY_ONE_SHOWN = 1 << 2, /* for scenery: showing one hides the others of its kind */
};

#define TR_COMPONENT_ID(id, descriptor) id,
typedef enum { TR_COMPONENTS(TR_COMPONENT_ID) TR_COMPONENT_COUNT } tr_component_id;

/* A set of components. */
typedef uint64_t tr_component_mask;
enum { TR_COMPONENT_BITS = 41 };
#define TR_WITH(component) ((tr_component_mask)1 << (component))
_Static_assert((int)TR_COMPONENT_COUNT <= TR_COMPONENT_BITS, "each component has a bit in an object's record");

// NOLINTBEGIN(bugprone-macro-parentheses): each row adds one term to an expression
#define TR_KIND_ID(id, bit, ...) id = 1 << (bit),
#define TR_KIND_TALLY(...) +1
#define TR_KIND_ALWAYS(id, ...) | id
#define TR_KIND_IF_SIGN(id, bit, name, components, flags) | ((components)&TR_WITH(TR_SIGN_COMPONENT) ? id : 0)
#define TR_KIND_IF_SCENERY(id, bit, name, components, flags) | ((components)&TR_WITH(TR_SCENERY_COMPONENT) ? id : 0)
// NOLINTEND(bugprone-macro-parentheses)

/* Bits, so that a property can name several. */
// clang-format off
typedef enum {
    TR_KINDS(TR_KIND_ID)
    TR_ANY_KIND = 0 TR_KINDS(TR_KIND_ALWAYS),
    TR_ANY_SIGN = 0 TR_KINDS(TR_KIND_IF_SIGN),
    TR_ANY_SCENERY = 0 TR_KINDS(TR_KIND_IF_SCENERY),
    TR_ANY_TEXT = TR_TEXT_SIGN | TR_FORMULA,
} tr_kind;
// clang-format on

enum { TR_KIND_COUNT = 0 TR_KINDS(TR_KIND_TALLY) };
_Static_assert(TR_ANY_KIND == (1 << TR_KIND_COUNT) - 1, "the kinds' bits count up from 0, each used once");

typedef struct {
    const char *name;
    tr_component_mask components;
    unsigned flags;
} tr_kind_descriptor;

/* For one kind, not a set of several. TR_WORLD, whose kind is 0, is described as a group. */
const tr_kind_descriptor *tr_kind_describe(tr_kind kind);
const char *tr_kind_name(tr_kind kind);

/* Its name as it reads after "a". */
const char *tr_kind_noun(tr_kind kind);
