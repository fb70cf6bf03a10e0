/* Resamples, pans, sums and limits a world's sounds. */
#include "audio/mixer.h"

#include "scene/node.h"
#include "scene/transform.h"

enum { LEFT, RIGHT, EARS };
enum { BLOCK = 512, SHORTEST_RAMP = TR_MIX_RATE / 200 }; /* a quicker change of gain is heard as a click */

/* Nearer than this, in metres, a sound grows no louder and moves to the middle. */
static const double NEAR = 1;
static const double LIMITER_RECOVERY = 1 / (0.1 * TR_MIX_RATE);

/* One sound being played. It outlives its object by as long as it takes to end. */
typedef struct {
    tr_node node;
    tr_voice voice;        /* with a reference to the sound */
    double position, step; /* in the sound's own frames; negative until it starts */
    double gain[EARS], target[EARS];
    size_t ramp; /* samples until the gain reaches its target */
    size_t hold; /* samples until an orphan's fade begins, if it has one to come */
    bool is_orphan, is_new;
} track;

struct tr_mixer {
    TR_ARRAY(track) tracks; /* in order of handle */
    double longest_delay;
    double reduction; /* the share that the limiter is taking off */
};

tr_mixer *tr_mixer_create(double longest_delay)
{
    tr_mixer *mixer = TR_NEW(tr_mixer);
    mixer->longest_delay = longest_delay;
    return mixer;
}

void tr_mixer_destroy(tr_mixer *mixer)
{
    TR_EACH (t, mixer->tracks)
        tr_sound_release(t->voice.sound);
    free(mixer->tracks.items);
    free(mixer);
}

static bool is_silent(const track *t)
{
    return t->gain[LEFT] + t->gain[RIGHT] + t->target[LEFT] + t->target[RIGHT] == 0;
}

static bool has_played(const track *t)
{
    return !t->voice.loop && t->position >= (double)t->voice.sound->frames;
}

static int by_handle(const void *first, const void *second)
{
    tr_node a = ((const track *)first)->node, b = ((const track *)second)->node;
    return (a > b) - (a < b);
}

static int loudest_first(const void *first, const void *second)
{
    const track *a = *(track *const *)first, *b = *(track *const *)second;
    double difference = b->target[LEFT] + b->target[RIGHT] - (a->target[LEFT] + a->target[RIGHT]);
    return difference != 0 ? (difference > 0) - (difference < 0) : by_handle(a, b);
}

static void add_track(tr_mixer *mixer, tr_node node, const tr_voice *voice, double from)
{
    double elapsed = round(tr_max(from - voice->start, -mixer->longest_delay) * TR_MIX_RATE);
    double step = voice->speed * voice->sound->rate / TR_MIX_RATE;
    tr_sound_retain(voice->sound);
    TR_PUSH(mixer->tracks, (track){node, *voice, elapsed * step, step, .is_new = true});
}

static void add_new_tracks(tr_mixer *mixer, const tr_world *world, double from)
{
    size_t known = mixer->tracks.count;
    TR_EACH (node, *tr_world_sounds(world))
        if (!known || !bsearch(&(track){*node}, mixer->tracks.items, known, sizeof(track), by_handle))
            add_track(mixer, *node, tr_node_voice(world, *node), from);
    if (mixer->tracks.count > known)
        qsort(mixer->tracks.items, mixer->tracks.count, sizeof(track), by_handle);
}

static void drop_ended_tracks(tr_mixer *mixer)
{
    size_t kept = 0;
    TR_EACH (t, mixer->tracks) {
        if (t->is_orphan && (is_silent(t) || has_played(t)))
            tr_sound_release(t->voice.sound);
        else
            mixer->tracks.items[kept++] = *t;
    }
    mixer->tracks.count = kept;
}

/* One that the world has finished plays out; one that was stopped fades, once the samples have caught up. */
static void orphan(track *t, double now, size_t span)
{
    const tr_voice *voice = &t->voice;
    bool has_finished =
        !voice->loop && voice->start + tr_sound_seconds(voice->sound) / voice->speed <= now + TR_INSTANT;
    t->is_orphan = true;
    t->hold = has_finished ? 0 : span + 1;
}

static void set_target_gains(track *t, const tr_world *world, const tr_view *view)
{
    const tr_voice *voice = tr_node_voice(world, t->node);
    double level = tr_view_shows(view, world, t->node) ? voice->volume : 0, rightness = 0;
    if (voice->placed) {
        tr_vec3 offset = tr_sub(tr_node_world_position(world, t->node), view->eye);
        double distance = tr_length(offset), reach = tr_max(distance, NEAR);
        level *= voice->range > 0 ? tr_max(1 - distance / voice->range, 0) : 1 / reach;
        rightness = tr_clamp(-tr_dot(offset, view->axes.side) / reach, -1, 1);
    }
    /* Nested scales can put an object at no finite place. */
    bool is_somewhere = isfinite(level + rightness);
    t->target[LEFT] = is_somewhere ? level * sqrt(1 - rightness) : 0;
    t->target[RIGHT] = is_somewhere ? level * sqrt(1 + rightness) : 0;
}

/* Bounds the work, whatever a script asks for. */
static void mute_all_but_loudest(tr_mixer *mixer)
{
    if (mixer->tracks.count <= TR_MOST_SOUNDS_HEARD)
        return;
    track **ranked = tr_alloc(mixer->tracks.count, sizeof *ranked);
    size_t count = 0;
    TR_EACH (t, mixer->tracks)
        if (!t->is_orphan)
            ranked[count++] = t;
    qsort(ranked, count, sizeof *ranked, loudest_first);
    for (size_t i = TR_MOST_SOUNDS_HEARD; i < count; i++)
        ranked[i]->target[LEFT] = ranked[i]->target[RIGHT] = 0;
    free(ranked);
}

void tr_mixer_listen(tr_mixer *mixer, const tr_world *world, const tr_view *view, double from)
{
    double now = tr_world_time(world);
    size_t span = (size_t)llround(tr_clamp(now - from, 0, mixer->longest_delay) * TR_MIX_RATE);
    drop_ended_tracks(mixer);
    add_new_tracks(mixer, world, from);
    TR_EACH (t, mixer->tracks) {
        if (tr_node_exists(world, t->node)) {
            set_target_gains(t, world, view);
            t->ramp = span > SHORTEST_RAMP ? span : SHORTEST_RAMP;
        } else if (!t->is_orphan) {
            orphan(t, now, span);
        }
    }
    mute_all_but_loudest(mixer);
    /* A sound heard from its start keeps its attack; one joined in the middle fades in. */
    TR_EACH (t, mixer->tracks) {
        for (int ear = 0; ear < EARS && t->is_new && t->position <= 0; ear++)
            t->gain[ear] = t->target[ear];
        t->is_new = false;
    }
}

static double sample_at(const tr_voice *voice, int64_t frame, uint32_t channel)
{
    const tr_sound *sound = voice->sound;
    int64_t frames = (int64_t)sound->frames;
    if (frame < 0 || frame >= frames) {
        if (!voice->loop)
            return 0;
        frame = (frame + frames) % frames;
    }
    return sound->samples[frame * sound->channels + channel];
}

/* On the Catmull-Rom curve through the samples. */
static double level_at(const tr_voice *voice, double position, uint32_t channel)
{
    int64_t frame = (int64_t)position;
    double share = position - (double)frame, a = sample_at(voice, frame - 1, channel),
           b = sample_at(voice, frame, channel), c = sample_at(voice, frame + 1, channel),
           d = sample_at(voice, frame + 2, channel);
    return b + share / 2 * (c - a + share * (2 * a - 5 * b + 4 * c - d + share * (3 * (b - c) + d - a)));
}

static void advance_gain(track *t)
{
    if (t->hold && --t->hold == 0) {
        t->target[LEFT] = t->target[RIGHT] = 0;
        t->ramp = SHORTEST_RAMP;
    }
    if (!t->ramp)
        return;
    t->ramp--;
    for (int ear = 0; ear < EARS; ear++)
        t->gain[ear] = t->target[ear] + (t->gain[ear] - t->target[ear]) * (double)t->ramp / (double)(t->ramp + 1);
}

static void mix_track(track *t, double (*sums)[EARS], size_t count)
{
    const tr_voice *voice = &t->voice;
    for (size_t i = 0; i < count && !is_silent(t) && !has_played(t); i++) {
        double position = t->position + (double)i * t->step;
        advance_gain(t);
        if (position < -t->step / 2)
            continue;
        double left = level_at(voice, position, 0),
               right = voice->sound->channels == 2 ? level_at(voice, position, 1) : left;
        sums[i][LEFT] += t->gain[LEFT] * (voice->placed ? (left + right) / 2 : left);
        sums[i][RIGHT] += t->gain[RIGHT] * (voice->placed ? (left + right) / 2 : right);
    }
    t->position += (double)count * t->step;
    if (voice->loop && t->position > 0)
        t->position = fmod(t->position, (double)voice->sound->frames);
}

/* Turns everything down at once when it would overflow, and back up slowly, which keeps the shape of the wave. */
static tr_stereo limit(tr_mixer *mixer, const double sum[EARS])
{
    double peak = tr_max(fabs(sum[LEFT]), fabs(sum[RIGHT]));
    mixer->reduction = mixer->reduction > 1e-6 ? mixer->reduction * (1 - LIMITER_RECOVERY) : 0;
    if (peak * (1 - mixer->reduction) > INT16_MAX)
        mixer->reduction = 1 - INT16_MAX / peak;
    double gain = 1 - mixer->reduction;
    return (tr_stereo){(int16_t)lrint(sum[LEFT] * gain), (int16_t)lrint(sum[RIGHT] * gain)};
}

void tr_mixer_mix(tr_mixer *mixer, tr_stereo *samples, size_t count)
{
    for (size_t done = 0; done < count; done += BLOCK) {
        size_t size = count - done < BLOCK ? count - done : BLOCK;
        double sums[BLOCK][EARS] = {0};
        TR_EACH (t, mixer->tracks)
            mix_track(t, sums, size);
        for (size_t i = 0; i < size; i++)
            samples[done + i] = limit(mixer, sums[i]);
    }
}
