#include "motion/score.h"

#include "scene/contact.h"

#include <string.h>

/* A loop so short that a frame would hold more laps and cues than this slows down instead. */
enum { MOST_STOPS_IN_A_FRAME = 10000 };

typedef struct tr_score_track {
    tr_link link;
    tr_node node;
    const tr_property *property; /* NULL for the cuts */
    tr_curve curve;
} track;

static uint64_t hash_of(const char *name)
{
    return tr_hash_bytes(name, strlen(name));
}

tr_score *tr_score_find(const tr_scores *scores, const char *name)
{
    tr_score *score = tr_table_find(&scores->by_name, hash_of(name));
    while (score && strcmp(score->name, name) != 0)
        score = tr_table_find_next(&score->link);
    return score;
}

tr_score *tr_score_create(tr_scores *scores, const char *name)
{
    tr_score *score = TR_NEW(tr_score);
    *score = (tr_score){.name = tr_copy_text(name), .play = {0, INFINITY, 1}, .has_just_landed = true};
    tr_table_add(&scores->by_name, &score->link, hash_of(name));
    TR_PUSH(scores->all, score);
    return score;
}

static void free_score(const tr_scores *scores, tr_score *score)
{
    TR_EACH (each, score->tracks) {
        tr_curve_free(&(*each)->curve);
        free(*each);
    }
    TR_EACH (marker, score->markers)
        free(marker->name);
    TR_EACH (cue, score->cues)
        scores->free_cue(cue->script);
    tr_table_free(&score->tracks_by_target);
    free(score->tracks.items);
    free(score->markers.items);
    free(score->cues.items);
    free(score->name);
    free(score);
}

/* One of its own cues may be running, so it is freed only before the next frame's advance. */
void tr_score_delete(tr_scores *scores, tr_score *score)
{
    tr_score_pause(scores, score);
    tr_table_remove(&scores->by_name, &score->link);
    score->deleted = true;
}

void tr_score_add_keyframe(tr_score *score, tr_node node, const tr_property *property, tr_keyframe key)
{
    static const tr_type camera = {TR_NODE};
    uint64_t hash = tr_hash_number(node << 8 | (property ? tr_property_id_of(property) : 0));
    track *t = tr_table_find(&score->tracks_by_target, hash);
    if (!t) {
        t = TR_NEW(track);
        *t = (track){.node = node, .property = property, .curve.type = property ? &property->type : &camera};
        tr_table_add(&score->tracks_by_target, &t->link, hash);
        TR_PUSH(score->tracks, t);
    }
    tr_curve_add(&t->curve, key);
    score->length = tr_max(score->length, key.time);
}

void tr_score_add_cut(tr_score *score, double time, tr_node camera)
{
    tr_score_add_keyframe(score, TR_WORLD, NULL, (tr_keyframe){time, {.node = camera}});
}

void tr_score_add_cue(tr_score *score, double time, void *script)
{
    TR_PUSH(score->cues, (tr_cue){0});
    size_t place = score->cues.count - 1;
    for (; place && score->cues.items[place - 1].time > time; place--)
        score->cues.items[place] = score->cues.items[place - 1];
    score->cues.items[place] = (tr_cue){time, script, -INFINITY};
    score->cues_behind += place < score->cues_behind || time < score->position - TR_INSTANT;
    score->length = tr_max(score->length, time);
}

const tr_marker *tr_score_marker(const tr_score *score, const char *name)
{
    TR_EACH (marker, score->markers)
        if (strcmp(marker->name, name) == 0)
            return marker;
    return NULL;
}

void tr_score_set_marker(tr_score *score, const char *name, double time)
{
    const tr_marker *known = tr_score_marker(score, name);
    if (known)
        score->markers.items[known - score->markers.items].time = time;
    else
        TR_PUSH(score->markers, (tr_marker){tr_copy_text(name), time});
    score->length = tr_max(score->length, time);
}

/* Setting a text or a parent that has not changed would make needless work for all who watch the world. */
static bool already_has(const tr_world *world, const track *t, const tr_value *value)
{
    tr_value_kind kind = t->property->type.kind;
    if (kind != TR_TEXT && kind != TR_WORDS && kind != TR_NODE)
        return false;
    tr_value present = tr_node_get(world, t->node, t->property);
    if (kind == TR_NODE)
        return present.node == value->node || (value->node && !tr_node_exists(world, value->node));
    return present.text.size == value->text.size &&
           memcmp(present.text.bytes, value->text.bytes, value->text.size) == 0;
}

/* Before the first cut the camera is the script's to choose, so that one is handed back on going there. */
static void cut(tr_world *world, tr_score *score, const track *cuts, tr_node camera)
{
    tr_world_settings settings = *tr_world_get_settings(world);
    if (score->position < cuts->curve.keys.items[0].time - TR_INSTANT) {
        camera = score->uncut_camera;
        score->uncut_camera = TR_WORLD;
    } else if (!score->uncut_camera) {
        score->uncut_camera = settings.camera;
    }
    if (settings.camera == camera || !tr_node_exists(world, camera))
        return;
    settings.camera = camera;
    tr_world_set_settings(world, &settings);
}

static void pose(const tr_scores *scores, tr_score *score)
{
    tr_world *world = scores->world;
    double room[TR_MOST_COMPONENTS];
    tr_error passing; /* such as a name that is taken just then */
    TR_EACH (each, score->tracks) {
        const track *t = *each;
        tr_value value = tr_curve_value(&t->curve, score->position, room);
        if (!t->property) {
            cut(world, score, t, value.node);
        } else if (tr_node_exists(world, t->node) && !already_has(world, t, &value)) {
            tr_movers_make_way(scores->movers, t->node, &(tr_motion){TR_TWEEN, .tween.property = t->property});
            tr_node_set(world, t->node, tr_property_id_of(t->property), value, &passing);
        }
    }
}

/* Counts the cues on the playhead as still to come, or as passed, for the way that it is going. */
static void settle_cues(tr_score *score, bool to_come)
{
    double edge = score->position + ((score->play.speed < 0) == to_come ? TR_INSTANT : -TR_INSTANT);
    for (score->cues_behind = 0;
         score->cues_behind < score->cues.count && score->cues.items[score->cues_behind].time < edge;)
        score->cues_behind++;
}

static void jump(tr_score *score, double position)
{
    score->position = position;
    score->has_just_landed = true;
    settle_cues(score, true);
}

void tr_score_seek(tr_scores *scores, tr_score *score, double position, double clock)
{
    jump(score, tr_min(position, score->length));
    score->clock = clock;
    pose(scores, score);
}

static void stop(tr_scores *scores, tr_score *score, bool early)
{
    if (score->ticket)
        TR_PUSH(*scores->endings,
                (tr_ending){score->ticket, early ? tr_world_time(scores->world) : score->clock, early});
    score->ticket = 0;
    score->playing = false;
}

void tr_score_pause(tr_scores *scores, tr_score *score)
{
    stop(scores, score, true);
}

static double edge_of(const tr_score *score, bool last)
{
    return tr_min(last == (score->play.speed > 0) ? score->play.to : score->play.from, score->length);
}

/* How far ahead of the playhead, in the world's seconds. */
static double seconds_to(const tr_score *score, double position)
{
    return (position - score->position) / score->play.speed;
}

static tr_cue *next_cue(const tr_score *score)
{
    size_t index = score->play.speed > 0 ? score->cues_behind : score->cues_behind - 1;
    tr_cue *cue = index < score->cues.count ? &score->cues.items[index] : NULL;
    return cue && seconds_to(score, cue->time) <= seconds_to(score, edge_of(score, true)) + TR_INSTANT ? cue : NULL;
}

void tr_score_start(tr_scores *scores, tr_score *score, tr_score_play play, double clock, uint64_t ticket)
{
    stop(scores, score, true);
    bool turns_round = (play.speed < 0) != (score->play.speed < 0);
    score->play = play;
    if (turns_round)
        settle_cues(score, score->has_just_landed);
    score->playing = true;
    score->ticket = ticket;
    score->clock = clock;
    for (size_t i = 0; i < score->cues.count && !score->advancing; i++)
        score->cues.items[i].fired_at = -INFINITY;
    if (seconds_to(score, edge_of(score, true)) <= TR_INSTANT || seconds_to(score, edge_of(score, false)) > TR_INSTANT)
        jump(score, edge_of(score, false));
}

/* What a cue's script moves, it moves at once. */
static void fire_cue(tr_scores *scores, const tr_cue *cue, double clock)
{
    bool was_travelling = tr_travel_is_on(scores->world);
    tr_travel_end(scores->world);
    scores->run_cue(scores->context, cue->script, clock);
    if (was_travelling)
        tr_travel_begin(scores->world);
}

/* Objects travel to the very end, and hit nothing on their way back to the start. */
static void loop_round(tr_scores *scores, tr_score *score)
{
    bool is_travelling = tr_travel_is_on(scores->world);
    if (is_travelling)
        pose(scores, score);
    jump(score, edge_of(score, false));
    if (!is_travelling)
        return;
    tr_travel_end(scores->world);
    pose(scores, score);
    tr_travel_begin(scores->world);
}

/* Goes on to the next cue or end, and deals with it. False once it has caught up with `now`. */
static bool reach_next_stop(tr_scores *scores, tr_score *score, double now)
{
    tr_cue *cue = next_cue(score);
    double position = cue ? cue->time : edge_of(score, true), seconds = tr_max(seconds_to(score, position), 0);
    if (score->clock + seconds > now + TR_INSTANT) {
        score->position += (now - score->clock) * score->play.speed;
        score->has_just_landed &= now == score->clock;
        return false;
    }
    score->position = position;
    score->has_just_landed = false;
    score->clock = score->clock + seconds > now - TR_INSTANT ? now : score->clock + seconds;
    if (cue && cue->fired_at == score->clock) {
        cue->fired_at = -INFINITY;
        return false; /* it has sent the playhead back to itself, which holds until the next frame */
    }
    if (cue) {
        cue->fired_at = score->clock;
        score->cues_behind += score->play.speed > 0 ? 1 : (size_t)-1;
        pose(scores, score);
        fire_cue(scores, cue, score->clock);
    } else if (score->play.loop && edge_of(score, true) != edge_of(score, false)) {
        loop_round(scores, score);
    } else {
        pose(scores, score);
        stop(scores, score, false);
    }
    return true;
}

/* To the world's time, running the cues on the way. */
static void advance_score(tr_scores *scores, tr_score *score)
{
    if (score->advancing)
        return;
    double now = tr_world_time(scores->world);
    score->advancing = true;
    for (int i = 0; i < MOST_STOPS_IN_A_FRAME && score->playing && reach_next_stop(scores, score, now);)
        i++;
    score->advancing = false;
    score->clock = now;
    if (score->playing)
        pose(scores, score);
}

void tr_score_catch_up(tr_scores *scores, tr_score *score)
{
    if (score->advancing)
        return;
    pose(scores, score);
    tr_travel_begin(scores->world);
    advance_score(scores, score);
    tr_travel_end(scores->world);
}

void tr_scores_advance(tr_scores *scores)
{
    size_t kept = 0;
    TR_EACH (score, scores->all)
        if ((*score)->deleted)
            free_score(scores, *score);
        else
            scores->all.items[kept++] = *score;
    scores->all.count = kept;
    /* By index: a cue may make more. */
    for (size_t i = 0; i < kept; i++)
        advance_score(scores, scores->all.items[i]);
}

bool tr_scores_are_playing(const tr_scores *scores)
{
    TR_EACH (score, scores->all)
        if ((*score)->playing)
            return true;
    return false;
}

void tr_scores_clear(tr_scores *scores)
{
    TR_EACH (score, scores->all)
        free_score(scores, *score);
    free(scores->all.items);
    tr_table_free(&scores->by_name);
    *scores = (tr_scores){.world = scores->world, .endings = scores->endings};
}
