/* The steps of a frame that change the world. */
#include "stage/simulation.h"

#include "collision/contact.h"
#include "physics/drifting.h"
#include "physics/physics.h"
#include "scene/components/body.h"
#include "scene/components/lifetime.h"
#include "scene/components/velocity.h"
#include "scene/journal.h"
#include "scene/outdoors/grounding.h"
#include "stage/dragging.h"
#include "stage/input.h"
#include "stage/views.h"

static void review_physics(void *physics)
{
    tr_physics_wake_changed(physics);
}

tr_simulation *tr_simulation_create(void)
{
    tr_simulation *simulation = TR_NEW(tr_simulation);
    simulation->world = tr_world_create();
    simulation->physics = tr_physics_create(simulation->world);
    /* Walkers move between frames, and a host clears the journal of those moves before the next frame. */
    tr_journal_set_last_reader(simulation->world, review_physics, simulation->physics);
    return simulation;
}

void tr_simulation_destroy(tr_simulation *simulation)
{
    if (!simulation)
        return;
    tr_journal_set_last_reader(simulation->world, NULL, NULL);
    tr_physics_destroy(simulation->physics);
    tr_world_destroy(simulation->world);
    free(simulation);
}

static void update_grounding(tr_stage *stage)
{
    tr_world_apply_grounding(stage->world, &stage->simulation->ground_version);
}

void tr_simulation_begin_frame(tr_stage *stage)
{
    tr_journal_clear(stage->world);
    tr_world_set_time(stage->world, stage->time);
}

void tr_simulation_advance(tr_stage *stage)
{
    tr_holds_begin_motion(stage);
    tr_continuous_begin(stage->world);
    tr_clips_advance(&stage->clips, stage->world, stage->time);
    /* Before the scores, so that a short sound which a cue starts is still there to be heard. */
    tr_world_delete_ended(stage->world);
    tr_scores_advance(&stage->scores);
    tr_movers_advance(&stage->movers);
    tr_world_apply_velocities(stage->world);
    tr_world_drift(stage->world, stage->dt);
    tr_holds_end_motion(stage);
    update_grounding(stage);
    tr_continuous_end(stage->world);
    tr_physics_advance(stage->simulation->physics, stage->dt);
}

static void raise_collision(void *stage, const tr_contact *contact)
{
    tr_stage_raise(
        stage,
        &(tr_event){.type = TR_COLLIDE, .object = contact->node, .other = contact->other, .point = contact->point});
}

void tr_simulation_report_collisions(tr_stage *stage)
{
    if (!tr_contacts_are_enabled(stage->world))
        return;
    tr_tracking_update(&stage->tracking, stage->world);
    update_grounding(stage);
    tr_contacts_report(stage->world, raise_collision, stage);
}

static void end_deleted_subtitle(tr_stage *stage)
{
    if (stage->subtitle.end <= stage->time + TR_INSTANT || tr_node_exists(stage->world, stage->subtitle.caption))
        return;
    stage->subtitle.end = 0;
    stage->outputs.caption(stage->outputs.context, "", stage->time, stage->time);
}

void tr_simulation_end_frame(tr_stage *stage)
{
    end_deleted_subtitle(stage);
    tr_stand_first_camera(stage);
    update_grounding(stage);
    tr_tracking_update(&stage->tracking, stage->world);
    update_grounding(stage); /* of the trackers, which have now seen where their targets stand */
    tr_physics_wake_changed(stage->simulation->physics);
    tr_world_end_frame(stage->world);
}

bool tr_simulation_is_busy(const tr_simulation *simulation)
{
    return tr_world_awaits_an_end(simulation->world) || tr_world_has_velocities(simulation->world) ||
           tr_physics_is_busy(simulation->physics);
}
