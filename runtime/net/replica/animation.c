/* Follows the host's trajectories and clips, and smooths values that are sent in every tick. */
#include "net/replica/animation.h"

#include "animation/owned_value.h"
#include "net/replica/interpolation.h"
#include "net/replica/objects.h"
#include "scene/journal.h"

#include <string.h>

static void add_trajectory(tr_replica *replica, tr_replica_object *object, tr_followed_trajectory followed)
{
    if (!object->trajectories.items)
        object->trajectories.items =
            tr_alloc(object->trajectories.capacity = 1, sizeof followed); /* most never have a second */
    TR_PUSH(object->trajectories, followed);
    if (!object->is_on_trajectory)
        TR_PUSH(replica->on_trajectory, object->id);
    object->is_on_trajectory = true;
}

static void drop_trajectories_ended_by(tr_replica_object *object, double time)
{
    size_t kept = 0;
    TR_EACH (followed, object->trajectories)
        if (followed->until > time)
            object->trajectories.items[kept++] = *followed;
        else if (followed->trajectory.spline)
            tr_spline_release(followed->trajectory.spline);
    object->trajectories.count = kept;
}

/* Older trajectories are applied after newer ones, since each holds until its successor starts. A smoothing tween is
 * applied before it is dropped, so that it reaches its end value. */
static void follow_trajectories(tr_world *world, tr_replica_object *object)
{
    double time = tr_world_time(world);
    TR_EACH (followed, object->trajectories)
        if (followed->is_smoothing)
            tr_trajectory_follow(&followed->trajectory, world, object->node);
    drop_trajectories_ended_by(object, time);
    for (size_t i = object->trajectories.count; i-- > 0;)
        if (!object->trajectories.items[i].is_smoothing)
            tr_trajectory_follow(&object->trajectories.items[i].trajectory, world, object->node);
}

static bool can_follow(const tr_replica *replica, const tr_replica_object *object, const tr_trajectory *trajectory)
{
    unsigned kinds = tr_property_by_id(trajectory->property)->kinds;
    return (kinds & object->kind) && (kinds & tr_node_kind(replica->world, object->node));
}

static bool drive_the_same(const tr_trajectory *a, const tr_trajectory *b)
{
    bool either_is_quaternion = a->property == TR_PROP_ORIENTATION || b->property == TR_PROP_ORIENTATION;
    return a->property == b->property ||
           (either_is_quaternion && tr_pose_channel_of(a->property) == tr_pose_channel_of(b->property));
}

/* An old trajectory goes on until the new one for its property starts. One of -blend does not, since the ends of the
 * new morph come with its successor. */
void tr_animation_read_trajectories(tr_replica *replica, tr_replica_object *object, tr_reader in)
{
    size_t old = object->trajectories.count;
    for (size_t i = 0; i < old; i++)
        if (!object->trajectories.items[i].is_smoothing)
            object->trajectories.items[i].until = -INFINITY;
    for (int read = 0; read < TR_MOST_TRAJECTORIES && tr_reader_left(&in); read++) {
        tr_trajectory trajectory;
        if (!tr_get_trajectory(&in, &trajectory))
            continue;
        bool has_room = object->trajectories.count < (size_t)4 * TR_MOST_TRAJECTORIES;
        add_trajectory(replica, object,
                       (tr_followed_trajectory){
                           trajectory, has_room && can_follow(replica, object, &trajectory) ? INFINITY : -INFINITY});
        tr_interpolation_cancel(replica, object->id, tr_pose_channel_of(trajectory.property));
        for (size_t i = 0; i < old; i++)
            if (drive_the_same(&object->trajectories.items[i].trajectory, &trajectory) &&
                !object->trajectories.items[i].is_smoothing && trajectory.property != TR_PROP_BLEND)
                object->trajectories.items[i].until = tr_min(trajectory.timing.start, replica->stamp.world);
    }
    follow_trajectories(replica->world, object);
}

static bool is_worth_smoothing(const tr_replica *replica, const tr_replica_object *object, const tr_property *property)
{
    tr_property_id id = tr_property_id_of(property);
    return tr_mask_has(object->last_properties, id) && !tr_pose_channel_of(id) &&
           tr_trajectory_suits(TR_TRAJECTORY_TWEEN, property) &&
           replica->stamp.real - object->last_received.real < 1.5 * TR_TICK_SECONDS &&
           replica->stamp.world > replica->timeline.shown.world + TR_INSTANT;
}

void tr_animation_set(tr_replica *replica, tr_replica_object *object, const tr_property *property,
                      const tr_value *value)
{
    tr_property_id id = tr_property_id_of(property);
    TR_EACH (followed, object->trajectories)
        if (followed->is_smoothing && followed->trajectory.property == id)
            followed->until = -INFINITY;
    drop_trajectories_ended_by(object, -INFINITY);
    if (value->unset || !is_worth_smoothing(replica, object, property)) {
        property->access->set(replica->world, object->node, property, value);
        return;
    }
    double start = replica->timeline.shown.world, end = replica->stamp.world;
    tr_trajectory tween = {TR_TRAJECTORY_TWEEN, id, {start, end - start, 1, TR_LINEAR}};
    tr_value present = tr_node_get(replica->world, object->node, property);
    /* The short way round the clock, or a whole day would flash by at midnight. */
    if (id == TR_PROP_START_HOUR)
        present.number = value->number - remainder(value->number - present.number, 24);
    size_t size = tr_value_components(&property->type, value).count * sizeof(double);
    memcpy(tween.a, &present, size);
    memcpy(tween.b, value, size);
    add_trajectory(replica, object, (tr_followed_trajectory){tween, end, true});
}

void tr_animation_advance(tr_replica *replica)
{
    tr_clips_advance(&replica->clips, replica->world, tr_world_time(replica->world));
    /* An id is listed twice if its object has left and come back. */
    size_t kept = 0;
    TR_EACH (id, replica->on_trajectory) {
        tr_replica_object *object = tr_replica_object_find(replica, *id);
        if (!object || !object->is_on_trajectory)
            continue;
        object->is_on_trajectory = false;
        follow_trajectories(replica->world, object);
        if (object->trajectories.count)
            replica->on_trajectory.items[kept++] = *id;
    }
    replica->on_trajectory.count = kept;
    TR_EACH (id, replica->on_trajectory)
        tr_replica_object_find(replica, *id)->is_on_trajectory = true;
}

void tr_animation_play_clips(tr_replica *replica, tr_replica_object *object)
{
    const tr_model *model = tr_node_model(replica->world, object->node);
    if (!model)
        return;
    if (!object->layers.count)
        tr_stop_clips(&replica->clips, object->node);
    TR_EACH (layer, object->layers)
        if (layer->serial > object->last_layer_played && layer->playback.clip < model->clips.count) {
            object->last_layer_played = layer->serial;
            tr_play_clip(&replica->clips, replica->world, object->node, &layer->playback, layer->start);
        }
}

void tr_animation_read_clips(tr_replica *replica, tr_replica_object *object, tr_reader layers)
{
    object->layers.count = 0;
    for (tr_clip_layer layer; object->layers.count < TR_MOST_CLIP_LAYERS && tr_get_clip_layer(&layers, &layer);)
        TR_PUSH(object->layers, layer);
    tr_animation_play_clips(replica, object);
}

void tr_animation_release(tr_replica *replica, tr_replica_object *object)
{
    drop_trajectories_ended_by(object, INFINITY);
    free(object->trajectories.items);
    free(object->layers.items);
}
