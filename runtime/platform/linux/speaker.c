/* Sound output through OpenAL. */
#include "platform/linux/speaker.h"

#include "audio/mixer.h"
#include "base/clock.h"
#include "base/thread.h"
#include "scene/node.h"

#include <AL/al.h>
#include <AL/alc.h>
#include <AL/alext.h>
#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

/* 60 ms are queued, since a device may take over 20 at a time. */
enum { BUFFER_COUNT = 6, BUFFER_SAMPLES = TR_MIX_RATE / 100, POLL_MS = 4 };
static const double LONGEST_DELAY = 1.0 / 60;

/* Looking for a device holds up a frame, so it is done less and less often. */
static const double FIRST_RETRY_SECONDS = 0.25, LONGEST_RETRY_SECONDS = 4;

struct tr_speaker {
    enum { UNOPENED, PLAYING, NO_DEVICE } state;
    double listened_until;          /* on the world's clock */
    double retry_at, retry_seconds; /* in real time, while there is no device */
    ALCdevice *device;
    ALCcontext *context;
    ALuint source, buffers[BUFFER_COUNT];
    pthread_t thread;
    atomic_bool closing;
    pthread_mutex_t lock; /* over the mixer */
    tr_mixer *mixer;
};

tr_speaker *tr_speaker_create(void)
{
    tr_speaker *speaker = TR_NEW(tr_speaker);
    speaker->listened_until = INFINITY;
    speaker->mixer = tr_mixer_create(LONGEST_DELAY);
    pthread_mutex_init(&speaker->lock, NULL);
    return speaker;
}

static void queue_buffer(tr_speaker *speaker, ALuint buffer)
{
    tr_stereo samples[BUFFER_SAMPLES];
    pthread_mutex_lock(&speaker->lock);
    tr_mixer_mix(speaker->mixer, samples, BUFFER_SAMPLES);
    pthread_mutex_unlock(&speaker->lock);
    alBufferData(buffer, AL_FORMAT_STEREO16, samples, sizeof samples, TR_MIX_RATE);
    alSourceQueueBuffers(speaker->source, 1, &buffer);
}

static void *keep_queue_full(void *context)
{
    tr_speaker *speaker = context;
    for (int i = 0; i < BUFFER_COUNT; i++)
        queue_buffer(speaker, speaker->buffers[i]);
    alSourcePlay(speaker->source);
    while (!atomic_load(&speaker->closing)) {
        poll(NULL, 0, POLL_MS);
        /* The state first: a source that ran dry must be emptied before it restarts, or it repeats itself. */
        ALint state = AL_PLAYING, played = 0;
        alGetSourcei(speaker->source, AL_SOURCE_STATE, &state);
        alGetSourcei(speaker->source, AL_BUFFERS_PROCESSED, &played);
        ALuint emptied[BUFFER_COUNT] = {0};
        alSourceUnqueueBuffers(speaker->source, played, emptied);
        for (int i = 0; i < played; i++)
            queue_buffer(speaker, emptied[i]);
        if (state != AL_PLAYING)
            alSourcePlay(speaker->source);
    }
    return NULL;
}

static void close_device(tr_speaker *speaker)
{
    if (speaker->context) {
        alcMakeContextCurrent(NULL);
        alcDestroyContext(speaker->context);
    }
    if (speaker->device)
        alcCloseDevice(speaker->device);
    speaker->context = NULL;
    speaker->device = NULL;
}

static bool open_device(tr_speaker *speaker)
{
    speaker->device = alcOpenDevice(NULL);
    if (speaker->device)
        speaker->context = alcCreateContext(speaker->device, (ALCint[]){ALC_FREQUENCY, TR_MIX_RATE, 0});
    if (!speaker->context || !alcMakeContextCurrent(speaker->context)) {
        close_device(speaker);
        return false;
    }
    alGenSources(1, &speaker->source);
    alGenBuffers(BUFFER_COUNT, speaker->buffers);
    /* Otherwise OpenAL would place each channel in space again. */
    if (alIsExtensionPresent("AL_SOFT_direct_channels"))
        alSourcei(speaker->source, AL_DIRECT_CHANNELS_SOFT, AL_TRUE);
    return true;
}

/* ALSA and JACK print a screenful about each device that they fail to find. */
static bool open_device_quietly(tr_speaker *speaker)
{
    int errors = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0), nowhere = open("/dev/null", O_WRONLY | O_CLOEXEC);
    bool hushed = errors >= 0 && nowhere >= 0 && !getenv("ALSOFT_LOGLEVEL") && dup2(nowhere, STDERR_FILENO) >= 0;
    sigset_t before = tr_block_signals();
    bool opened = open_device(speaker);
    tr_restore_signals(&before);
    if (hushed)
        dup2(errors, STDERR_FILENO);
    close(errors);
    close(nowhere);
    return opened;
}

static void stop_playing(tr_speaker *speaker)
{
    atomic_store(&speaker->closing, true);
    pthread_join(speaker->thread, NULL);
    atomic_store(&speaker->closing, false);
    alDeleteSources(1, &speaker->source);
    alDeleteBuffers(BUFFER_COUNT, speaker->buffers);
    close_device(speaker);
}

static void stop_sounds(tr_speaker *speaker)
{
    pthread_mutex_lock(&speaker->lock);
    tr_mixer_destroy(speaker->mixer);
    speaker->mixer = tr_mixer_create(LONGEST_DELAY);
    pthread_mutex_unlock(&speaker->lock);
}

/* Headphones were unplugged, say, or the sound server was restarted. */
static bool has_lost_device(const tr_speaker *speaker)
{
    ALCint is_connected = ALC_TRUE;
    alcGetIntegerv(speaker->device, ALC_CONNECTED, 1, &is_connected);
    return !is_connected;
}

static void put_off_retry(tr_speaker *speaker)
{
    speaker->retry_seconds = tr_clamp(2 * speaker->retry_seconds, FIRST_RETRY_SECONDS, LONGEST_RETRY_SECONDS);
    speaker->retry_at = tr_real_seconds() + speaker->retry_seconds;
}

static bool find_device(tr_speaker *speaker)
{
    if (tr_real_seconds() < speaker->retry_at)
        return false;
    bool opened = open_device_quietly(speaker);
    if (!opened && speaker->state != NO_DEVICE)
        fputs("troupe: there is no sound device, so this plays in silence\n", stderr);
    if (opened && speaker->state == NO_DEVICE)
        fputs("troupe: there is a sound device again\n", stderr);
    speaker->state = opened ? PLAYING : NO_DEVICE;
    if (opened)
        speaker->retry_seconds = 0;
    put_off_retry(speaker); /* also after a success, in case the device is lost again at once */
    return opened;
}

void tr_speaker_listen(tr_speaker *speaker, const tr_world *world, const tr_view *view)
{
    double from = tr_min(speaker->listened_until, tr_world_time(world));
    speaker->listened_until = tr_world_time(world);
    if (speaker->state == PLAYING && has_lost_device(speaker)) {
        stop_playing(speaker);
        stop_sounds(speaker); /* they start again from where the world's clock has them by then */
        speaker->state = UNOPENED;
    }
    bool was_playing = speaker->state == PLAYING;
    if (!was_playing && (!tr_world_sounds(world)->count || !find_device(speaker)))
        return;
    pthread_mutex_lock(&speaker->lock);
    tr_mixer_listen(speaker->mixer, world, view, from);
    pthread_mutex_unlock(&speaker->lock);
    if (!was_playing)
        speaker->thread = tr_start_thread(keep_queue_full, speaker);
}

void tr_speaker_forget_world(tr_speaker *speaker)
{
    stop_sounds(speaker);
    speaker->listened_until = INFINITY;
}

void tr_speaker_destroy(tr_speaker *speaker)
{
    if (speaker->state == PLAYING)
        stop_playing(speaker);
    pthread_mutex_destroy(&speaker->lock);
    tr_mixer_destroy(speaker->mixer);
    free(speaker);
}
