/* Whatever the room reader is given, it must make finite objects, or name a line and leave nothing behind. */
#include "scene/query.h"
#include "scene/rooms/room_plan.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static bool load(void *context, const char *name, tr_image **image, tr_error *err)
{
    return strcmp(name, "slow.png") != 0 || tr_fail(err, TR_FILE, "input.dat:1: a texture is still loading");
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tr_world *world = tr_world_create();
    tr_error err;
    tr_node rooms = tr_node_from_room_file(world, "input.dat", data, size, (tr_texture_source){load}, &err);
    if (rooms) {
        tr_box bounds = tr_node_bounds(world, rooms);
        TR_REQUIRE(tr_finite(bounds.min) && tr_finite(bounds.max));
        tr_node_delete(world, rooms);
    } else {
        TR_REQUIRE(tr_starts_with(err.message, "input.dat:"));
    }
    TR_REQUIRE(tr_world_object_count(world) == 1 && tr_world_meshes(world)->mesh_count == 0);
    tr_world_destroy(world);
    return 0;
}
