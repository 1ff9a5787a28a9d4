#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include "tracer.h"

#include <dlfcn.h>
#include <link.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <ucontext.h>
#include <unistd.h>

enum { MAX_POINTS = 512, BREAK = 0xcc, SINGLE_STEP = 0x100, PAGE = 4096, REGISTER_ARGUMENTS = 6 };

typedef struct {
    char object[64], name[128];
    unsigned long address;
    int first, count;
    unsigned char *at, original;
} Point;

static Point points[MAX_POINTS], *stepping;
static volatile TracerMode tracer_mode;

void tracer_set_mode(TracerMode mode)
{
    tracer_mode = mode;
}

/* NOLINTBEGIN(bugprone-signal-handler): the trap is synchronous, and never inside stdio. */
static void print_entry(const Point *point, const greg_t *registers)
{
    static const int in_register[] = {REG_RDI, REG_RSI, REG_RDX, REG_RCX, REG_R8, REG_R9};
    const greg_t *stack = (const greg_t *)registers[REG_RSP];
    printf(" %s", point->name);
    for (int i = point->first; i < point->first + point->count; i++)
        printf(",%d", (int)(i < REGISTER_ARGUMENTS ? registers[in_register[i]]
                                                   : stack[1 + i - REGISTER_ARGUMENTS]));
}

static void on_trap(int signal, siginfo_t *info, void *context)
{
    (void)signal;
    (void)info;
    greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
    if (stepping) {
        *stepping->at = BREAK;
        stepping = NULL;
        registers[REG_EFL] &= ~SINGLE_STEP;
        return;
    }
    Point *point = points;
    for (; (greg_t)point->at != registers[REG_RIP] - 1; point++) {
        if (!point->at)
            _exit(3);
    }
    if (tracer_mode != TRACER_SILENT)
        print_entry(point, registers);
    if (tracer_mode == TRACER_SKIPS) {
        registers[REG_RAX] = 0;
        registers[REG_RIP] = *(greg_t *)registers[REG_RSP];
        registers[REG_RSP] += sizeof(greg_t);
        return;
    }
    stepping = point;
    *point->at = point->original;
    registers[REG_RIP]--;
    registers[REG_EFL] |= SINGLE_STEP;
}
/* NOLINTEND(bugprone-signal-handler) */

static int locate(struct dl_phdr_info *object, size_t size, void *data)
{
    (void)size;
    Point *point = data;
    const char *slash = strrchr(object->dlpi_name, '/');
    if (strncmp(slash ? slash + 1 : "-", point->object, strlen(point->object)) != 0)
        return 0;
    point->at = (unsigned char *)(object->dlpi_addr + point->address);
    return 1;
}

int tracer_start(const char *path)
{
    FILE *file = fopen(path, "r");
    if (!file)
        return 0;
    sigaction(SIGTRAP, &(struct sigaction){.sa_sigaction = on_trap, .sa_flags = SA_SIGINFO}, NULL);
    int planted = 1;
    for (Point *point = points; planted && point < points + MAX_POINTS - 1 &&
                                fscanf(file, "%63s %lx %127s %d %d", point->object, &point->address,
                                       point->name, &point->first, &point->count) == 5;
         point++) {
        planted =
            dl_iterate_phdr(locate, point) && mprotect(point->at - (size_t)point->at % PAGE, PAGE,
                                                       PROT_READ | PROT_WRITE | PROT_EXEC) == 0;
        if (planted) {
            point->original = *point->at;
            *point->at = BREAK;
        }
    }
    return fclose(file) == 0 && planted;
}

/* In rare runs a thread of Open MPI outlives its component, and crashes once that is unloaded. */
int dlclose(void *handle)
{
    (void)handle;
    return 0;
}

/* UCX spins while it waits, which crawls with more ranks than cores. */
unsigned ucp_worker_progress(void *worker);
unsigned ucp_worker_progress(void *worker)
{
    static unsigned (*progress)(void *);
    if (!progress)
        *(void **)&progress = dlsym(dlopen("libucp.so.0", RTLD_LAZY), "ucp_worker_progress");
    unsigned events = progress(worker);
    if (!events)
        sched_yield();
    return events;
}
