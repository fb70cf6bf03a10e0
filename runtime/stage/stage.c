/* The stage's life, its clock, and the order of a frame. */
#include "stage/stage.h"

#include "character/avatar.h"
#include "scene/components/name.h"
#include "stage/dragging.h"
#include "stage/input.h"
#include "stage/simulation.h"
#include "stage/views.h"

static const tr_world_rules USUAL_RULES = {.walk.speed = 3, .spawn_yaw = 180, .sight = 150, .capacity = 100};

static tr_stage *create(tr_world *world, const char *title)
{
    tr_stage *stage = TR_NEW(tr_stage);
    stage->world = world;
    stage->movers = (tr_movers){stage->world, &stage->tracking, &stage->endings};
    stage->scores = (tr_scores){stage->world, &stage->endings};
    stage->window = (tr_stage_frame){.width = 1280, .height = 720, .title = tr_copy_text(title)};
    stage->rules = USUAL_RULES;
    stage->tempo = 60;
    stage->dt = 1 / stage->tempo;
    return stage;
}

tr_stage *tr_stage_create(const char *title)
{
    tr_simulation *simulation = tr_simulation_create();
    tr_stage *stage = create(simulation->world, title);
    stage->simulation = simulation;
    return stage;
}

tr_stage *tr_stage_create_watching(tr_world *world)
{
    return create(world, "");
}

void tr_stage_destroy(tr_stage *stage)
{
    tr_movers_free(&stage->movers);
    tr_scores_clear(&stage->scores);
    free(stage->endings.items);
    tr_tracking_clear(&stage->tracking);
    tr_clips_clear(&stage->clips);
    tr_simulation_destroy(stage->simulation);
    free(stage->window.title);
    tr_input_free(stage);
    tr_key_uses_free(&stage->wanted_input.keys);
    tr_holds_free(stage);
    tr_users_free(stage);
    free(stage);
}

void tr_stage_disconnect(tr_stage *stage)
{
    stage->messenger = (tr_messenger){0};
    stage->directory = (tr_user_directory){0};
    stage->store = (tr_stage_store){0};
    stage->input_log = (tr_input_log){0};
}

void tr_stage_raise(tr_stage *stage, const tr_event *event)
{
    if (!stage->halted && stage->director.handle)
        stage->director.handle(stage->director.context, event);
}

static void simulate(tr_stage *stage, void (*step)(tr_stage *stage))
{
    if (stage->simulation)
        step(stage);
}

static void end_frame(tr_stage *stage)
{
    /* Before the director's turn, so that it sees what the collision handlers changed. */
    simulate(stage, tr_simulation_report_collisions);
    if (!stage->halted && stage->director.end_frame)
        stage->director.end_frame(stage->director.context);
    simulate(stage, tr_simulation_end_frame);
}

void tr_stage_start(tr_stage *stage)
{
    stage->started = true;
    tr_free_view(stage, NULL);
    tr_stage_raise(stage, &(tr_event){.type = TR_START_MOVIE});
    tr_input_deliver(stage);
    end_frame(stage);
}

void tr_stage_finish(tr_stage *stage)
{
    tr_holds_end_all(stage);
    tr_stage_raise(stage, &(tr_event){.type = TR_STOP_MOVIE});
    TR_EACH (user, stage->users)
        tr_stage_withdraw_question(stage, *user);
}

void tr_stage_step(tr_stage *stage)
{
    stage->frame++;
    stage->dt = 1 / stage->tempo;
    stage->time = stage->tempo_time + (double)(stage->frame - stage->tempo_frame) / stage->tempo;
    simulate(stage, tr_simulation_begin_frame);
    tr_input_deliver(stage);
    tr_holds_end_lost(stage);
    tr_stage_raise(stage, &(tr_event){.type = TR_ENTER_FRAME});
    simulate(stage, tr_simulation_advance);
    if (!stage->halted && stage->director.resume_waits)
        stage->director.resume_waits(stage->director.context);
    tr_stage_raise(stage, &(tr_event){.type = TR_EXIT_FRAME});
    end_frame(stage);
}

static void take_back_attachments(tr_world *world, tr_node avatar)
{
    tr_node worn = tr_find_child(world, avatar, TR_WORN_MODEL);
    for (tr_node part = tr_node_first_child(world, avatar), next; part; part = next) {
        next = tr_node_next_sibling(world, part);
        if (part != worn && !tr_node_is_render_only(world, part))
            tr_node_delete(world, part);
    }
}

void tr_stage_clear(tr_stage *stage)
{
    tr_movers_stop(&stage->movers, (tr_motion_filter){tr_world_first_camera(stage->world)}, false);
    TR_EACH (score, stage->scores.all)
        tr_score_pause(&stage->scores, *score);
    tr_tracking_clear(&stage->tracking);
    tr_clips_clear(&stage->clips);
    tr_world_clear(stage->world);
    stage->first_camera_rise = 0;
    TR_EACH (user, stage->users)
        if (tr_node_exists(stage->world, (*user)->avatar))
            take_back_attachments(stage->world, (*user)->avatar);
}

bool tr_stage_is_over(const tr_stage *stage)
{
    return stage->stopping || stage->halted;
}

bool tr_stage_is_idle(const tr_stage *stage)
{
    bool world_is_busy = stage->simulation && tr_simulation_is_busy(stage->simulation);
    return !world_is_busy && !stage->input.count && !stage->movers.motion_count &&
           !tr_scores_are_playing(&stage->scores) && !tr_clips_are_playing(&stage->clips, stage->world) &&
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

bool tr_check_stage_size(double width, double height, tr_error *err)
{
    if (width >= 1 && height >= 1 && width <= TR_MAX_STAGE_SIDE && height <= TR_MAX_STAGE_SIDE)
        return true;
    return tr_fail(err, TR_LIMIT, "a size of %.0fx%.0f is out of range: each side must be from 1 to %d pixels", width,
                   height, TR_MAX_STAGE_SIDE);
}
