/* What the importer's process can no longer do. */
#include "../unit.h"

#include "import/confine.h"

#include <errno.h>
#include <fcntl.h>
#include <seccomp.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* 0, or the number of the first step that went wrong. */
static int try_confined(const char *own_path)
{
    char byte;
    int inherited = open(own_path, O_RDONLY);
    if (inherited < 0 || !tr_confine(&(tr_error){0}))
        return 1;
    if (read(inherited, &byte, 1) >= 0)
        return 2;
    if (open(own_path, O_RDONLY) >= 0 || errno != EPERM)
        return 3;
    return socket(AF_UNIX, SOCK_STREAM, 0) >= 0 || errno != EPERM ? 4 : 0;
}

/* As an emulator does, this refuses both ways of asking for a filter. */
static int try_without_seccomp(const char *own_path)
{
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ALLOW);
    if (seccomp_rule_add(filter, SCMP_ACT_ERRNO(ENOSYS), SCMP_SYS(seccomp), 0) ||
        seccomp_rule_add(filter, SCMP_ACT_ERRNO(EINVAL), SCMP_SYS(prctl), 0) || seccomp_load(filter))
        return 1;
    tr_error err;
    return tr_confine(&err) ? 2 : strstr(err.message, "built for this machine's own processor") ? 0 : 3;
}

static void assert_passes_in_child(int (*attempt)(const char *own_path), const char *own_path)
{
    pid_t child = fork();
    if (child == 0)
        _exit(attempt(own_path));
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

static void it_opens_no_file_or_socket(void **state)
{
    assert_passes_in_child(try_confined, *state);
}

static void without_seccomp_it_says_what_to_do(void **state)
{
    assert_passes_in_child(try_without_seccomp, *state);
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(it_opens_no_file_or_socket, arguments[0]),
                                       cmocka_unit_test(without_seccomp_it_says_what_to_do)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
