/* A staged reload runs the new script's top level on a second stage. That stage knows who is here and what is stored,
 * but what it says is held back until it is attached. */
#include "server/staged_reload.h"

#include "scene/transform.h"
#include "server/accounts/admission.h"
#include "server/terrain_storage.h"

static void hold(tr_host *host, const tr_user *user, uint64_t question, const char *text)
{
    TR_PUSH(host->held, (tr_held_line){user ? user->id : 0, question, text ? tr_copy_text(text) : NULL});
}

static void hold_tell(void *context, tr_user *user, const char *text)
{
    hold(context, user, 0, text);
}

static void hold_question(void *context, tr_user *user, uint64_t question, const char *text)
{
    hold(context, user, question, text);
}

void tr_host_begin_staging(tr_host *host, tr_stage *stage)
{
    stage->messenger = (tr_messenger){host, hold_tell, hold_question};
    stage->directory = host->stage->directory;
    stage->store = (tr_stage_store){host, host->stage->store.recall};
    stage->input_log = host->stage->input_log;
    tr_recorder_begin_staging(host->options.recorder, stage);
    tr_host_load_earthworks(host, stage);
    stage->last_question = host->stage->last_question;
    TR_EACH_PRESENT (peer, host)
        tr_peer_admit_to(peer, stage);
}

void tr_host_end_staging(tr_host *host)
{
    tr_recorder_begin_staging(host->options.recorder, NULL);
    TR_EACH (line, host->held)
        free(line->text);
    free(host->held.items);
    memset(&host->held, 0, sizeof host->held);
}

void tr_host_say_held_lines(tr_host *host)
{
    const tr_messenger *messenger = &host->stage->messenger;
    TR_EACH (line, host->held) {
        tr_user *user = line->user ? tr_stage_user(host->stage, line->user) : NULL;
        if (line->question)
            messenger->ask(host, user, line->question, line->text);
        else
            messenger->tell(host, user, line->text);
    }
    tr_host_end_staging(host);
}

void tr_host_keep_places(tr_host *host, tr_stage *next)
{
    const tr_world *world = host->stage->world;
    tr_stage_note(next, &(tr_input_event){TR_INPUT_EVENT_TOP_LEVEL});
    TR_EACH_PRESENT (peer, host) {
        const tr_user *user = tr_stage_user(next, peer->user->id);
        tr_node before = peer->user->avatar;
        if (!user || !tr_node_exists(world, before) || !tr_node_exists(next->world, user->avatar))
            continue;
        tr_node_set_world_position(next->world, user->avatar, tr_node_world_position(world, before));
        tr_node_set_angles(next->world, user->avatar, (tr_angles){.yaw = tr_node_angles(world, before).yaw});
        tr_stage_note_place(next, user);
        peer->kept_place = tr_node_world_position(next->world, user->avatar);
        peer->is_resuming = true;
    }
}

void tr_peer_resume(tr_peer *peer)
{
    const tr_world *world = peer->host->stage->world;
    tr_node avatar = peer->user->avatar;
    if (tr_node_exists(world, avatar) && tr_same(tr_node_world_position(world, avatar), peer->kept_place))
        tr_peer_send(peer, &(tr_message){TR_MESSAGE_RESUMED});
    peer->is_resuming = false;
}
