#include "stage/stage.h"

#include "scene/journal.h"
#include "scene/lifetime.h"

#include <string.h>

tr_stage *tr_stage_create(const char *title)
{
    tr_stage *stage = TR_NEW(tr_stage);
    stage->world = tr_world_create();
    stage->movers = (tr_movers){stage->world, &stage->tracking, &stage->endings};
    stage->scores = (tr_scores){stage->world, &stage->endings};
    stage->window = (tr_stage_frame){.width = 1280, .height = 720, .title = tr_copy_text(title)};
    stage->tempo = 60;
    stage->dt = 1 / stage->tempo;
    return stage;
}

void tr_stage_destroy(tr_stage *stage)
{
    tr_movers_free(&stage->movers);
    tr_scores_clear(&stage->scores);
    free(stage->endings.items);
    tr_tracking_clear(&stage->tracking);
    tr_clips_clear(&stage->clips);
    tr_world_destroy(stage->world);
    free(stage->window.title);
    free(stage->input.items);
    free(stage);
}

static void raise_event(tr_stage *stage, tr_event event)
{
    if (!stage->halted && stage->director.handle)
        stage->director.handle(stage->director.context, &event);
}

void tr_stage_start(tr_stage *stage)
{
    raise_event(stage, (tr_event){.type = TR_START_MOVIE});
    tr_tracking_update(&stage->tracking, stage->world);
    tr_world_end_frame(stage->world);
}

void tr_stage_finish(tr_stage *stage)
{
    raise_event(stage, (tr_event){.type = TR_STOP_MOVIE});
}

static void deliver_input(tr_stage *stage)
{
    bool pressed_now[TR_MAX_KEYS] = {0};
    size_t delivered = 0;
    for (; delivered < stage->input.count; delivered++) {
        tr_event event = stage->input.items[delivered];
        bool down = event.type == TR_KEY_DOWN;
        if (!down && pressed_now[event.key])
            break;
        if (stage->keys_down[event.key] == down)
            continue;
        stage->keys_down[event.key] = pressed_now[event.key] = down;
        raise_event(stage, event);
    }
    stage->input.count -= delivered;
    if (stage->input.count)
        memmove(stage->input.items, stage->input.items + delivered, stage->input.count * sizeof(tr_event));
}

void tr_stage_step(tr_stage *stage)
{
    tr_journal_clear(stage->world);
    stage->frame++;
    stage->dt = 1 / stage->tempo;
    stage->time = stage->tempo_time + (double)(stage->frame - stage->tempo_frame) / stage->tempo;

    tr_world_set_time(stage->world, stage->time);

    deliver_input(stage);
    raise_event(stage, (tr_event){.type = TR_ENTER_FRAME});
    tr_clips_advance(&stage->clips, stage->world, stage->time);
    tr_scores_advance(&stage->scores);
    tr_movers_advance(&stage->movers);
    tr_world_delete_ended(stage->world);
    if (!stage->halted && stage->director.resume_waits)
        stage->director.resume_waits(stage->director.context);
    raise_event(stage, (tr_event){.type = TR_EXIT_FRAME});
    tr_tracking_update(&stage->tracking, stage->world);
    tr_world_end_frame(stage->world);
}

void tr_stage_clear(tr_stage *stage)
{
    tr_movers_stop(&stage->movers, (tr_motion_filter){tr_world_first_camera(stage->world)}, false);
    TR_EACH (score, stage->scores.all)
        tr_score_pause(&stage->scores, *score);
    tr_tracking_clear(&stage->tracking);
    tr_clips_clear(&stage->clips);
    tr_world_clear(stage->world);
}

bool tr_stage_is_over(const tr_stage *stage)
{
    return stage->stopping || stage->halted;
}

bool tr_stage_is_idle(const tr_stage *stage)
{
    return !stage->input.count && !stage->movers.motion_count && !tr_scores_are_playing(&stage->scores) &&
           !tr_clips_are_playing(&stage->clips, stage->world) && !tr_world_awaits_an_end(stage->world) &&
           !(stage->director.is_busy && stage->director.is_busy(stage->director.context));
}

void tr_stage_set_tempo(tr_stage *stage, double frames_per_second)
{
    if (frames_per_second == stage->tempo)
        return;
    stage->tempo = frames_per_second;
    stage->tempo_frame = stage->frame;
    stage->tempo_time = stage->time;
}

void tr_stage_set_title(tr_stage *stage, const char *title)
{
    free(stage->window.title);
    stage->window.title = tr_copy_text(title);
}

void tr_stage_key(tr_stage *stage, tr_key key, bool down)
{
    TR_REQUIRE(tr_key_name(key));
    TR_PUSH(stage->input, (tr_event){.type = down ? TR_KEY_DOWN : TR_KEY_UP, .key = key, .user = TR_LOCAL_USER});
}

bool tr_check_stage_size(double width, double height, tr_error *err)
{
    if (width >= 1 && height >= 1 && width <= TR_MAX_STAGE_SIDE && height <= TR_MAX_STAGE_SIDE)
        return true;
    return tr_fail(err, TR_LIMIT, "a size of %.0fx%.0f is out of range: each side must be from 1 to %d pixels", width,
                   height, TR_MAX_STAGE_SIDE);
}
