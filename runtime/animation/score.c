/* Moves each score's playhead, poses its objects, and runs its cues in order. */
#include "animation/score.h"

#include "collision/contact.h"

#include <string.h>

/* A loop so short that a frame would hold more laps and cues than this slows down instead. */
enum { MOST_STOPS_IN_A_FRAME = 10000 };

typedef struct tr_score_track {
    tr_link link;
    tr_node node;
    const tr_property *property; /* NULL for the cuts */
    tr_curve curve;
    tr_rebasing *rebasing; /* or NULL */
    double last_angle;     /* that a rebased yaw, pitch or roll was given */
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
    *score = (tr_score){.name = tr_copy_text(name), .play = {0, INFINITY, 1}, .has_just_jumped = true};
    tr_table_add(&scores->by_name, &score->link, hash_of(name));
    TR_PUSH(scores->all, score);
    return score;
}

static void free_score(const tr_scores *scores, tr_score *score)
{
    TR_EACH (each, score->tracks) {
        tr_curve_free(&(*each)->curve);
        free((*each)->rebasing);
        free(*each);
    }
    TR_EACH (marker, score->markers) {
        free((*marker)->name);
        free(*marker);
    }
    TR_EACH (cue, score->new_cues)
        scores->free_cue(cue->script);
    TR_EACH (cue, score->cues)
        scores->free_cue(cue->script);
    tr_table_free(&score->tracks_by_target);
    free(score->tracks.items);
    free(score->markers.items);
    free(score->cues.items);
    free(score->new_cues.items);
    tr_table_free(&score->markers_by_name);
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

static uint64_t track_hash(tr_node node, tr_property_id id)
{
    return tr_hash_number(node << 8 | id);
}

/* A new keyframe is in the present parent's frame, so the older ones must join it there. */
static void rewrite_rebased_keys(track *t)
{
    TR_EACH (key, t->curve.keys)
        key->value = tr_rebased_value(t->rebasing, tr_property_id_of(t->property), key->value);
    free(t->rebasing);
    t->rebasing = NULL;
}

void tr_score_add_keyframe(tr_score *score, tr_node node, const tr_property *property, tr_keyframe key)
{
    static const tr_type camera = {TR_NODE};
    uint64_t hash = track_hash(node, property ? tr_property_id_of(property) : TR_NO_PROPERTY);
    track *t = tr_table_find(&score->tracks_by_target, hash);
    if (!t) {
        t = TR_NEW(track);
        *t = (track){.node = node, .property = property, .curve.type = property ? &property->type : &camera};
        tr_table_add(&score->tracks_by_target, &t->link, hash);
        TR_PUSH(score->tracks, t);
    }
    if (t->rebasing)
        rewrite_rebased_keys(t);
    tr_curve_add(&t->curve, key);
    score->length = tr_max(score->length, key.time);
}

void tr_score_add_cut(tr_score *score, double time, tr_node camera)
{
    tr_score_add_keyframe(score, TR_WORLD, NULL, (tr_keyframe){time, {.node = camera}});
}

void tr_score_add_cue(tr_score *score, double time, void *script)
{
    size_t number = score->cues.count + score->new_cues.count;
    TR_PUSH(score->new_cues, (tr_cue){time, script, number, -INFINITY});
    score->length = tr_max(score->length, time);
}

static int compare_cues(const void *a, const void *b)
{
    const tr_cue *x = a, *y = b;
    return x->time != y->time ? (x->time > y->time) - (x->time < y->time)
                              : (x->number > y->number) - (x->number < y->number);
}

/* Before the playhead moves. Sorting each cue in as it came would cost the square of their number. */
static void merge_new_cues(tr_score *score)
{
    size_t old = score->cues.count, fresh = score->new_cues.count;
    if (!fresh)
        return;
    qsort(score->new_cues.items, fresh, sizeof(tr_cue), compare_cues);
    double passed = score->cues_behind ? score->cues.items[score->cues_behind - 1].time : 0;
    TR_EACH (cue, score->new_cues) {
        score->cues_behind += cue->time < passed || cue->time < score->position - TR_INSTANT;
        TR_PUSH(score->cues, *cue);
    }
    tr_cue *cues = score->cues.items;
    for (size_t place = old + fresh; fresh;)
        cues[--place] = old && cues[old - 1].time > score->new_cues.items[fresh - 1].time
                            ? cues[--old]
                            : score->new_cues.items[--fresh];
    score->new_cues.count = 0;
}

static tr_marker *find_marker(const tr_score *score, const char *name)
{
    tr_marker *marker = tr_table_find(&score->markers_by_name, hash_of(name));
    while (marker && strcmp(marker->name, name) != 0)
        marker = tr_table_find_next(&marker->link);
    return marker;
}

const tr_marker *tr_score_marker(const tr_score *score, const char *name)
{
    return find_marker(score, name);
}

void tr_score_set_marker(tr_score *score, const char *name, double time)
{
    tr_marker *marker = find_marker(score, name);
    if (!marker) {
        marker = TR_NEW(tr_marker);
        marker->name = tr_copy_text(name);
        tr_table_add(&score->markers_by_name, &marker->link, hash_of(name));
        TR_PUSH(score->markers, marker);
    }
    marker->time = time;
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

static void set_value(tr_world *world, track *t, tr_value value)
{
    tr_property_id id = tr_property_id_of(t->property);
    tr_error ignored; /* such as a name that is taken just then */
    if (t->rebasing && tr_is_angle(id)) {
        tr_set_rebased_angle(t->rebasing, world, t->node, id, t->last_angle, value.number);
        t->last_angle = value.number;
    } else {
        tr_node_set(world, t->node, id, t->rebasing ? tr_rebased_value(t->rebasing, id, value) : value, &ignored);
    }
}

static void pose(const tr_scores *scores, tr_score *score)
{
    tr_world *world = scores->world;
    double buffer[TR_MOST_COMPONENTS];
    TR_EACH (each, score->tracks) {
        track *t = *each;
        tr_value value = tr_curve_value(&t->curve, score->position, buffer);
        if (!t->property) {
            cut(world, score, t, value.node);
        } else if (tr_node_exists(world, t->node) && !already_has(world, t, &value)) {
            tr_movers_make_way(scores->movers, t->node, &(tr_motion){TR_TWEEN, .tween.property = t->property});
            set_value(world, t, value);
        }
    }
}

/* Counts the cues on the playhead as still to come, or as passed, for the way that it is going. */
static void settle_cues(tr_score *score, bool to_come)
{
    double edge = score->position + ((score->play.speed < 0) == to_come ? TR_INSTANT : -TR_INSTANT);
    merge_new_cues(score);
    size_t low = 0;
    for (size_t high = score->cues.count; low < high;) {
        size_t middle = (low + high) / 2;
        if (score->cues.items[middle].time < edge)
            low = middle + 1;
        else
            high = middle;
    }
    score->cues_behind = low;
}

static void jump(tr_score *score, double position)
{
    score->position = position;
    score->has_just_jumped = true;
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
        settle_cues(score, score->has_just_jumped);
    score->playing = true;
    score->ticket = ticket;
    score->clock = clock;
    score->plays += !score->advancing;
    if (seconds_to(score, edge_of(score, true)) <= TR_INSTANT || seconds_to(score, edge_of(score, false)) > TR_INSTANT)
        jump(score, edge_of(score, false));
}

/* A cue's script runs outside the pass of continuous collision detection, so what it moves teleports. */
static void fire_cue(tr_scores *scores, const tr_cue *cue, double clock)
{
    bool was_continuous = tr_continuous_is_on(scores->world);
    tr_continuous_end(scores->world);
    scores->run_cue(scores->context, cue->script, clock);
    if (was_continuous)
        tr_continuous_begin(scores->world);
}

/* For collisions, objects are swept to the very end, and teleport back to the start. */
static void wrap_loop(tr_scores *scores, tr_score *score)
{
    bool is_continuous = tr_continuous_is_on(scores->world);
    if (is_continuous)
        pose(scores, score);
    jump(score, edge_of(score, false));
    if (!is_continuous)
        return;
    tr_continuous_end(scores->world);
    pose(scores, score);
    tr_continuous_begin(scores->world);
}

/* Goes on to the next cue or end, and deals with it. False once it has caught up with `now`. */
static bool reach_next_stop(tr_scores *scores, tr_score *score, double now)
{
    merge_new_cues(score);
    tr_cue *cue = next_cue(score);
    double position = cue ? cue->time : edge_of(score, true), seconds = tr_max(seconds_to(score, position), 0);
    if (score->clock + seconds > now + TR_INSTANT) {
        score->position += (now - score->clock) * score->play.speed;
        score->has_just_jumped &= now == score->clock;
        return false;
    }
    score->position = position;
    score->has_just_jumped = false;
    score->clock = score->clock + seconds > now - TR_INSTANT ? now : score->clock + seconds;
    if (cue && cue->fired_in == score->plays && cue->fired_at == score->clock) {
        cue->fired_at = -INFINITY;
        return false; /* it has sent the playhead back to itself, which holds until the next frame */
    }
    if (cue) {
        cue->fired_at = score->clock;
        cue->fired_in = score->plays;
        score->cues_behind += score->play.speed > 0 ? 1 : (size_t)-1;
        pose(scores, score);
        fire_cue(scores, cue, score->clock);
    } else if (score->play.loop && edge_of(score, true) != edge_of(score, false)) {
        wrap_loop(scores, score);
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
    tr_continuous_begin(scores->world);
    advance_score(scores, score);
    tr_continuous_end(scores->world);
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

static track *track_of(const tr_score *score, tr_node node, tr_property_id id)
{
    return tr_table_find(&score->tracks_by_target, track_hash(node, id));
}

void tr_scores_rebase(tr_scores *scores, tr_node node, const tr_rebasing *change)
{
    static const tr_property_id POSE[] = {TR_PROP_AT,  TR_PROP_ORIENTATION, TR_PROP_SCALE,
                                          TR_PROP_YAW, TR_PROP_PITCH,       TR_PROP_ROLL};
    double buffer[TR_MOST_COMPONENTS];
    TR_EACH (each, scores->all) {
        tr_score *score = *each;
        bool is_under_way = score->playing || (score->position > 0 && score->position < score->length);
        for (size_t i = 0; i < TR_COUNT(POSE) && !track_of(score, node, TR_PROP_PARENT); i++) {
            track *t = track_of(score, node, POSE[i]);
            if (!t || !(is_under_way || t->rebasing))
                continue;
            if (!t->rebasing)
                t->last_angle = tr_curve_value(&t->curve, score->position, buffer).number;
            tr_rebasing_add(&t->rebasing, change);
        }
    }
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
