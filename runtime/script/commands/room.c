/* Commands that build rooms, doors and stairs, and load room files. */
#include "base/file.h"
#include "scene/components/name.h"
#include "scene/components/solid.h"
#include "scene/rooms/interior.h"
#include "scene/rooms/room_plan.h"
#include "scene/transform.h"
#include "script/assets.h"
#include "script/binding/timed.h"
#include "script/sandbox.h"

#include <string.h>

/* An opening reaches through two walls that stand back to back, and its frame stands a little proud of them. */
static const double WALL_THICKNESS = 0.15, OPENING_DEPTH = 0.36, OPEN_ANGLE = 90;

static tr_vec3 size_of(const tr_call *call)
{
    return (tr_vec3){call->arg[0].value.number, call->arg[1].value.number, call->arg[2].value.number};
}

static tr_node start_making(tr_call *call)
{
    if (!tr_check_room_to_build(call->world, &call->err))
        return TR_WORLD;
    tr_node root = tr_add_group(call->world, TR_WORLD, NULL, TR_ZERO);
    tr_node_set_solid(call->world, root, true);
    return root;
}

static bool create_room(tr_call *call)
{
    tr_vec3 size = size_of(call);
    double thickness = call->arg[3].word ? call->arg[3].value.number : WALL_THICKNESS;
    if (2 * thickness >= tr_min(size.x, tr_min(size.y, size.z)))
        return tr_fail(&call->err, TR_VALUE, "width, height and length must be more than twice -thickness (%g)",
                       thickness);
    tr_node room = start_making(call);
    if (room)
        tr_build_room(call->world, room, size, thickness);
    return tr_finish_making(call, room);
}

/* With no `fill` it is only a hole, and so must meet something. */
static bool make_opening(tr_call *call, void (*fill)(tr_world *world, tr_node root, tr_vec3 size))
{
    tr_vec3 size = size_of(call);
    size.z = call->arg[2].word ? size.z : OPENING_DEPTH;
    tr_node opening = start_making(call);
    if (opening && fill)
        fill(call->world, opening, size);
    if (!tr_finish_making(call, opening))
        return false;
    size_t cut;
    if (tr_cut_opening(call->world, TR_WORLD, opening, size, &cut, &call->err) &&
        (cut || fill ||
         tr_fail(&call->err, TR_VALUE, "it meets no side of a room; give -at in a wall, and -yaw 90 for east or west")))
        return true;
    tr_node_delete(call->world, opening);
    return false;
}

static bool create_opening(tr_call *call)
{
    return make_opening(call, NULL);
}
static bool create_door(tr_call *call)
{
    return make_opening(call, tr_build_door);
}
static bool create_window(tr_call *call)
{
    return make_opening(call, tr_build_window);
}

static bool check_door(tr_call *call)
{
    return tr_door_leaf(call->world, call->node) ||
           tr_fail(&call->err, TR_OBJECT, "only a door that CreateDoor or LoadRooms made, or a part of one, swings");
}

static bool swing_door(tr_call *call)
{
    tr_node leaf = tr_door_leaf(call->world, call->node);
    double heading_for = tr_movers_destination(&call->stage->movers, leaf, tr_property_by_id(TR_PROP_YAW)).number;
    double other_way = fabs(heading_for) < OPEN_ANGLE / 2 ? OPEN_ANGLE : 0;
    tr_setting yaw = {tr_property_by_id(TR_PROP_YAW),
                      {.number = call->arg[1].word ? call->arg[1].value.number : other_way}};
    return tr_perform_settings(call, &(tr_nodes){&leaf, 1, 0}, &yaw, 1);
}

static bool create_stairs(tr_call *call)
{
    double steps = call->arg[3].value.number;
    if (steps != floor(steps) || steps > TR_MAX_STEPS)
        return tr_fail(&call->err, TR_VALUE, "-steps must be a whole number from 1 to %d", TR_MAX_STEPS);
    tr_node stairs = start_making(call);
    if (stairs)
        tr_build_stairs(call->world, stairs, size_of(call), (int)steps);
    return tr_finish_making(call, stairs);
}

static bool create_ramp(tr_call *call)
{
    tr_node ramp = start_making(call);
    if (ramp)
        tr_build_ramp(call->world, ramp, size_of(call));
    return tr_finish_making(call, ramp);
}

enum { MAX_MISSING_TEXTURES = 1000 };

typedef struct {
    tr_script *script;
    const char *file;
    tr_texts missing;
} texture_search;

/* Always below a folder, so that a file can never name a URL. */
static char *texture_path(const char *file, const char *name)
{
    char *folder = tr_folder_of(file), *path = tr_format("%s/%s", folder, name);
    for (char *c = path + strlen(folder); *c; c++)
        if (*c == '\\')
            *c = '/';
    free(folder);
    return path;
}

/* From now on, saving it reloads the scene. */
static char *watched_path(const tr_script *script, const char *name, tr_error *err)
{
    char *path = tr_readable_path(script, name, err);
    if (path)
        tr_used_files_note(script->used_files, path, script->full_folder);
    return path;
}

/* Asked before loading: a failed load is forgotten, so a handler that pauses would keep trying it again. */
static bool check_present(const tr_script *script, const char *name, tr_error *err)
{
    char *path = watched_path(script, name, err);
    bool present = path && (tr_is_file(path) || tr_fail(err, TR_FILE, "there is no file \"%.200s\"", name));
    free(path);
    return present;
}

static bool load_texture(void *context, const char *name, tr_image **image, tr_error *err)
{
    texture_search *search = context;
    TR_EACH (missing, search->missing)
        if (strcmp(*missing, name) == 0)
            return true;
    char *path = texture_path(search->file, name);
    *image = check_present(search->script, path, err) ? tr_script_load_image(search->script, path, err) : NULL;
    free(path);
    if (*image || search->script->assets.pending || search->script->unwinding)
        return *image != NULL;
    fprintf(stderr, "%s: warning: doing without a texture: %s\n", search->file, err->message);
    TR_PUSH(search->missing, tr_copy_text(name));
    return search->missing.count <= MAX_MISSING_TEXTURES ||
           tr_fail(err, TR_FILE, "%s: more than %d textures are missing", search->file, MAX_MISSING_TEXTURES);
}

static tr_node read_rooms(tr_call *call, const char *name)
{
    if (tr_is_url(name)) {
        tr_error_set(&call->err, TR_FILE, "\"%.200s\" is a URL; save the room file beside the script", name);
        return TR_WORLD;
    }
    char *path = watched_path(call->script, name, &call->err);
    tr_buffer bytes = {0};
    texture_search search = {call->script, name};
    tr_node rooms = TR_WORLD;
    if (path && tr_read_file(path, TR_MAX_ROOM_FILE, &bytes, &call->err))
        rooms = tr_node_from_room_file(call->world, name, bytes.count ? bytes.items : "", bytes.count,
                                       (tr_texture_source){load_texture, &search}, &call->err);
    tr_texts_free(&search.missing);
    free(bytes.items);
    free(path);
    return rooms;
}

static bool is_as_it_started(const tr_world *world, tr_node camera)
{
    return !tr_node_parent(world, camera) && tr_same(tr_node_world_position(world, camera), TR_ZERO) &&
           tr_node_world_axes(world, camera).forward.z < -1 + 1e-12;
}

static bool load_rooms(tr_call *call)
{
    char *file = tr_sample_or_own(call->script, call->arg[0].value.text.bytes);
    tr_node rooms = read_rooms(call, file), camera = tr_world_first_camera(call->world);
    free(file);
    if (!tr_finish_making(call, rooms))
        return false;
    if (is_as_it_started(call->world, camera)) {
        tr_node eye = tr_find_child(call->world, rooms, "eye");
        tr_node_set_world_position(call->world, camera, tr_node_world_position(call->world, eye));
        tr_node_set_world_facing(call->world, camera, tr_node_world_axes(call->world, eye).forward, TR_AXIS_Y);
    }
    return true;
}

// clang-format off
const tr_command TR_ROOM_COMMANDS[] = {
    {"CreateRoom", create_room, "width:size height:size length:size -thickness:size", TR_PROPERTIES,
     "A solid room, with its origin in the middle of its floor, and the parts `floor`, `ceiling`, `north` (at -Z), "
     "`south`, `east` (at +X) and `west`. Its walls, `-thickness` (0.15) thick, lie inside its size, so rooms fit side "
     "by side and on top of each other.",
     "CreateRoom 8 3 6 -name hall -color ivory; SetObject hall/floor -color tan"},
    {"CreateOpening", create_opening, "width:size height:size -depth:size", TR_PROPERTIES,
     "Cuts a hole in each side of a room that faces the way it does and comes within its `-depth` (0.36). Its origin "
     "is the middle of its lowest edge. Give `-yaw 90` for an east or west wall, and `-pitch 90` for a floor or ceiling. "
     "It returns an empty group; moving or deleting that leaves the hole.",
     "CreateOpening 2 2.2 -parent [CreateRoom 8 3 6] -at {0 0 3}"},
    {"CreateWindow", create_window, "width:size height:size -depth:size", TR_PROPERTIES,
     "Cuts an opening likewise, and fills it with a `frame` and a solid `pane`.",
     "CreateWindow 2 1.2 -parent [CreateRoom 8 3 6] -at {4 1 0} -yaw 90 -color white"},
    {"CreateDoor", create_door, "width:size height:size -depth:size", TR_PROPERTIES,
     "Cuts an opening likewise, and fills it with a `frame` and a solid `leaf`, hinged at its -X side. It is tagged `door`.",
     "CreateDoor 1 2.1 -parent [CreateRoom 8 3 6] -at {0 0 3} -color teal"},
    {"SwingDoor", swing_door, "doors:objects ?angle:-yaw", TR_FOR_EACH | TR_TIMED,
     "Swings a door's leaf to that angle: 0 is shut, and 90 is open towards its back. With none, it opens a shut door "
     "and shuts an open one, and turns back one that is swinging. It takes 0.6 seconds unless told.",
     "CreateDoor 1 2.1; on mouseup -object @door {object} { SwingDoor $object }", .check = check_door, .seconds = 0.6},
    {"CreateStairs", create_stairs, "width:size height:size length:size -steps:size", TR_PROPERTIES,
     "A solid flight that rises along +Z from its origin, with the parts `step1`, `step2` and so on. Unless `-steps` "
     "says how many, none is higher than 0.18.",
     "CreateStairs 1.5 3 5 -yaw 180 -color tan"},
    {"CreateRamp", create_ramp, "width:size height:size length:size", TR_PROPERTIES,
     "A solid wedge that rises along +Z from its origin.",
     "CreateRamp 2 0.6 6 -color gray"},
    {"LoadRooms", load_rooms, "file:text", TR_PROPERTIES,
     "One object, with a room file's rooms, doors, stairs and furniture as named parts. Its part `eye` is the file's "
     "first view, and `camera` goes there if it has not been moved.",
     "LoadRooms annex.dat -name annex"},
    {0},
};
// clang-format on
