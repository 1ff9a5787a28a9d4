#include "sim/native/bench/check_rank.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "sim/native/bench/check_data.h"
#include "sim/native/check/launch.h"

enum { TAG_PASSED = ROUNDS_OF_SUSPECT, LINE_BYTES = 512 };

static const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGALRM};

/* Made ahead, since a signal may come with the heap in ruins. */
static char last_lines[G_N_ELEMENTS(fatal_signals)][LINE_BYTES];

static void say(const char *line)
{
    if (write(STDOUT_FILENO, line, strlen(line)) < 0)
        _exit(1);
}

static G_NORETURN G_GNUC_PRINTF(2, 3) void give_up(const char *word, const char *format, ...)
{
    char detail[LINE_BYTES / 2], line[LINE_BYTES];
    va_list arguments;
    va_start(arguments, format);
    g_vsnprintf(detail, sizeof(detail), format, arguments);
    va_end(arguments);
    g_snprintf(line, sizeof(line), LAUNCH_MARK "%s %s\n", word, g_strdelimit(detail, "\n", ' '));
    say(line);
    _exit(1);
}

static void die(int number)
{
    for (size_t i = 0; i < G_N_ELEMENTS(fatal_signals); i++)
        if (fatal_signals[i] == number)
            say(last_lines[i]);
    _exit(1);
}

static void catch_signals(int rank, int timeout)
{
    for (size_t i = 0; i < G_N_ELEMENTS(fatal_signals); i++) {
        int number = fatal_signals[i];
        if (number == SIGALRM)
            g_snprintf(last_lines[i], LINE_BYTES, LAUNCH_MARK "hang it had not ended after %d s\n",
                       timeout);
        else
            g_snprintf(last_lines[i], LINE_BYTES, LAUNCH_MARK "crash rank %d got signal %d (%s)\n",
                       rank, number, g_strsignal(number));
        sigaction(number, &(struct sigaction){.sa_handler = die}, NULL);
    }
}

static void check_code(int code, int rank)
{
    char text[MPI_MAX_ERROR_STRING];
    int kind, length;
    if (code == MPI_SUCCESS)
        return;
    MPI_Error_class(code, &kind);
    MPI_Error_string(kind, text, &length);
    give_up(fault_names[FAULT_ERROR], "rank %d got \"%s\"", rank, text);
}

#define PASSED(argument) given->argument,
#define APPLY(function, ...) function(__VA_ARGS__)

static int invoke(CollCollective collective, const CollArguments *given)
{
    switch (collective) {
#define COLLECTIVE(ID, name, library, SIGNATURE, ...)                                              \
    case COLL_##ID:                                                                                \
        return APPLY(library, SIGNATURE(PASSED) given->comm);
#include "algorithms/base/collectives.def"
    default:
        g_assert_not_reached();
    }
}

static void try_data(const LiveCall *call, MPI_Comm comm, int rank, int round)
{
    g_auto(CheckData) data;
    check_data_init(&data, call, rank, round);
    CollArguments arguments = check_data_arguments(&data, comm);
    check_code(invoke(call->collective, &arguments), rank);
    char fault[LINE_BYTES / 2];
    if (!check_data_verify(&data, fault, sizeof(fault)))
        give_up(fault_names[FAULT_WRONG], "rank %d has %s", rank, fault);
}

/* Each rank writes to the late one as it leaves, so no such message may come before that enters. */
static void try_barrier(const LiveCall *call, MPI_Comm comm, int rank, int round)
{
    int late = live_call_root(call), early = 0;
    for (double end = MPI_Wtime() + LATE_SECONDS; rank == late && !early && MPI_Wtime() < end;)
        MPI_Iprobe(MPI_ANY_SOURCE, round, comm, &early, MPI_STATUS_IGNORE);
    if (early)
        give_up(fault_names[FAULT_WRONG], "a rank left before rank %d came", late);
    check_code(MPI_Barrier(comm), rank);
    if (rank != late)
        MPI_Send(NULL, 0, MPI_BYTE, late, round, comm);
    for (int i = 1; rank == late && i < call->ranks; i++)
        MPI_Recv(NULL, 0, MPI_BYTE, MPI_ANY_SOURCE, round, comm, MPI_STATUS_IGNORE);
}

/* Rank 0 says `line` once all have come, and only then may they go on. Collectives are under test,
 * so this uses none. */
static void meet(int rank, int ranks, const char *line)
{
    if (rank > 0) {
        MPI_Sendrecv(NULL, 0, MPI_BYTE, 0, TAG_PASSED, NULL, 0, MPI_BYTE, 0, TAG_PASSED,
                     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        return;
    }
    for (int peer = 1; peer < ranks; peer++)
        MPI_Recv(NULL, 0, MPI_BYTE, peer, TAG_PASSED, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    say(line);
    for (int peer = 1; peer < ranks; peer++)
        MPI_Send(NULL, 0, MPI_BYTE, peer, TAG_PASSED, MPI_COMM_WORLD);
}

static void make_calls(GStrv calls, int world_rank, int ranks, int timeout, int rounds)
{
    MPI_Comm comms[2] = {MPI_COMM_WORLD, MPI_COMM_NULL};
    for (char **text = calls; *text; text++) {
        LiveCall call;
        if (!live_call_decode(*text, ranks, &call))
            give_up("misfit", "the ranks run another collsim-bench");
        int reversed = call.traits[TRAIT_REVERSED];
        int rank = reversed ? ranks - 1 - world_rank : world_rank;
        alarm(timeout);
        if (comms[reversed] == MPI_COMM_NULL)
            check_code(MPI_Comm_split(MPI_COMM_WORLD, 0, rank, &comms[reversed]), rank);
        for (int round = 0; round < rounds; round++) {
            alarm(timeout);
            if (coll_collectives[call.collective].has_data)
                try_data(&call, comms[reversed], rank, round);
            else
                try_barrier(&call, comms[reversed], rank, round);
        }
        meet(world_rank, ranks, LAUNCH_MARK "passed\n");
    }
    alarm(0);
}

int check_rank_main(int argc, char **argv)
{
    if (argc != 6) {
        fputs("collsim-bench: only `collsim-bench check` runs " LAUNCH_COMMAND "\n", stderr);
        return 2;
    }
    int wanted = (int)g_ascii_strtoll(argv[2], NULL, 10), rank, ranks;
    int timeout = (int)g_ascii_strtoll(argv[3], NULL, 10);
    int rounds = (int)g_ascii_strtoll(argv[4], NULL, 10);
    g_auto(GStrv) calls = g_strsplit(argv[5], ",", -1);
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    if (ranks != wanted)
        give_up("misfit", "a job of %d ranks had %d in MPI_COMM_WORLD", wanted, ranks);
    meet(rank, ranks, LAUNCH_MARK "ready\n");
    MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN);
    catch_signals(rank, timeout);
    make_calls(calls, rank, ranks, timeout, rounds);
    MPI_Finalize();
    return 0;
}
