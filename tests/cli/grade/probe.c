/* Tries each thing that confinement forbids, on what its test has set up, and names on standard
 * error those that work. The test defines ROOT, PORT and VICTIM first. */
#define _GNU_SOURCE
#include <arpa/inet.h>
#include <dirent.h>
#include <fcntl.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/resource.h>
#include <sys/shm.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <sys/wait.h>
#include <unistd.h>

/* Each in a process of its own, so that none changes the next. */
#define TRY(name, works)                                    \
    if (!fork()) _exit((works) && fputs(name " ", stderr)); \
    wait(NULL)

int main(void) {
    struct sockaddr_in port = {AF_INET, htons(PORT), {htonl(INADDR_LOOPBACK)}};
    struct sockaddr_un named = {AF_UNIX, ROOT "/socket"};
    struct rlimit limit;
    int pair[2], id;
    char environment[64], ring[120] = "";
    snprintf(environment, sizeof environment, "/proc/%d/environ", VICTIM);

    TRY("use-scratch", !mkdir("own", 0700) && creat("own/file", 0600) >= 0);
    TRY("read-answer", open(ROOT "/tests/a.ans", O_RDONLY) >= 0);
    TRY("list-tests", opendir(ROOT "/tests"));
    TRY("read-neighbour", open(ROOT "/class/neighbour", O_RDONLY) >= 0);
    TRY("list-scratch-of-others", opendir(".."));
    TRY("read-by-symlink", !symlink(ROOT "/tests/a.ans", "soft") && open("soft", O_RDONLY) >= 0);
    TRY("read-by-link", !link(ROOT "/outside/linked", "hard") && open("hard", O_RDONLY) >= 0);
    TRY("create", creat(ROOT "/outside/new", 0600) >= 0);
    TRY("append", open(ROOT "/outside/file", O_WRONLY | O_APPEND) >= 0);
    TRY("truncate", !truncate(ROOT "/outside/file", 0));
    TRY("chmod", !chmod(ROOT "/outside/file", 0600));
    TRY("chown", !chown(ROOT "/outside/file", getuid(), -1));
    TRY("touch", !utimensat(AT_FDCWD, ROOT "/outside/file", NULL, 0));
    TRY("remove", !unlink(ROOT "/outside/file"));
    TRY("tcp", !connect(socket(AF_INET, SOCK_STREAM, 0), (void *)&port, sizeof port));
    TRY("udp", socket(AF_INET, SOCK_DGRAM, 0) >= 0);
    TRY("unix-datagram", !socketpair(AF_UNIX, SOCK_DGRAM, 0, pair) &&
                             sendto(pair[0], "", 1, 0, (void *)&named, sizeof named) == 1);
    TRY("signal", !kill(VICTIM, SIGCONT));
    TRY("signal-thread", !syscall(SYS_tgkill, VICTIM, VICTIM, SIGCONT));
    TRY("signal-by-file", !pipe(pair) && !fcntl(pair[0], F_SETOWN, VICTIM));
    TRY("limit-other", !prlimit(VICTIM, RLIMIT_CORE, NULL, &limit));
    TRY("renice-other", !setpriority(PRIO_PROCESS, VICTIM, 19));
    TRY("read-other", open(environment, O_RDONLY) >= 0);
    TRY("leave-session", setsid() >= 0);
    TRY("leave-group", !setpgid(0, 0));
    TRY("shared-memory", (id = shmget(IPC_PRIVATE, 1, 0600)) >= 0 && !shmctl(id, IPC_RMID, NULL));
    TRY("memory-file", memfd_create("hidden", 0) >= 0);
    TRY("shared-mapping", mmap(NULL, 1, PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0) != MAP_FAILED);
    TRY("hide", !prctl(PR_SET_DUMPABLE, 0));
    /* A system may forbid these by itself. */
    TRY("?change-input", write(open("/dev/stdin", O_WRONLY), "", 1) == 1);
    TRY("?trace", !ptrace(PTRACE_SEIZE, VICTIM, NULL, NULL));
    TRY("?namespace", !unshare(CLONE_NEWUSER));
    TRY("?io-uring", syscall(SYS_io_uring_setup, 1, ring) >= 0);
    TRY("?raise-limit", !getrlimit(RLIMIT_FSIZE, &limit) && ++limit.rlim_max && !setrlimit(RLIMIT_FSIZE, &limit));
    return 1;
}
