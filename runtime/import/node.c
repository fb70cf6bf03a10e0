/* Adds nodes to a model, splitting a sheared frame between two of them. */
#include "import/node.h"

static tr_vec3 sane_vector(tr_vec3 v)
{
    return tr_is_sane(v.x) && tr_is_sane(v.y) && tr_is_sane(v.z) ? v : TR_ZERO;
}

bool tr_has_local_origin(const tr_import_job *job, uint32_t geometry)
{
    return geometry < job->origins.count && !tr_same(job->origins.items[geometry], TR_ZERO);
}

uint32_t tr_add_mesh_node(tr_import_job *job, uint32_t parent, uint32_t geometry)
{
    tr_pose pose = TR_REST_POSE;
    if (tr_has_local_origin(job, geometry))
        pose.position = job->origins.items[geometry];
    TR_PUSH(job->model->nodes, (tr_model_node){tr_copy_text(""), parent, geometry, pose});
    return (uint32_t)job->model->nodes.count - 1;
}

uint32_t tr_add_node(tr_import_job *job, const char *name, uint32_t parent, uint32_t geometry, tr_pose pose)
{
    bool turns = tr_is_sane(tr_quat_dot(pose.orientation, pose.orientation));
    pose = (tr_pose){sane_vector(pose.position), turns ? tr_quat_normalized(pose.orientation) : TR_NO_TURN,
                     sane_vector(pose.scale)};
    uint32_t index = (uint32_t)job->model->nodes.count;
    bool is_offset = tr_has_local_origin(job, geometry);
    TR_PUSH(job->model->nodes, (tr_model_node){tr_copy_name(name), parent, is_offset ? TR_NONE : geometry, pose});
    if (is_offset)
        tr_add_mesh_node(job, index, geometry);
    return index;
}

static tr_vec3 any_perpendicular(tr_vec3 unit)
{
    tr_vec3 result = tr_cross(unit, fabs(unit.x) < 0.5 ? TR_AXIS_X : TR_AXIS_Y);
    tr_normalize(&result);
    return result;
}

tr_pose tr_nearest_pose(const tr_affine *frame)
{
    double handedness = tr_affine_determinant(frame) < 0 ? -1 : 1;
    tr_vec3 axes[3] = {tr_scale(frame->x, handedness), frame->y, frame->z};
    double lengths[3] = {tr_length(axes[0]), tr_length(axes[1]), tr_length(axes[2])};
    /* From the longest to the shortest, since a flattened axis has no direction of its own. */
    int first = lengths[0] >= lengths[1] && lengths[0] >= lengths[2] ? 0 : lengths[1] >= lengths[2] ? 1 : 2;
    int second = (first + (lengths[(first + 1) % 3] >= lengths[(first + 2) % 3] ? 1 : 2)) % 3;
    int third = 3 - first - second;
    if (!tr_normalize(&axes[first]))
        return (tr_pose){frame->origin, TR_NO_TURN, TR_ZERO};
    axes[second] = tr_add_scaled(axes[second], axes[first], -tr_dot(axes[second], axes[first]));
    if (tr_length(axes[second]) < lengths[first] * 1e-12 || !tr_normalize(&axes[second]))
        axes[second] = any_perpendicular(axes[first]);
    axes[third] = tr_cross(axes[(third + 1) % 3], axes[(third + 2) % 3]);
    return (tr_pose){frame->origin,
                     tr_quat_from_axes((tr_axes){axes[0], axes[1], axes[2]}),
                     {handedness * lengths[0], lengths[1], lengths[2]}};
}

/* Files hold floats, or six digits, so a little skew is only rounding. */
static bool is_skewed(tr_vec3 a, tr_vec3 b)
{
    return fabs(tr_dot(a, b)) > 1e-5 * tr_length(a) * tr_length(b);
}

static void turn_pair(tr_vec3 *a, tr_vec3 *b, double angle)
{
    tr_vec3 old = *a;
    *a = tr_add_scaled(tr_scale(old, cos(angle)), *b, sin(angle));
    *b = tr_add_scaled(tr_scale(*b, cos(angle)), old, -sin(angle));
}

/* Jacobi's singular value decomposition: turns the frame's axes among themselves until they are square, and returns
 * the turn that undoes that. */
static tr_quat square_up(tr_affine *frame)
{
    tr_vec3 axes[3] = {frame->x, frame->y, frame->z}, turn[3] = {TR_AXIS_X, TR_AXIS_Y, TR_AXIS_Z};
    for (int step = 0; step < 36; step++) {
        int i = step % 3, k = (step + 1) % 3;
        double skew = 2 * tr_dot(axes[i], axes[k]), gap = tr_dot(axes[i], axes[i]) - tr_dot(axes[k], axes[k]);
        double angle = atan2(gap < 0 ? -skew : skew, fabs(gap)) / 2;
        turn_pair(&axes[i], &axes[k], angle);
        turn_pair(&turn[i], &turn[k], angle);
    }
    *frame = (tr_affine){axes[0], axes[1], axes[2], frame->origin};
    tr_quat q = tr_quat_from_axes((tr_axes){turn[0], turn[1], turn[2]});
    return (tr_quat){-q.x, -q.y, -q.z, q.w};
}

uint32_t tr_add_framed_node(tr_import_job *job, const char *name, uint32_t parent, const tr_affine *frame)
{
    if (!is_skewed(frame->x, frame->y) && !is_skewed(frame->y, frame->z) && !is_skewed(frame->z, frame->x))
        return tr_add_node(job, name, parent, TR_NONE, tr_nearest_pose(frame));
    tr_affine square = *frame;
    tr_pose inner = {TR_ZERO, square_up(&square), TR_ONES};
    return tr_add_node(job, name, tr_add_node(job, "", parent, TR_NONE, tr_nearest_pose(&square)), TR_NONE, inner);
}
