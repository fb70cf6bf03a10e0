/* `troupe join --bot`: visitors played by a script, which sees the world as each is sent it. */
#include "app/importer_loader.h"
#include "app/loops.h"
#include "app/remote_session.h"
#include "base/clock.h"
#include "platform/linux/interrupt.h"
#include "script/script.h"

#include <stdio.h>

static const double FRAME = 1.0 / 60, TIME_TO_SAY_GOODBYE = 2, TIME_FOR_LAST_STEPS = 0.1;

typedef struct {
    tr_remote_session *session; /* NULL once it has left */
    tr_stage *stage;
    tr_script *script;
    uint64_t people_version;
    double began_at, frame_due, ended_at; /* in real time; 0 until then */
} bot;

typedef struct {
    const tr_launch_options *options;
    tr_loop *loop;
    tr_script_paths paths;
    int status;
} bot_group;

static bool open_bot(const bot_group *group, bot *b, size_t index, tr_error *err)
{
    const tr_launch_options *options = group->options;
    const char *slash = strrchr(group->paths.script, '/'), *file = slash ? slash + 1 : group->paths.script;
    char *stem = tr_copy(file, strcspn(file, "."));
    b->session = tr_remote_session_open(group->loop, options->subject,
                                        options->name                 ? options->name
                                        : *stem && strlen(stem) <= 32 ? stem
                                                                      : "Bot",
                                        err);
    free(stem);
    if (!b->session)
        return false;
    tr_visitor *visitor = tr_remote_session_visitor(b->session);
    b->stage = tr_stage_create_watching(tr_visitor_world(visitor));
    tr_script_options script = {.path = group->paths.script,
                                .library = group->paths.library,
                                .loader = tr_importer_loader(group->paths.importer),
                                .arguments = options->arguments,
                                .argument_count = options->argument_count,
                                .seed = options->seed + index,
                                .bot = visitor};
    b->script = tr_script_open(b->stage, &script, err);
    return b->script != NULL;
}

static void close_bot(bot *b)
{
    tr_script_close(b->script);
    if (b->stage)
        tr_stage_destroy(b->stage);
    tr_remote_session_close(b->session);
    *b = (bot){0};
}

static void mirror_people(bot *b, const tr_visitor *visitor)
{
    const tr_visit *visit = tr_visitor_state(visitor);
    bool changed = b->people_version != visit->people_version;
    b->people_version = visit->people_version;
    for (size_t i = changed ? b->stage->users.count : 0; i > 0; i--)
        if (!tr_visitor_person(visitor, b->stage->users.items[i - 1]->id))
            tr_stage_dismiss(b->stage, b->stage->users.items[i - 1]);
    TR_EACH (person, visit->people) {
        tr_user *user = tr_stage_user(b->stage, person->id);
        if (changed) {
            tr_user now = {.id = person->id, .name = person->name, .roles = person->roles, .away = person->away};
            if (user)
                tr_stage_update_user(b->stage, user, &now);
            else
                user = tr_stage_admit(b->stage, &now);
        }
        user->avatar = tr_visitor_node(visitor, person->avatar);
    }
}

static void pass_on_news(bot *b, tr_visitor *visitor)
{
    for (const tr_news *news; (news = tr_visitor_take_news(visitor));)
        if (news->kind <= TR_HEARD_NOTICE)
            tr_stage_hear_chat(b->stage, news->user, news->name, news->text);
        else if (news->kind == TR_HEARD_QUESTION)
            tr_stage_hear_question(b->stage, news->text, &tr_visitor_state(visitor)->choices);
}

/* Its clock starts at the world's. */
static void begin(bot *b, double now)
{
    tr_stage *stage = b->stage;
    stage->time = stage->tempo_time = tr_world_time(stage->world);
    b->began_at = now;
    b->frame_due = now + FRAME;
    tr_script_begin(b->script);
    tr_stage_start(stage);
}

static bool is_over(const bot_group *group, const bot *b)
{
    const tr_launch_options *options = group->options;
    const tr_stage *stage = b->stage;
    return tr_stage_is_over(stage) || (tr_stage_is_idle(stage) && !stage->script_reads_chat) ||
           (options->frames >= 0 && (double)stage->frame >= options->frames) ||
           (options->duration >= 0 && (double)stage->frame * FRAME >= options->duration - TR_INSTANT);
}

static void play(bot_group *group, bot *b, double now)
{
    tr_visitor *visitor = tr_remote_session_visitor(b->session);
    if (tr_visitor_state(visitor)->presence == TR_PRESENT)
        mirror_people(b, visitor);
    else if (!b->began_at && !tr_was_interrupted())
        return;
    if (!b->began_at && !tr_was_interrupted())
        begin(b, now);
    pass_on_news(b, visitor);
    for (int i = 0; i < TR_MOST_FRAMES_BEHIND && now >= b->frame_due && !is_over(group, b); i++) {
        tr_stage_step(b->stage);
        b->frame_due += FRAME;
    }
    b->frame_due = tr_max(b->frame_due, now);
    if (!is_over(group, b) && !tr_was_interrupted())
        return;
    if (b->began_at)
        tr_stage_finish(b->stage);
    tr_visitor_steer(visitor, &(tr_walk_input){.yaw = tr_visitor_steering(visitor)->yaw});
    group->status = group->status ? group->status : b->stage->exit_status & 255;
    b->ended_at = now;
}

/* False once it has left. What it said and did last gets time to be sent. */
static bool attend(bot_group *group, bot *b)
{
    tr_error err;
    double now = tr_real_seconds();
    bool is_welcome = tr_remote_session_advance(b->session, &err);
    if (!is_welcome && !b->ended_at)
        group->status = tr_complain(&err, TR_EXIT_FAULT);
    if (is_welcome && !b->ended_at)
        play(group, b, now);
    if (is_welcome &&
        (!b->ended_at ||
         now < b->ended_at + (tr_remote_session_is_sending(b->session) ? TIME_TO_SAY_GOODBYE : TIME_FOR_LAST_STEPS)))
        return true;
    close_bot(b);
    return false;
}

static void run_all(bot_group *group, bot *bots, size_t count)
{
    for (size_t left = count; left;) {
        double due = tr_real_seconds() + FRAME;
        for (size_t i = 0; i < count; i++)
            left -= bots[i].session && !attend(group, &bots[i]);
        do
            tr_loop_run(group->loop, tr_max(due - tr_real_seconds(), 0));
        while (tr_real_seconds() < due);
    }
}

int tr_visit_as_bots(const tr_launch_options *options)
{
    tr_error err;
    bot_group group = {options, tr_loop_create()};
    size_t count = options->count > 0 ? (size_t)options->count : 1;
    bot *bots = tr_alloc(count, sizeof *bots);
    bool ok = tr_script_paths_find(&group.paths, options->bot, &err);
    for (size_t i = 0; i < count && ok; i++)
        ok = open_bot(&group, &bots[i], i, &err);
    tr_catch_interrupt();
    tr_catch_termination();
    if (ok)
        run_all(&group, bots, count);
    for (size_t i = 0; i < count; i++)
        close_bot(&bots[i]);
    tr_loop_destroy(group.loop);
    tr_script_shut_down();
    tr_script_paths_free(&group.paths);
    free(bots);
    return !ok ? tr_complain(&err, TR_EXIT_FAULT) : group.status ? group.status : tr_interrupted_status();
}
