/* Mixes a world's sounds into a film's soundtrack. */
#include "app/film/soundtrack.h"

#include "scene/node.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

static bool write_at(int file, const void *bytes, size_t size, off_t offset)
{
    for (size_t done = 0; done < size;) {
        ssize_t written = pwrite(file, (const char *)bytes + done, size - done, offset + (off_t)done);
        if (written < 0)
            return false;
        done += (size_t)written;
    }
    return true;
}

static bool mix_until(tr_soundtrack *track, int64_t end, tr_error *err)
{
    enum { BLOCK = 4096 };
    if (!track->has_sound) /* what is skipped in a file reads as zeros */
        track->samples = end;
    while (track->samples < end) {
        tr_stereo block[BLOCK];
        int64_t place = track->samples - track->first_sample;
        int64_t left = (place < 0 && track->first_sample < end ? track->first_sample : end) - track->samples;
        size_t count = left < BLOCK ? (size_t)left : BLOCK;
        tr_mixer_mix(track->mixer, block, count);
        if (place >= 0 && !write_at(track->file, block, count * sizeof *block, place * (off_t)sizeof *block))
            return tr_fail_from_errno(err);
        track->samples += (int64_t)count;
    }
    return true;
}

bool tr_soundtrack_record(tr_soundtrack *track, const tr_world *world, const tr_view *view, tr_error *err)
{
    track->has_sound |= tr_world_sounds(world)->count > 0;
    tr_mixer_listen(track->mixer, world, view, (double)track->samples / TR_MIX_RATE - track->start);
    return mix_until(track, llround((track->start + tr_world_time(world)) * TR_MIX_RATE), err);
}

bool tr_soundtrack_finish(tr_soundtrack *track, double seconds, tr_error *err)
{
    int64_t length = llround(seconds * TR_MIX_RATE);
    if (!mix_until(track, track->first_sample + length, err))
        return false;
    return ftruncate(track->file, length * (off_t)sizeof(tr_stereo)) == 0 || tr_fail_from_errno(err);
}
