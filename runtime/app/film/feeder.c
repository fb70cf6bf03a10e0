/* A bounded queue of pictures, and the thread that writes them to ffmpeg. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): for F_SETPIPE_SZ and pthread_cond_clockwait */
#include "app/film/feeder.h"

#include "base/thread.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <unistd.h>

enum { SLOTS = 4, PIPE_SIZE = 1 << 20, POLL_MS = 20 };

struct tr_feeder {
    int pipe;
    size_t picture_size;
    uint8_t *slots;
    pthread_t thread;
    atomic_bool closing;
    pthread_mutex_t lock; /* over the rest */
    pthread_cond_t changed;
    size_t sent, written;
    bool broken;
};

static uint8_t *slot_of(const tr_feeder *feeder, size_t number)
{
    return feeder->slots + number % SLOTS * feeder->picture_size;
}

static bool write_picture(tr_feeder *feeder, const uint8_t *picture)
{
    for (size_t done = 0; done < feeder->picture_size;) {
        ssize_t written = write(feeder->pipe, picture + done, feeder->picture_size - done);
        if (written >= 0)
            done += (size_t)written;
        else if (errno != EAGAIN || atomic_load(&feeder->closing))
            return false;
        else
            poll(&(struct pollfd){.fd = feeder->pipe, .events = POLLOUT}, 1, POLL_MS);
    }
    return true;
}

static void *feed(void *context)
{
    tr_feeder *feeder = context;
    pthread_mutex_lock(&feeder->lock);
    while (!atomic_load(&feeder->closing) && !feeder->broken) {
        if (feeder->written == feeder->sent) {
            pthread_cond_wait(&feeder->changed, &feeder->lock);
            continue;
        }
        pthread_mutex_unlock(&feeder->lock);
        bool ok = write_picture(feeder, slot_of(feeder, feeder->written));
        pthread_mutex_lock(&feeder->lock);
        feeder->broken = !ok;
        feeder->written++;
        pthread_cond_signal(&feeder->changed);
    }
    pthread_mutex_unlock(&feeder->lock);
    return NULL;
}

tr_feeder *tr_feeder_create(int pipe, size_t picture_size)
{
    tr_feeder *feeder = TR_NEW(tr_feeder);
    feeder->pipe = pipe;
    feeder->picture_size = picture_size;
    feeder->slots = tr_alloc(SLOTS, picture_size);
    fcntl(pipe, F_SETPIPE_SZ, PIPE_SIZE);
    fcntl(pipe, F_SETFL, O_NONBLOCK);
    pthread_mutex_init(&feeder->lock, NULL);
    pthread_cond_init(&feeder->changed, NULL);
    feeder->thread = tr_start_thread(feed, feeder);
    return feeder;
}

void tr_feeder_destroy(tr_feeder *feeder)
{
    if (!feeder)
        return;
    pthread_mutex_lock(&feeder->lock);
    atomic_store(&feeder->closing, true);
    pthread_cond_signal(&feeder->changed);
    pthread_mutex_unlock(&feeder->lock);
    pthread_join(feeder->thread, NULL);
    pthread_cond_destroy(&feeder->changed);
    pthread_mutex_destroy(&feeder->lock);
    close(feeder->pipe);
    free(feeder->slots);
    free(feeder);
}

static bool wait_until_fewer_than(tr_feeder *feeder, size_t backlog, tr_give_up *give_up)
{
    pthread_mutex_lock(&feeder->lock);
    while (feeder->sent - feeder->written >= backlog && !feeder->broken && !give_up()) {
        struct timespec now;
        clock_gettime(CLOCK_MONOTONIC, &now);
        long later = now.tv_nsec + POLL_MS * 1000000L;
        struct timespec deadline = {now.tv_sec + later / 1000000000, later % 1000000000};
        pthread_cond_clockwait(&feeder->changed, &feeder->lock, CLOCK_MONOTONIC, &deadline);
    }
    bool ok = feeder->sent - feeder->written < backlog && !feeder->broken;
    pthread_mutex_unlock(&feeder->lock);
    return ok;
}

uint8_t *tr_feeder_next_picture(tr_feeder *feeder, tr_give_up *give_up)
{
    return wait_until_fewer_than(feeder, SLOTS, give_up) ? slot_of(feeder, feeder->sent) : NULL;
}

void tr_feeder_send(tr_feeder *feeder)
{
    pthread_mutex_lock(&feeder->lock);
    feeder->sent++;
    pthread_cond_signal(&feeder->changed);
    pthread_mutex_unlock(&feeder->lock);
}

bool tr_feeder_drain(tr_feeder *feeder, tr_give_up *give_up)
{
    return wait_until_fewer_than(feeder, 1, give_up);
}
