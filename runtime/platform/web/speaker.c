/* Mixes the world's sounds into the page's queue of audio buffers. */
#include "platform/web/speaker.h"

#include "scene/node.h"

#include <emscripten.h>

static const double LONGEST_DELAY = 1.0 / 60;

/* clang-format off */
EM_JS(int, samples_wanted, (int rate), {
    return Module['speaker'] ? Module['speaker']['wanted'](rate) : -1;
})

EM_JS(void, play_samples, (const tr_stereo *samples, int count, int rate), {
    Module['speaker']['play'](HEAP16.subarray(samples >> 1, (samples >> 1) + 2 * count), rate);
})
/* clang-format on */

void tr_web_speaker_hush(tr_web_speaker *speaker)
{
    if (speaker->mixer)
        tr_mixer_destroy(speaker->mixer);
    speaker->mixer = NULL;
}

void tr_web_speaker_listen(tr_web_speaker *speaker, const tr_world *world, const tr_view *view)
{
    if (speaker->is_off || (!speaker->mixer && !tr_world_sounds(world)->count))
        return;
    int count = samples_wanted(TR_MIX_RATE);
    if (count < 0) {
        tr_web_speaker_hush(speaker);
        return;
    }
    double now = tr_world_time(world);
    if (!speaker->mixer)
        *speaker = (tr_web_speaker){tr_mixer_create(LONGEST_DELAY), now};
    tr_mixer_listen(speaker->mixer, world, view, tr_min(speaker->listened_until, now));
    speaker->listened_until = now;
    if (!count)
        return;
    tr_stereo *samples = tr_alloc((size_t)count, sizeof *samples);
    tr_mixer_mix(speaker->mixer, samples, (size_t)count);
    play_samples(samples, count, TR_MIX_RATE);
    free(samples);
}
