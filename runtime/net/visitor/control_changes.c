/* Sends a visitor's changes of controls at a bounded rate, and keeps each value until the host has settled it. */
#include "net/visitor/control_changes.h"

#include "net/visitor/control_messages.h"
#include "scene/components/control.h"

/* Well within what a host takes. */
static const double CHANGES_A_SECOND = 100, CHANGES_AT_ONCE = 1000;
enum { MOST_UNSENT_PRESSES = 4096 };

typedef struct tr_pending_change {
    tr_kind kind;
    char *key, *value;
    uint64_t object; /* the host's id, or 0 after a broken connection */
    uint64_t serial; /* 0 until it is sent */
    bool is_settled;
    double outcome_stamp; /* once it is settled: of the packet that holds the outcome */
} pending_change;

bool tr_visitor_may_work(const tr_visitor *v, tr_node control)
{
    const tr_person *self = tr_visitor_person(v, v->visit.user);
    return tr_control_allows(tr_visitor_world(v), control, v->visit.user, self ? self->roles : NULL);
}

static bool is_press(const pending_change *change)
{
    return change->kind == TR_BUTTON_CONTROL;
}

static void forget(pending_change *change)
{
    free(change->key);
    free(change->value);
    *change = (pending_change){0};
}

static void close_gaps(tr_visitor *v)
{
    size_t kept = 0;
    TR_EACH (change, v->changes.all)
        if (change->kind)
            v->changes.all.items[kept++] = *change;
    v->changes.all.count = kept;
}

static void send_due(tr_visitor *v)
{
    TR_EACH (change, v->changes.all) {
        if (change->serial || !change->kind)
            continue;
        if (v->visit.presence != TR_PRESENT ||
            (v->replica && !tr_token_bucket_take(&v->changes.rate, CHANGES_A_SECOND, CHANGES_AT_ONCE, v->changes.now)))
            break;
        change->serial = ++v->changes.last_serial;
        tr_control_message message = {change->object, change->kind, is_press(change) ? NULL : change->key,
                                      change->value, change->serial};
        tr_visitor_send(v, &(tr_message){TR_MESSAGE_CONTROL, .control = message});
        if (is_press(change))
            forget(change);
    }
    close_gaps(v);
}

void tr_visitor_set_control(tr_visitor *v, tr_node control, const char *text)
{
    const tr_world *world = tr_visitor_world(v);
    tr_kind kind = tr_node_kind(world, control);
    TR_REQUIRE(kind & TR_ANY_CONTROL);
    if (kind == TR_BUTTON_CONTROL && (v->visit.presence != TR_PRESENT || v->changes.all.count >= MOST_UNSENT_PRESSES))
        return;
    const char *key = tr_control_key(world, control);
    pending_change change = {kind, tr_copy_text(key), tr_copy_text(kind == TR_BUTTON_CONTROL ? "" : text),
                             v->replica ? tr_replica_id(v->replica, control) : control};
    /* A press that waits to be sent keeps the values that came before it. */
    for (size_t i = v->changes.all.count; i-- > 0 && !is_press(&v->changes.all.items[i]);)
        if (v->changes.all.items[i].kind == kind && strcmp(v->changes.all.items[i].key, key) == 0)
            forget(&v->changes.all.items[i]);
    TR_PUSH(v->changes.all, change);
    send_due(v);
}

const char *tr_visitor_pending_value(const tr_visitor *v, tr_node control)
{
    const tr_world *world = tr_visitor_world(v);
    tr_kind kind = tr_node_kind(world, control);
    for (size_t i = v->changes.all.count; (kind & TR_TIED_CONTROL) && i-- > 0;)
        if (v->changes.all.items[i].kind == kind &&
            strcmp(v->changes.all.items[i].key, tr_control_key(world, control)) == 0)
            return v->changes.all.items[i].value;
    return NULL;
}

bool tr_visitor_is_settling(const tr_visitor *v)
{
    return v->changes.all.count > 0 && v->visit.presence != TR_TURNED_AWAY;
}

static void forget_shown(tr_visitor *v)
{
    TR_EACH (change, v->changes.all)
        if (change->is_settled && (!v->replica || tr_replica_has_applied(v->replica, change->outcome_stamp)))
            forget(change);
    close_gaps(v);
}

void tr_control_changes_advance(tr_visitor *v, double now)
{
    v->changes.now = now;
    forget_shown(v);
    send_due(v);
}

void tr_control_changes_settle(tr_visitor *v, uint64_t serial)
{
    TR_EACH (change, v->changes.all)
        if (change->serial && change->serial <= serial && !change->is_settled) {
            change->is_settled = true;
            change->outcome_stamp = v->replica ? tr_replica_latest_stamp(v->replica) : 0;
        }
    forget_shown(v);
}

void tr_control_changes_rewind(tr_visitor *v)
{
    TR_EACH (change, v->changes.all) {
        if (change->is_settled || is_press(change))
            forget(change);
        change->object = change->serial = 0;
    }
    close_gaps(v);
}

size_t tr_control_changes_unsent(const tr_visitor *v)
{
    size_t count = 0;
    TR_EACH (change, v->changes.all)
        count += !change->serial;
    return count;
}

void tr_control_changes_free(tr_visitor *v)
{
    TR_EACH (change, v->changes.all)
        forget(change);
    free(v->changes.all.items);
}
