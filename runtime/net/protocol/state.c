/* Writes and reads clocks and samples. Positions and orientations are quantized to fixed point. */
#include "net/protocol/state.h"

enum { HAS_POSITION = 1, HAS_YAW = 2, HAS_QUATERNION = 4, HAS_SCALE = 8, JUMPS_SHIFT = 4, FINENESS_SHIFT = 6 };

static const double YAW_STEPS = 0x1p16, QUATERNION_STEPS = 0x1p19, LATEST = 1e12;

void tr_spell_hash(const uint8_t *hash, char text[TR_HASH_TEXT_SIZE])
{
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < TR_HASH_SIZE; i++) {
        *text++ = digits[hash[i] >> 4];
        *text++ = digits[hash[i] & 15];
    }
    *text = '\0';
}

void tr_put_clock(tr_buffer *out, tr_moment moment, bool afresh)
{
    size_t mark = tr_section_begin(out, TR_SECTION_CLOCK);
    tr_put_byte(out, afresh);
    tr_put_double(out, moment.real);
    tr_put_double(out, moment.world);
    tr_section_end(out, mark);
}

bool tr_get_clock(tr_reader *in, tr_moment *moment, bool *afresh)
{
    *afresh = tr_get_byte(in) & 1;
    moment->real = tr_get_double(in);
    moment->world = tr_get_double(in);
    return !in->failed && fabs(moment->real) <= LATEST && fabs(moment->world) <= LATEST;
}

static double position_steps(unsigned fineness)
{
    return (double)((uint64_t)1 << (10 + 8 * fineness));
}

static void put_rounded(tr_buffer *out, double number, double steps)
{
    tr_put_signed(out, llround(tr_clamp(number * steps, -0x1p62, 0x1p62)));
}

static double get_rounded(tr_reader *in, double steps)
{
    return (double)tr_get_signed(in) / steps;
}

static void put_orientation(tr_buffer *out, tr_quat q, bool upright)
{
    if (upright) {
        uint16_t yaw = (uint16_t)lround(atan2(q.y, q.w) / TR_PI * YAW_STEPS);
        tr_put_byte(out, (uint8_t)yaw);
        tr_put_byte(out, (uint8_t)(yaw >> 8));
        return;
    }
    put_rounded(out, q.x, QUATERNION_STEPS);
    put_rounded(out, q.y, QUATERNION_STEPS);
    put_rounded(out, q.z, QUATERNION_STEPS);
    put_rounded(out, q.w, QUATERNION_STEPS);
}

static tr_quat get_orientation(tr_reader *in, bool upright)
{
    if (upright) {
        unsigned low = tr_get_byte(in), high = tr_get_byte(in);
        return tr_quat_about(TR_AXIS_Y, (high << 8 | low) * 360 / YAW_STEPS);
    }
    double n[4];
    for (int i = 0; i < 4; i++)
        n[i] = get_rounded(in, QUATERNION_STEPS);
    return tr_quat_normalized((tr_quat){n[0], n[1], n[2], n[3]});
}

void tr_put_sample(tr_buffer *out, const tr_sample *sample)
{
    unsigned form = (sample->channels & TR_POSITION_BIT ? HAS_POSITION : 0) |
                    (sample->channels & TR_SCALE_BIT ? HAS_SCALE : 0) | sample->jumps << JUMPS_SHIFT |
                    sample->fineness << FINENESS_SHIFT;
    if (sample->channels & TR_ORIENTATION_BIT)
        form |= sample->upright ? HAS_YAW : HAS_QUATERNION;
    tr_put_count(out, sample->id);
    tr_put_byte(out, (uint8_t)form);
    const tr_pose *pose = &sample->pose;
    if (form & HAS_POSITION) {
        put_rounded(out, pose->position.x, position_steps(sample->fineness));
        put_rounded(out, pose->position.y, position_steps(sample->fineness));
        put_rounded(out, pose->position.z, position_steps(sample->fineness));
    }
    if (form & (HAS_YAW | HAS_QUATERNION))
        put_orientation(out, pose->orientation, sample->upright);
    if (form & HAS_SCALE) {
        tr_put_float(out, (float)pose->scale.x);
        tr_put_float(out, (float)pose->scale.y);
        tr_put_float(out, (float)pose->scale.z);
    }
}

bool tr_get_sample(tr_reader *in, tr_sample *sample)
{
    if (!tr_reader_left(in))
        return false;
    uint64_t id = tr_get_count(in);
    unsigned form = tr_get_byte(in);
    *sample = (tr_sample){
        id, 0, (form >> JUMPS_SHIFT) % TR_JUMP_COUNTS, form >> FINENESS_SHIFT, form & HAS_YAW, TR_REST_POSE};
    tr_pose *pose = &sample->pose;
    if (form & HAS_POSITION) {
        sample->channels |= TR_POSITION_BIT;
        pose->position.x = get_rounded(in, position_steps(sample->fineness));
        pose->position.y = get_rounded(in, position_steps(sample->fineness));
        pose->position.z = get_rounded(in, position_steps(sample->fineness));
    }
    if (form & (HAS_YAW | HAS_QUATERNION)) {
        sample->channels |= TR_ORIENTATION_BIT;
        pose->orientation = get_orientation(in, sample->upright);
    }
    if (form & HAS_SCALE) {
        sample->channels |= TR_SCALE_BIT;
        pose->scale.x = tr_get_float(in);
        pose->scale.y = tr_get_float(in);
        pose->scale.z = tr_get_float(in);
    }
    return !in->failed;
}

void tr_put_vector(tr_buffer *out, tr_vec3 vector)
{
    tr_put_double(out, vector.x);
    tr_put_double(out, vector.y);
    tr_put_double(out, vector.z);
}

tr_vec3 tr_get_vector(tr_reader *in)
{
    double x = tr_get_double(in), y = tr_get_double(in);
    return (tr_vec3){x, y, tr_get_double(in)};
}
