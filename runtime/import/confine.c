/* The importer's sandbox: resource limits and a seccomp allow-list. */
#include "import/confine.h"

#include "base/memory.h"

#include <errno.h>
#include <seccomp.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

static void close_other_descriptors(void)
{
    if (syscall(SYS_close_range, 3U, ~0U, 0U) == 0)
        return;
    for (long descriptor = sysconf(_SC_OPEN_MAX); descriptor > STDERR_FILENO; descriptor--)
        close((int)descriptor);
}

static void limit_resources(void)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
#if !defined __SANITIZE_ADDRESS__ && !defined __SANITIZE_THREAD__ /* which reserve terabytes */
    /* A 32-bit process is within it already, and its rlim_t may not hold the number. */
    const uint64_t most = (uint64_t)16 << 30;
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur > most)
        setrlimit(RLIMIT_AS, &(struct rlimit){(rlim_t)most, (rlim_t)most});
#endif
}

static int allow_calls(scmp_filter_ctx filter)
{
    static const int harmless[] = {
        SCMP_SYS(read),
        SCMP_SYS(write),
        SCMP_SYS(writev),
        SCMP_SYS(brk),
        SCMP_SYS(munmap),
        SCMP_SYS(mremap),
        SCMP_SYS(madvise),
        SCMP_SYS(futex),
        SCMP_SYS(exit),
        SCMP_SYS(exit_group),
        SCMP_SYS(getpid),
        SCMP_SYS(gettid),
        SCMP_SYS(rt_sigreturn),
        SCMP_SYS(rt_sigprocmask),
        SCMP_SYS(rt_sigaction),
        SCMP_SYS(sigaltstack),
        SCMP_SYS(getrandom),
        SCMP_SYS(clock_gettime),
        SCMP_SYS(sched_yield),
        SCMP_SYS(restart_syscall),
        /* The 32-bit forms. libseccomp passes over a call that the processor lacks. */
        SCMP_SYS(sigreturn),
        SCMP_SYS(futex_time64),
        SCMP_SYS(clock_gettime64),
    };
    int status = 0;
    for (size_t i = 0; i < TR_COUNT(harmless) && !status; i++)
        status = seccomp_rule_add(filter, SCMP_ACT_ALLOW, harmless[i], 0);
    const int mapping[] = {SCMP_SYS(mmap), SCMP_SYS(mmap2), SCMP_SYS(mprotect)};
    for (size_t i = 0; i < TR_COUNT(mapping) && !status; i++)
        status = seccomp_rule_add(filter, SCMP_ACT_ALLOW, mapping[i], 1, SCMP_A2(SCMP_CMP_MASKED_EQ, PROT_EXEC, 0));
    /* For abort(), which signals its own process. */
    return status ? status
                  : seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(tgkill), 1,
                                     SCMP_A0(SCMP_CMP_EQ, (scmp_datum_t)getpid()));
}

static int allow_reading_open_files(scmp_filter_ctx filter)
{
    enum { EMPTY_PATH = 0x1000 }; /* AT_EMPTY_PATH, with which libc asks about a descriptor */
    static const int reading[] = {SCMP_SYS(pread64), SCMP_SYS(lseek), SCMP_SYS(fstat), SCMP_SYS(_llseek),
                                  SCMP_SYS(fstat64)};
    int status = seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(newfstatat), 1, SCMP_A3(SCMP_CMP_EQ, EMPTY_PATH));
    if (!status && sizeof(long) == 4) /* where libc's fstat is statx */
        status = seccomp_rule_add(filter, SCMP_ACT_ALLOW, SCMP_SYS(statx), 1,
                                  SCMP_A2(SCMP_CMP_MASKED_EQ, EMPTY_PATH, EMPTY_PATH));
    for (size_t i = 0; i < TR_COUNT(reading) && !status; i++)
        status = seccomp_rule_add(filter, SCMP_ACT_ALLOW, reading[i], 0);
    return status;
}

bool tr_confine(tr_error *err)
{
    return tr_confine_after(NULL, err);
}

bool tr_confine_after(void (*prepare)(void), tr_error *err)
{
    close_other_descriptors();
    limit_resources();
    if (prepare)
        prepare();
    /* Other calls fail and do not kill, since libraries look for time zones and locales and do well without. */
    scmp_filter_ctx filter = seccomp_init(SCMP_ACT_ERRNO(EPERM));
    int status = filter ? allow_calls(filter) : -ENOMEM;
    if (!status && prepare)
        status = allow_reading_open_files(filter);
    if (!status && prepare) /* which may have started threads */
        status = seccomp_attr_set(filter, SCMP_FLTATR_CTL_TSYNC, 1);
    if (!status)
        status = seccomp_load(filter);
    seccomp_release(filter);
    return !status || tr_fail(err, TR_FILE,
                              "the importer cannot confine itself with seccomp (%s), so it reads no file. Emulators "
                              "such as qemu-user and Rosetta lack seccomp: use a Troupe that was built for this "
                              "machine's own processor (in Docker, leave out --platform), or a full virtual machine",
                              strerror(-status));
}
