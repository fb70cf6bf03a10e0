/* Advances the motions in progress in each frame: each object's own first, then those that depend on other objects. */
#include "animation/movers.h"

#include "collision/contact.h"

/* A longer chain of objects that each follow the next lags by a frame. */
enum { LONGEST_CHAIN = 64 };

typedef struct running {
    struct running *next;
    tr_timing timing;
    tr_ticket ticket;
    tr_motion motion;
} running;

typedef struct tr_mover {
    tr_link link;
    tr_node node;
    running *first, **end; /* in the order started */
    double time;           /* that they have been advanced to */
    uint64_t version;
    bool pending; /* its dependent motions have yet to advance in this frame */
} mover;

static mover *mover_of(const tr_movers *movers, tr_node node)
{
    return movers->motion_count ? tr_table_find(&movers->by_node, tr_hash_number(node)) : NULL;
}

static tr_subject subject_of(const tr_movers *movers, tr_node node)
{
    return (tr_subject){movers->world, movers->tracking, node};
}

static bool is_there(const tr_movers *movers, const mover *m)
{
    return m->node == TR_WORLD || tr_node_exists(movers->world, m->node);
}

static void retire(tr_movers *movers, mover *m, running **place, bool early)
{
    running *r = *place;
    if (r->ticket.awaited)
        TR_PUSH(*movers->endings,
                (tr_ending){r->ticket.number, early ? tr_world_time(movers->world) : tr_timing_end(&r->timing), early});
    *place = r->next;
    if (!r->next)
        m->end = place;
    tr_motion_free(&r->motion);
    free(r);
    movers->motion_count--;
    m->version = ++movers->last_version;
}

static void apply_at(const tr_movers *movers, const mover *m, running *r, double time)
{
    tr_subject subject = subject_of(movers, m->node);
    tr_motion_apply(&r->motion, &subject, tr_timing_progress(&r->timing, time));
}

static void round_off(const tr_movers *movers, const mover *m, const running *r)
{
    tr_subject subject = subject_of(movers, m->node);
    tr_motion_round_off(&r->motion, &subject);
}

static void retire_ended(tr_movers *movers, mover *m)
{
    for (running **place = &m->first; *place;) {
        if (!tr_timing_is_over(&(*place)->timing, m->time)) {
            place = &(*place)->next;
            continue;
        }
        round_off(movers, m, *place);
        retire(movers, m, place, false);
    }
}

/* Frees the movers that have nothing left to do. */
static void prune(tr_movers *movers)
{
    size_t kept = 0;
    TR_EACH (each, movers->all) {
        mover *m = *each;
        while (m->first && !is_there(movers, m))
            retire(movers, m, &m->first, true);
        if (m->first) {
            movers->all.items[kept++] = m;
        } else {
            tr_table_remove(&movers->by_node, &m->link);
            free(m);
        }
    }
    movers->all.count = kept;
    movers->prune_at = kept * 2 + 16;
}

void tr_movers_make_way(tr_movers *movers, tr_node node, const tr_motion *motion)
{
    mover *m = tr_motion_is_relative(motion) ? NULL : mover_of(movers, node);
    for (running **place = m ? &m->first : NULL; place && *place;)
        if (tr_motions_clash(&(*place)->motion, motion))
            retire(movers, m, place, true);
        else
            place = &(*place)->next;
}

void tr_movers_perform(tr_movers *movers, tr_node node, tr_motion *motion)
{
    tr_subject subject = subject_of(movers, node);
    tr_movers_make_way(movers, node, motion);
    tr_motion_begin(motion, &subject);
    tr_motion_apply(motion, &subject, (tr_timing_phase){0, 1});
    tr_motion_free(motion);
}

static mover *add_mover(tr_movers *movers, tr_node node)
{
    if (movers->all.count >= movers->prune_at)
        prune(movers);
    mover *m = TR_NEW(mover);
    *m = (mover){.node = node, .end = &m->first};
    tr_table_add(&movers->by_node, &m->link, tr_hash_number(node));
    TR_PUSH(movers->all, m);
    return m;
}

void tr_movers_start(tr_movers *movers, tr_node node, const tr_motion *motion, const tr_timing *timing,
                     tr_ticket ticket)
{
    tr_movers_make_way(movers, node, motion);
    mover *m = tr_table_find(&movers->by_node, tr_hash_number(node));
    m = m ? m : add_mover(movers, node);
    double now = tr_world_time(movers->world);
    m->time = m->first ? tr_min(m->time, timing->start) : timing->start;
    if (timing->start < now)
        TR_PUSH(movers->behind, node);
    running *r = *m->end = TR_NEW(running);
    *r = (running){NULL, *timing, ticket, *motion};
    m->end = &r->next;
    movers->motion_count++;
    m->version = ++movers->last_version;

    tr_subject subject = subject_of(movers, node);
    tr_motion_begin(&r->motion, &subject);
    apply_at(movers, m, r, timing->start);
}

static bool passes(const running *r, tr_motion_filter filter)
{
    return !filter.ticket || r->ticket.number == filter.ticket;
}

typedef struct {
    mover *const *items;
    size_t count;
} mover_list;

static mover_list movers_for(const tr_movers *movers, tr_motion_filter filter, mover **buffer)
{
    *buffer = filter.any_node ? NULL : mover_of(movers, filter.node);
    return filter.any_node ? (mover_list){movers->all.items, movers->all.count} : (mover_list){buffer, *buffer != NULL};
}

bool tr_movers_has(const tr_movers *movers, tr_motion_filter filter)
{
    mover *one;
    mover_list list = movers_for(movers, filter, &one);
    TR_EACH (m, list)
        for (const running *r = (*m)->first; r; r = r->next)
            if (passes(r, filter) && is_there(movers, *m))
                return true;
    return false;
}

void tr_movers_rebase(tr_movers *movers, tr_node node, const tr_rebasing *change)
{
    mover *m = mover_of(movers, node);
    if (!m)
        return;
    tr_subject subject = subject_of(movers, node);
    for (running *r = m->first; r; r = r->next)
        tr_motion_rebase(&r->motion, &subject, change);
    m->version = ++movers->last_version;
}

tr_value tr_movers_destination(const tr_movers *movers, tr_node node, const tr_property *property)
{
    const mover *m = mover_of(movers, node);
    for (const running *r = m ? m->first : NULL; r; r = r->next) {
        if (r->motion.kind != TR_TWEEN || r->motion.tween.property != property)
            continue;
        bool returns = r->timing.pingpong &&
                       fmod(tr_world_time(movers->world) - r->timing.start, 2 * r->timing.seconds) >= r->timing.seconds;
        return returns ? r->motion.tween.from : r->motion.tween.to;
    }
    return tr_node_get(movers->world, node, property);
}

uint64_t tr_movers_version(const tr_movers *movers, tr_node node)
{
    const mover *m = mover_of(movers, node);
    return m && m->first ? m->version : 0;
}

void tr_movers_get_trajectories(const tr_movers *movers, tr_node node, tr_trajectories *trajectories)
{
    const mover *m = mover_of(movers, node);
    for (const running *r = m ? m->first : NULL; r; r = r->next)
        tr_trajectories_add(trajectories, movers->world, node, &r->motion, &r->timing);
}

static void stop_mover(tr_movers *movers, mover *m, tr_motion_filter filter, bool finish)
{
    for (running **place = &m->first; *place;) {
        running *r = *place;
        if (!passes(r, filter)) {
            place = &r->next;
            continue;
        }
        if (finish && is_there(movers, m)) {
            double lap = r->timing.seconds * (1 + r->timing.pingpong);
            if (isinf(r->timing.plays))
                r->timing.plays = tr_max(ceil((m->time - r->timing.start - TR_INSTANT) / lap), 1);
            apply_at(movers, m, r, INFINITY);
            round_off(movers, m, r);
        }
        retire(movers, m, place, true);
    }
}

void tr_movers_stop(tr_movers *movers, tr_motion_filter filter, bool finish)
{
    mover *one;
    mover_list list = movers_for(movers, filter, &one);
    TR_EACH (m, list)
        stop_mover(movers, *m, filter, finish);
}

/* Relative moves go by how the object stands halfway through the frame, so that moving and turning give a true arc. */
static void advance_own(const tr_movers *movers, mover *m, double now)
{
    for (running *r = m->first->next ? m->first : NULL; r; r = r->next)
        if (tr_motion_turns(&r->motion) && !tr_motion_is_dependent(&r->motion) && r->timing.start < now)
            apply_at(movers, m, r, (tr_max(m->time, r->timing.start) + now) / 2);
    for (running *r = m->first; r; r = r->next)
        if (r->motion.kind < TR_TURN)
            apply_at(movers, m, r, now);
    for (running *r = m->first; r; r = r->next)
        if (tr_motion_is_dependent(&r->motion))
            m->pending = true;
        else if (r->motion.kind >= TR_TURN)
            apply_at(movers, m, r, now);
    m->time = now;
}

static void advance_dependent(tr_movers *movers, mover *m, int depth);

static void advance_ancestry(tr_movers *movers, tr_node node, int depth)
{
    for (; depth < LONGEST_CHAIN && tr_node_exists(movers->world, node); depth++) {
        advance_dependent(movers, mover_of(movers, node), depth);
        node = tr_node_parent(movers->world, node);
    }
}

static void advance_dependent(tr_movers *movers, mover *m, int depth)
{
    if (!m || !m->pending)
        return;
    m->pending = false;
    advance_ancestry(movers, tr_node_parent(movers->world, m->node), depth + 1);
    /* It aims from where it ends up. */
    for (int aims = 0; aims < 2; aims++)
        for (running *r = m->first; r; r = r->next)
            if (tr_motion_is_dependent(&r->motion) && (r->motion.kind == TR_AIM) == aims) {
                advance_ancestry(movers, tr_motion_leader(&r->motion), depth + 1);
                apply_at(movers, m, r, m->time);
            }
    retire_ended(movers, m);
}

/* The repeating motion that is about to put the object back at its start; or NULL. */
static const running *starting_over(const mover *m, double now)
{
    for (const running *r = m->first; r; r = r->next) {
        const tr_motion *motion = &r->motion;
        bool places = motion->kind == TR_FOLLOW_PATH || motion->kind == TR_GO ||
                      (motion->kind == TR_TWEEN && tr_property_id_of(motion->tween.property) == TR_PROP_AT);
        if (places && r->timing.plays > 1 &&
            tr_timing_progress(&r->timing, now).laps != tr_timing_progress(&r->timing, m->time).laps)
            return r;
    }
    return NULL;
}

/* Takes each object that is about to start over to `margin` seconds from the end of its lap, and tells whether there
 * was any. */
static bool reach_lap_ends(tr_movers *movers, double margin)
{
    double now = tr_world_time(movers->world);
    bool any = false;
    TR_EACH (each, movers->all) {
        mover *m = *each;
        const running *r = starting_over(m, now);
        if (!r || tr_motion_is_dependent(&r->motion) || !is_there(movers, m))
            continue;
        double end = r->timing.start + (tr_timing_progress(&r->timing, m->time).laps + 1) * r->timing.seconds;
        advance_own(movers, m, tr_clamp(end + margin, m->time, now));
        any = true;
    }
    return any;
}

/* For collisions, repeating objects are swept to the end of the lap, and teleport back to its start. */
static void start_laps_over(tr_movers *movers)
{
    if (!tr_continuous_is_on(movers->world) || !reach_lap_ends(movers, -TR_INSTANT))
        return;
    tr_continuous_end(movers->world);
    reach_lap_ends(movers, TR_INSTANT);
    tr_continuous_begin(movers->world);
}

static void advance_first(tr_movers *movers, mover *m)
{
    if (tr_continuous_is_on(movers->world) && starting_over(m, tr_world_time(movers->world)))
        tr_continuous_teleport(movers->world, m->node);
    advance_own(movers, m, tr_world_time(movers->world));
    if (m->pending)
        TR_PUSH(movers->dependent, m);
    else
        retire_ended(movers, m);
}

static void advance_rest(tr_movers *movers)
{
    TR_EACH (each, movers->dependent)
        advance_dependent(movers, *each, 0);
    movers->dependent.count = movers->behind.count = 0;
}

void tr_movers_advance(tr_movers *movers)
{
    start_laps_over(movers);
    bool some_are_done = false;
    TR_EACH (each, movers->all)
        if ((*each)->first && is_there(movers, *each))
            advance_first(movers, *each);
        else
            some_are_done = true;
    advance_rest(movers);
    if (some_are_done)
        prune(movers);
}

void tr_movers_catch_up(tr_movers *movers)
{
    tr_continuous_begin(movers->world);
    TR_EACH (node, movers->behind) {
        mover *m = mover_of(movers, *node);
        if (m && m->first && m->time < tr_world_time(movers->world) && is_there(movers, m))
            advance_first(movers, m);
    }
    advance_rest(movers);
    tr_continuous_end(movers->world);
}

void tr_movers_free(tr_movers *movers)
{
    tr_movers_stop(movers, (tr_motion_filter){.any_node = true}, false);
    prune(movers);
    free(movers->all.items);
    free(movers->dependent.items);
    free(movers->behind.items);
    tr_table_free(&movers->by_node);
}
