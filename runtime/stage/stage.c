#include "stage/stage.h"

#include "character/avatar.h"
#include "collision/contact.h"
#include "physics/drifting.h"
#include "physics/physics.h"
#include "scene/components/body.h"
#include "scene/components/lifetime.h"
#include "scene/components/name.h"
#include "scene/components/velocity.h"
#include "scene/journal.h"
#include "scene/outdoors/grounding.h"
#include "stage/input.h"
#include "stage/views.h"

static const tr_world_rules USUAL_RULES = {.walk.speed = 3, .spawn_yaw = 180, .sight = 150, .capacity = 100};

static tr_stage *create(tr_world *world, const char *title)
{
    tr_stage *stage = TR_NEW(tr_stage);
    stage->world = world;
    stage->movers = (tr_movers){stage->world, &stage->tracking, &stage->endings};
    stage->scores = (tr_scores){stage->world, &stage->endings};
    stage->window = (tr_stage_frame){.width = 1280, .height = 720, .title = tr_copy_text(title)};
    stage->physics = tr_physics_create(world);
    stage->rules = USUAL_RULES;
    stage->tempo = 60;
    stage->dt = 1 / stage->tempo;
    return stage;
}

static void review_physics(void *physics)
{
    tr_physics_review(physics);
}

tr_stage *tr_stage_create(const char *title)
{
    tr_stage *stage = create(tr_world_create(), title);
    /* Walkers move between frames, and a host clears the journal of that before the next. */
    tr_journal_set_last_reader(stage->world, review_physics, stage->physics);
    return stage;
}

tr_stage *tr_stage_create_watching(tr_world *world)
{
    tr_stage *stage = create(world, "");
    stage->only_watches = true;
    return stage;
}

void tr_stage_destroy(tr_stage *stage)
{
    if (!stage->only_watches)
        tr_journal_set_last_reader(stage->world, NULL, NULL);
    tr_physics_destroy(stage->physics);
    tr_movers_free(&stage->movers);
    tr_scores_clear(&stage->scores);
    free(stage->endings.items);
    tr_tracking_clear(&stage->tracking);
    tr_clips_clear(&stage->clips);
    if (!stage->only_watches)
        tr_world_destroy(stage->world);
    free(stage->window.title);
    tr_input_free(stage);
    tr_users_free(stage);
    free(stage);
}

void tr_stage_raise(tr_stage *stage, const tr_event *event)
{
    if (!stage->halted && stage->director.handle)
        stage->director.handle(stage->director.context, event);
}

static void end_deleted_subtitle(tr_stage *stage)
{
    if (stage->subtitle.end <= stage->time + TR_INSTANT || tr_node_exists(stage->world, stage->subtitle.caption))
        return;
    stage->subtitle.end = 0;
    stage->outputs.caption(stage->outputs.context, "", stage->time, stage->time);
}

static void raise_collision(void *stage, const tr_contact *contact)
{
    tr_stage_raise(
        stage,
        &(tr_event){.type = TR_COLLIDE, .object = contact->piece, .other = contact->other, .point = contact->point});
}

static void keep_footings(tr_stage *stage)
{
    if (!stage->only_watches)
        tr_world_keep_footings(stage->world, &stage->ground_version);
}

static void end_frame(tr_stage *stage)
{
    /* Before the director's turn, so that it sees what the collisions changed. */
    if (!stage->only_watches && tr_contacts_are_wanted(stage->world)) {
        tr_tracking_update(&stage->tracking, stage->world);
        keep_footings(stage);
        tr_contacts_report(stage->world, raise_collision, stage);
    }
    if (!stage->halted && stage->director.end_frame)
        stage->director.end_frame(stage->director.context);
    if (stage->only_watches)
        return;
    end_deleted_subtitle(stage);
    tr_stand_first_camera(stage);
    keep_footings(stage);
    tr_tracking_update(&stage->tracking, stage->world);
    keep_footings(stage); /* of the trackers, which have now seen where their targets stand */
    tr_physics_review(stage->physics);
    tr_world_end_frame(stage->world);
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
    tr_stage_raise(stage, &(tr_event){.type = TR_STOP_MOVIE});
    TR_EACH (user, stage->users)
        tr_stage_withdraw_question(stage, *user);
}

static void advance_motion(tr_stage *stage)
{
    tr_travel_begin(stage->world);
    tr_clips_advance(&stage->clips, stage->world, stage->time);
    /* Before the scores, so that a short sound which a cue starts is still there to be heard. */
    tr_world_delete_ended(stage->world);
    tr_scores_advance(&stage->scores);
    tr_movers_advance(&stage->movers);
    tr_world_fly(stage->world);
    tr_world_drift(stage->world, stage->dt);
    keep_footings(stage);
    tr_travel_end(stage->world);
    tr_physics_advance(stage->physics, stage->dt);
}

void tr_stage_step(tr_stage *stage)
{
    stage->frame++;
    stage->dt = 1 / stage->tempo;
    stage->time = stage->tempo_time + (double)(stage->frame - stage->tempo_frame) / stage->tempo;
    if (!stage->only_watches) {
        tr_journal_clear(stage->world);
        tr_world_set_time(stage->world, stage->time);
    }

    tr_input_deliver(stage);
    tr_stage_raise(stage, &(tr_event){.type = TR_ENTER_FRAME});
    if (!stage->only_watches)
        advance_motion(stage);
    if (!stage->halted && stage->director.resume_waits)
        stage->director.resume_waits(stage->director.context);
    tr_stage_raise(stage, &(tr_event){.type = TR_EXIT_FRAME});
    end_frame(stage);
}

static void take_back_attachments(tr_world *world, tr_node avatar)
{
    tr_node worn = tr_find_part(world, avatar, TR_WORN_MODEL);
    for (tr_node part = tr_node_first_part(world, avatar), next; part; part = next) {
        next = tr_node_next_sibling(world, part);
        if (part != worn && !tr_node_is_costume(world, part))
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
    /* What goes on in a world that it only watches is no business of its own. */
    bool world_is_busy =
        !stage->only_watches && (tr_world_awaits_an_end(stage->world) || tr_world_has_flight(stage->world) ||
                                 tr_physics_is_busy(stage->physics));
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
