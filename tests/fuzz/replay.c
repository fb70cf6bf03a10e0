/* Whatever a recording holds, it must be refused with a line's number, or play on a stage and leave a finite world. */
#include "replay/replay.h"

#include "scene/node.h"
#include "scene/transform.h"
#include "stage/checksum.h"

#include <string.h>

enum { MOST_STEPS = 200 };

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static tr_stage *create_stage(tr_replay *replay)
{
    tr_stage *stage = tr_stage_create("");
    tr_error err;
    tr_replay_attach(replay, stage);
    TR_REQUIRE(tr_stage_set_rules(stage, &stage->rules, &err));
    return stage;
}

static void check_world(const tr_world *world)
{
    tr_world_checksum(world);
    TR_EACH_CHILD (whole, world, TR_WORLD)
        TR_EACH_IN_TREE (node, world, whole) {
            char *route = tr_route_to(world, node);
            TR_REQUIRE(tr_follow_route(world, route) == node && tr_finite(tr_node_world_position(world, node)));
            free(route);
        }
}

/* What is written of an input event reads back as that input event. */
static void check_round_trip(const tr_input_event *input_event)
{
    tr_buffer first = {0}, second = {0};
    tr_input_event again;
    tr_error err;
    tr_input_event_write(input_event, &first);
    char *line = tr_copy(first.items, first.count - 1);
    TR_REQUIRE(tr_input_event_read(line, &again, &err));
    tr_input_event_write(&again, &second);
    TR_REQUIRE(strcmp(first.items, second.items) == 0);
    free(line);
    free(first.items);
    free(second.items);
}

static void play(tr_replay *replay)
{
    tr_stage *stage = create_stage(replay);
    const tr_input_event *input_event;
    for (int i = 0; i < MOST_STEPS && (input_event = tr_replay_next(replay))->kind != TR_INPUT_EVENT_END; i++) {
        check_round_trip(input_event);
        if (input_event->kind == TR_INPUT_EVENT_FRAME)
            tr_stage_step(stage);
        if (input_event->kind == TR_INPUT_EVENT_START)
            tr_stage_start(stage);
        if (input_event->kind == TR_INPUT_EVENT_SCRIPT) {
            tr_stage_destroy(stage);
            stage = create_stage(replay);
        }
    }
    check_world(stage->world);
    tr_stage_destroy(stage);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    tr_error err;
    tr_replay *replay = tr_replay_create("input.rec", data, size, 0, NULL, &err);
    if (replay)
        play(replay);
    else
        TR_REQUIRE(tr_starts_with(err.message, "input.rec:"));
    tr_replay_destroy(replay);
    return 0;
}
