/* What the importer's process can no longer do. */
#include "unit.h"

#include "import/confine.h"

#include <errno.h>
#include <fcntl.h>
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

static void it_opens_no_file_or_socket(void **state)
{
    pid_t child = fork();
    if (child == 0)
        _exit(try_confined(*state));
    int status = -1;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status, 0);
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(it_opens_no_file_or_socket, arguments[0])};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
