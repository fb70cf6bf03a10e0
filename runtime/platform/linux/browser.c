/* Hands a URL to xdg-open, with no shell. */
#include "base/text.h"
#include "base/thread.h"
#include "ui/platform.h"

#include <fcntl.h>
#include <spawn.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

extern char **environ;

/* xdg-open may last as long as the browser does. */
static void *reap(void *child)
{
    waitpid(*(pid_t *)child, NULL, 0);
    free(child);
    return NULL;
}

bool tr_open_in_browser(const char *url, tr_error *err)
{
    if (!tr_is_url(url))
        return tr_fail(err, TR_VALUE, "only http and https links are opened");
    posix_spawn_file_actions_t files;
    posix_spawn_file_actions_init(&files);
    posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
    posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
    /* In a group of its own, Ctrl-C in our terminal spares it. */
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
    char program[] = "xdg-open", *words[] = {program, tr_copy_text(url), NULL};
    pid_t child;
    int fault = posix_spawnp(&child, program, &files, &attributes, words, environ);
    free(words[1]);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&files);
    if (fault)
        return tr_fail(err, TR_FILE, "cannot run xdg-open to show the link: %s; it comes with xdg-utils",
                       strerror(fault));
    pthread_detach(tr_start_thread(reap, tr_copy(&child, sizeof child)));
    return true;
}
