/* Sounds' lifetimes. */
#include "asset/sound.h"

tr_sound *tr_sound_create(uint32_t rate, uint32_t channels, size_t frames)
{
    TR_REQUIRE(rate > 0 && (channels == 1 || channels == 2));
    tr_sound *sound = TR_NEW(tr_sound);
    *sound = (tr_sound){rate, channels, frames, tr_alloc(frames, channels * sizeof(int16_t)), .references = 1};
    return sound;
}

tr_sound *tr_sound_retain(tr_sound *sound)
{
    if (sound)
        sound->references++;
    return sound;
}

void tr_sound_release(tr_sound *sound)
{
    if (!sound || --sound->references)
        return;
    free(sound->samples);
    free(sound);
}
