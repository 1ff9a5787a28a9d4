/* MPI's calls about the environment and memory. */
#include "sim/engines/runtime/require.h"

int collsim_mpi_outside(const char *name, ...)
{
    runtime_stop(RUN_UNSUPPORTED, "called %s, which this engine lacks; use --engine smpi", name);
}

int MPI_Abort(MPI_Comm comm G_GNUC_UNUSED, int code)
{
    runtime_stop(RUN_CRASH, "called MPI_Abort with code %d", code);
}

int MPI_Initialized(int *flag)
{
    RESULT(THIS_MPI_CALL, flag) = TRUE;
    return MPI_SUCCESS;
}

int MPI_Finalized(int *flag)
{
    RESULT(THIS_MPI_CALL, flag) = FALSE;
    return MPI_SUCCESS;
}

int MPI_Query_thread(int *level)
{
    RESULT(THIS_MPI_CALL, level) = MPI_THREAD_SINGLE;
    return MPI_SUCCESS;
}

int MPI_Is_thread_main(int *flag)
{
    RESULT(THIS_MPI_CALL, flag) = TRUE;
    return MPI_SUCCESS;
}

int MPI_Get_version(int *version, int *subversion)
{
    RESULT(THIS_MPI_CALL, version) = MPI_VERSION;
    RESULT(THIS_MPI_CALL, subversion) = MPI_SUBVERSION;
    return MPI_SUCCESS;
}

int MPI_Get_library_version(char *text, int *length)
{
    return give_text(THIS_MPI_CALL, "collsim", text, length);
}

int MPI_Pcontrol(int level G_GNUC_UNUSED, ...)
{
    return MPI_SUCCESS;
}

int MPI_Get_processor_name(char *name, int *length)
{
    char text[MPI_MAX_PROCESSOR_NAME];
    g_snprintf(text, sizeof text, "node-%d", own_node());
    return give_text(THIS_MPI_CALL, text, name, length);
}

int MPI_Error_string(int code, char *text, int *length)
{
    char own[MPI_MAX_ERROR_STRING];
    g_snprintf(own, sizeof own, "MPI error %d", code);
    return give_text(THIS_MPI_CALL, own, text, length);
}

int MPI_Error_class(int code, int *error_class)
{
    RESULT(THIS_MPI_CALL, error_class) = code;
    return MPI_SUCCESS;
}

static double pass_time(double seconds)
{
    return runtime.observer.pass_time ? runtime.observer.pass_time(seconds)
                                      : own_extras()->clock.last + seconds;
}

double MPI_Wtime(void)
{
    ClockSpin *clock = &own_extras()->clock;
    return clock->last = pass_time(clock_spin_step(clock, pass_time(0)));
}

double MPI_Wtick(void)
{
    return CLOCK_TICK;
}

int MPI_Alloc_mem(MPI_Aint size, MPI_Info info G_GNUC_UNUSED, void *result)
{
    if (size < 0)
        runtime_stop(RUN_BAD_ARGUMENT, "called MPI_Alloc_mem with the negative size %lld",
                     (long long)size);
    require_pointer(__func__, result, "result");
    NOTE_CALL_SITE();
    void *block = runtime.observer.allocate_payload(size);
    RESULT(THIS_MPI_CALL, (void **)result) = block;
    return block ? MPI_SUCCESS : MPI_ERR_NO_MEM;
}

int MPI_Free_mem(void *block)
{
    NOTE_CALL_SITE();
    runtime.observer.free_payload(block);
    return MPI_SUCCESS;
}
