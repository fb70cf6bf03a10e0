/* A bad network, for tests: relays TCP between two ports of 127.0.0.1.
 *   usage: relay PORT [-delay MS] [-jitter MS] [-stall MS] [-every MS] [-seed N]
 * Each way, bytes are held for `delay` and a random part of `jitter`, and keep their order; so -delay 100 makes a round
 * trip of 200 ms. About once in `every` (2000), nothing moves for `stall`. It prints its own port, and ends when its
 * standard input closes. Lines there:
 *   stall MS     nothing moves for that long, from now
 *   cut          drops every connection; new ones still get through */
#include "base/clock.h"
#include "base/table.h"
#include "base/text.h"

#include <arpa/inet.h>
#include <errno.h>
#include <math.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum { MOST_HELD = 1 << 20 };

typedef struct parcel {
    struct parcel *next;
    double due;
    size_t size, sent; /* an empty one is the end of the stream */
    char bytes[];
} parcel;

typedef struct {
    int from, to;
    parcel *first, *last;
    size_t held;
    bool ended, blocked;
} lane;

typedef struct {
    lane lanes[2];
} link_pair;

typedef struct {
    double delay, jitter, stall, every, next_stall, stalled_until;
    uint64_t seed;
    int listener, target;
    TR_ARRAY(link_pair) pairs;
} relay;

static double chance(relay *net)
{
    return (double)(tr_hash_number(++net->seed) >> 11) / 0x1p53;
}

static struct sockaddr_in loopback(int port)
{
    return (struct sockaddr_in){AF_INET, htons((uint16_t)port), {htonl(INADDR_LOOPBACK)}};
}

static void admit(relay *net)
{
    int near = accept(net->listener, NULL, NULL), far = socket(AF_INET, SOCK_STREAM, 0);
    struct sockaddr_in target = loopback(net->target);
    TR_REQUIRE(near >= 0 && far >= 0);
    if (connect(far, (struct sockaddr *)&target, sizeof target) != 0) {
        close(near);
        close(far);
        return;
    }
    setsockopt(near, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    setsockopt(far, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    TR_PUSH(net->pairs, (link_pair){{{near, far}, {far, near}}});
}

static void take_in(relay *net, lane *way)
{
    char block[1 << 16];
    ssize_t got = recv(way->from, block, sizeof block, MSG_DONTWAIT);
    if (got < 0 && errno == EAGAIN)
        return;
    size_t size = got > 0 ? (size_t)got : 0;
    parcel *item = tr_alloc(1, sizeof *item + size);
    item->due = tr_real_seconds() + net->delay + net->jitter * chance(net);
    item->size = size;
    memcpy(item->bytes, block, size);
    *(way->first ? &way->last->next : &way->first) = item;
    way->last = item;
    way->held += size;
    way->ended = !size;
}

static void drop_first(lane *way)
{
    parcel *item = way->first;
    way->first = item->next;
    way->held -= item->size;
    free(item);
}

static double due_time(const relay *net, const lane *way)
{
    return way->first ? fmax(way->first->due, net->stalled_until) : INFINITY;
}

/* False once the connection is over. */
static bool pass_on(relay *net, lane *way)
{
    way->blocked = false;
    while (way->first && due_time(net, way) <= tr_real_seconds()) {
        parcel *item = way->first;
        ssize_t sent = send(way->to, item->bytes + item->sent, item->size - item->sent, MSG_DONTWAIT | MSG_NOSIGNAL);
        if (sent <= 0)
            return way->blocked = sent < 0 && errno == EAGAIN;
        item->sent += (size_t)sent;
        if (item->sent == item->size)
            drop_first(way);
    }
    return true;
}

static void cut(relay *net, size_t index)
{
    for (int i = 0; i < 2; i++) {
        lane *way = &net->pairs.items[index].lanes[i];
        while (way->first)
            drop_first(way);
        close(way->from);
    }
    net->pairs.items[index] = net->pairs.items[--net->pairs.count];
}

static void cut_all(relay *net)
{
    while (net->pairs.count)
        cut(net, 0);
}

static bool obey_input(relay *net)
{
    char line[64];
    if (!fgets(line, sizeof line, stdin))
        return false;
    if (tr_starts_with(line, "stall "))
        net->stalled_until = tr_real_seconds() + strtod(line + 6, NULL) / 1000;
    else if (tr_starts_with(line, "cut"))
        cut_all(net);
    return true;
}

static bool has_room(const lane *way)
{
    return !way->ended && way->held < MOST_HELD;
}

/* False when it is time to end. */
static bool wait_for_work(relay *net)
{
    TR_ARRAY(struct pollfd) watched = {0};
    TR_PUSH(watched, (struct pollfd){STDIN_FILENO, POLLIN});
    TR_PUSH(watched, (struct pollfd){net->listener, POLLIN});
    double now = tr_real_seconds(), wake = now + 0.1;
    TR_EACH (pair, net->pairs)
        for (const lane *way = pair->lanes; way < pair->lanes + 2; way++) {
            TR_PUSH(watched, (struct pollfd){has_room(way) ? way->from : -1, POLLIN});
            TR_PUSH(watched, (struct pollfd){way->blocked ? way->to : -1, POLLOUT});
            wake = way->blocked ? wake : fmin(wake, due_time(net, way));
        }
    poll(watched.items, watched.count, (int)ceil(fmax(wake - now, 0) * 1000));
    bool has_input = watched.items[0].revents, has_arrival = watched.items[1].revents;
    free(watched.items);
    if (has_arrival)
        admit(net);
    return !has_input || obey_input(net);
}

static void move_bytes(relay *net)
{
    double now = tr_real_seconds();
    if (net->stall > 0 && now >= net->next_stall) {
        net->stalled_until = fmax(net->stalled_until, now + net->stall);
        net->next_stall = now + net->stall + net->every * (0.5 + chance(net));
    }
    for (size_t i = net->pairs.count; i-- > 0;) {
        lane *lanes = net->pairs.items[i].lanes;
        for (lane *way = lanes; way < lanes + 2; way++)
            if (has_room(way))
                take_in(net, way);
        if (!pass_on(net, &lanes[0]) || !pass_on(net, &lanes[1]))
            cut(net, i);
    }
}

static double option(char **words, const char *name, double otherwise)
{
    for (; *words && words[1]; words += 2)
        if (strcmp(*words, name) == 0)
            return strtod(words[1], NULL);
    return otherwise;
}

int main(int count, char **words)
{
    TR_REQUIRE(count >= 2 && count % 2 == 0);
    relay net = {
        .delay = option(words + 2, "-delay", 0) / 1000,
        .jitter = option(words + 2, "-jitter", 0) / 1000,
        .stall = option(words + 2, "-stall", 0) / 1000,
        .every = option(words + 2, "-every", 2000) / 1000,
        .seed = (uint64_t)option(words + 2, "-seed", 1) << 32,
        .listener = socket(AF_INET, SOCK_STREAM, 0),
        .target = (int)strtol(words[1], NULL, 10),
    };
    net.next_stall = tr_real_seconds() + net.every;
    struct sockaddr_in own = loopback(0);
    TR_REQUIRE(bind(net.listener, (struct sockaddr *)&own, sizeof own) == 0 && listen(net.listener, SOMAXCONN) == 0);
    getsockname(net.listener, (struct sockaddr *)&own, &(socklen_t){sizeof own});
    printf("%u\n", ntohs(own.sin_port));
    fflush(stdout);
    setvbuf(stdin, NULL, _IONBF, 0); /* or poll would miss lines that are waiting in the buffer */
    while (wait_for_work(&net))
        move_bytes(&net);
    cut_all(&net);
    free(net.pairs.items);
    return 0;
}
