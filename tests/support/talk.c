/* A WebSocket client for tests.
 *   usage: talk URL          the socket's own, such as http://127.0.0.1:7480/socket
 * It obeys lines on standard input, from when the socket has opened, and ends when that closes:
 *   text MESSAGE             sends the rest of the line
 *   hex 01ff                 sends those bytes as a binary message
 *   fill SIZE                sends that many x as a text message
 *   repeat N LINE            one of those three, N times, as fast as they are taken
 *   binary                   from now on, prints `binary HEX` for each binary message
 *   deaf                     stops reading at once, and so answering pings; more than the kernel takes is not sent
 *   hear                     reads again
 *   close                    closes the socket, and ends
 * It prints each text message on a line. When the socket closes it prints `closed`, and ends. TALK_WHY=1 adds why. */
#include "base/text.h"
#include "net/socket/socket.h"

#include <poll.h>
#include <stdio.h>
#include <unistd.h>

enum { MOST_AHEAD = 1 << 20 };

typedef struct {
    tr_loop *loop;
    tr_socket *socket; /* NULL once it has closed */
    bool opened, deaf, shows_binary, done;
    tr_buffer input;
} talker;

static void opened(void *owner)
{
    ((talker *)owner)->opened = true;
}

static void message(void *owner, const char *bytes, size_t size, bool binary)
{
    if (!binary) {
        puts(bytes);
    } else if (((talker *)owner)->shows_binary) {
        fputs("binary ", stdout);
        for (size_t i = 0; i < size; i++)
            printf("%02x", (unsigned char)bytes[i]);
        putchar('\n');
    }
}

static void closed(void *owner, const char *why)
{
    ((talker *)owner)->socket = NULL;
    if (getenv("TALK_WHY"))
        printf("closed: %s\n", why);
    else
        puts("closed");
}

static tr_buffer message_of(const char *line)
{
    tr_buffer bytes = {0};
    if (tr_starts_with(line, "text ")) {
        tr_buffer_append(&bytes, line + 5, strlen(line + 5));
    } else if (tr_starts_with(line, "fill ")) {
        for (long left = strtol(line + 5, NULL, 10); left > 0; left--)
            TR_PUSH(bytes, 'x');
    } else {
        TR_REQUIRE(tr_starts_with(line, "hex"));
        for (line += 3; *(line += strspn(line, " ")) && line[1]; line += 2)
            TR_PUSH(bytes, (char)strtol((char[]){line[0], line[1], '\0'}, NULL, 16));
    }
    return bytes;
}

static void send_times(talker *talk, const char *line, long times)
{
    tr_buffer bytes = message_of(line);
    for (long i = 0; i < times && talk->socket; i++) {
        tr_socket_send(talk->socket, bytes.items, bytes.count, tr_starts_with(line, "hex"));
        if (!talk->deaf && i % 256 == 255)
            tr_loop_run(talk->loop, 0);
        while (!talk->deaf && talk->socket && tr_socket_backlog(talk->socket) > MOST_AHEAD)
            tr_loop_run(talk->loop, 0.01);
    }
    free(bytes.items);
}

static void obey(talker *talk, char *line)
{
    if (strcmp(line, "binary") == 0) {
        talk->shows_binary = true;
    } else if (strcmp(line, "deaf") == 0 || strcmp(line, "hear") == 0) {
        talk->deaf = line[0] == 'd';
    } else if (strcmp(line, "close") == 0) {
        talk->done = true;
    } else if (tr_starts_with(line, "repeat ")) {
        long times = strtol(line + 7, &line, 10);
        send_times(talk, line + strspn(line, " "), times);
    } else if (*line) {
        send_times(talk, line, 1);
    }
}

static void read_input(talker *talk)
{
    char block[1 << 16];
    if (poll(&(struct pollfd){STDIN_FILENO, POLLIN}, 1, talk->deaf ? 100 : 0) <= 0)
        return;
    ssize_t size = read(STDIN_FILENO, block, sizeof block);
    talk->done = size <= 0;
    tr_buffer_append(&talk->input, block, size > 0 ? (size_t)size : 0);
    char *line = talk->input.items, *last = line + talk->input.count;
    for (char *end; !talk->done && (end = memchr(line, '\n', (size_t)(last - line))); line = end + 1) {
        *end = '\0';
        obey(talk, line);
    }
    talk->input.count = (size_t)(last - line);
    memmove(talk->input.items, line, talk->input.count);
}

static void take_leave(talker *talk)
{
    for (int i = 0; i < 200 && !talk->deaf && talk->socket && tr_socket_backlog(talk->socket); i++)
        tr_loop_run(talk->loop, 0.01);
    if (talk->socket)
        tr_socket_close(talk->socket);
    tr_loop_run(talk->loop, 0);
}

int main(int count, char **words)
{
    TR_REQUIRE(count == 2);
    setvbuf(stdout, NULL, _IOLBF, 0);
    talker talk = {.loop = tr_loop_create()};
    talk.socket = tr_socket_connect(talk.loop, words[1], (tr_socket_limits){64 << 20, 256 << 20, 60},
                                    (tr_socket_handler){&talk, opened, message, closed});
    while (talk.socket && !talk.done) {
        if (!talk.deaf)
            tr_loop_run(talk.loop, 0.01);
        if (talk.opened)
            read_input(&talk);
    }
    take_leave(&talk);
    tr_loop_destroy(talk.loop);
    free(talk.input.items);
    return 0;
}
