#include "sim/native/preload/job.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "sim/native/lib/nodes.h"
#include "sim/native/preload/buffers.h"
#include "sim/native/preload/channel.h"
#include "sim/native/preload/notice.h"
#include "sim/native/preload/profile.h"
#include "sim/native/preload/report.h"
#include "sim/native/preload/team.h"

PreloadJob preload_job;

static const char *setting(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static bool is_on(const char *name)
{
    return setting(name) && strcmp(setting(name), "0") != 0;
}

/* The lowest rank at which each of these holds, or NOBODY. */
enum { BAD_TABLE, HAS_TABLE, LACKS_TABLE, PROFILES, REPORTS, HAS_DEVICES, N_FACTS };
enum { NOBODY = INT_MAX };

static bool tables_are_equal(const LiveTable *table)
{
    uint64_t first = table->digest;
    PMPI_Bcast(&first, 1, MPI_UINT64_T, 0, MPI_COMM_WORLD);
    int other = first == table->digest ? NOBODY : preload_job.rank;
    PMPI_Allreduce(MPI_IN_PLACE, &other, 1, MPI_INT, MPI_MIN, MPI_COMM_WORLD);
    if (other == preload_job.rank)
        preload_notice("COLLSIM_TABLE: ranks 0 and %d have different tables; the MPI library's own "
                       "collectives run",
                       other);
    return other == NOBODY;
}

/* One rank says why not. */
static bool table_is_agreed(const LiveTable *table, const char *path, const char *fault,
                            const int lowest[N_FACTS])
{
    if (lowest[BAD_TABLE] == preload_job.rank)
        preload_notice("COLLSIM_TABLE: rank %d cannot use %s: %s; the MPI library's own "
                       "collectives run",
                       preload_job.rank, path, fault);
    if (lowest[BAD_TABLE] != NOBODY || lowest[HAS_TABLE] == NOBODY)
        return false;
    if (lowest[LACKS_TABLE] == preload_job.rank)
        preload_notice("COLLSIM_TABLE is set on rank %d but not on rank %d; the MPI library's own "
                       "collectives run",
                       lowest[HAS_TABLE], lowest[LACKS_TABLE]);
    return lowest[LACKS_TABLE] == NOBODY && table && tables_are_equal(table);
}

static int finish_job(MPI_Comm comm, int key, void *value, void *data)
{
    (void)comm, (void)key, (void)value, (void)data;
    preload_job.active = false;
    if (preload_job.reports)
        preload_report_finish();
    if (preload_job.profiles)
        preload_profile_finish();
    return MPI_SUCCESS;
}

/* MPI_Finalize begins by deleting the attributes of MPI_COMM_SELF, the earliest last. Libraries
 * clean up there, with collectives that another rank may call before its MPI_Finalize. */
static void finish_after_the_program(void)
{
    int key;
    PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, finish_job, &key, NULL);
    PMPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
    PMPI_Comm_free_keyval(&key);
}

/* A rank without any setting takes part too, or the others would wait for it. */
static void start_job(void)
{
    PreloadJob *job = &preload_job;
    MPI_Comm parent;
    PMPI_Comm_rank(MPI_COMM_WORLD, &job->rank);
    PMPI_Comm_get_parent(&parent);
    const char *path = setting("COLLSIM_TABLE");
    /* Spawned processes inherit the name, and would overwrite their parents' profile. */
    const char *profile = parent == MPI_COMM_NULL ? setting("COLLSIM_PROFILE") : NULL;
    char fault[COLL_MESSAGE_SIZE] = "";
    LiveTable *table = path ? live_table_load(path, fault) : NULL;

    const bool facts[N_FACTS] = {[BAD_TABLE] = path && !table,
                                 [HAS_TABLE] = table,
                                 [LACKS_TABLE] = !path,
                                 [PROFILES] = profile,
                                 [REPORTS] = is_on("COLLSIM_REPORT"),
                                 [HAS_DEVICES] =
                                     !is_on("COLLSIM_HOST_MEMORY") && preload_has_device_driver()};
    int lowest[N_FACTS];
    for (int i = 0; i < N_FACTS; i++)
        lowest[i] = facts[i] ? job->rank : NOBODY;
    PMPI_Allreduce(MPI_IN_PLACE, lowest, N_FACTS, MPI_INT, MPI_MIN, MPI_COMM_WORLD);

    if (table_is_agreed(table, path, fault, lowest))
        job->table = table;
    else
        live_table_free(table);
    job->profiles = lowest[PROFILES] != NOBODY && preload_profile_start(profile, lowest[PROFILES]);
    job->reports = job->table && lowest[REPORTS] != NOBODY;
    job->has_devices = lowest[HAS_DEVICES] != NOBODY;
    if (!job->table && !job->profiles)
        return;
    coll_find_nodes(MPI_COMM_WORLD, &job->node_map);
    preload_need(job->node_map);
    if (job->reports)
        preload_report_start();
    if (job->table)
        preload_channels_start();
    preload_teams_start();
    finish_after_the_program();
    job->active = true;
}

/* The handles of one MPI mean nothing to the other, so the program would crash. */
static void refuse_another_mpi(void)
{
    enum { LONGEST_OF_ANY_MPI = 8192 };
#ifdef OPEN_MPI
    const bool for_open_mpi = true;
#else
    const bool for_open_mpi = false;
#endif
    char version[LONGEST_OF_ANY_MPI + MPI_MAX_LIBRARY_VERSION_STRING] = "";
    int length;
    PMPI_Get_library_version(version, &length);
    version[strcspn(version, ",\n")] = '\0';
    if (strstr(version, for_open_mpi ? "MPICH" : "Open MPI")) {
        preload_notice("this libcollsim-preload was built for another MPI than the program's (%s)",
                       version);
        exit(EXIT_FAILURE);
    }
}

int MPI_Init(int *argc, char ***argv)
{
    refuse_another_mpi();
    int code = PMPI_Init(argc, argv);
    if (code == MPI_SUCCESS)
        start_job();
    return code;
}

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
    refuse_another_mpi();
    int code = PMPI_Init_thread(argc, argv, required, provided);
    if (code == MPI_SUCCESS)
        start_job();
    return code;
}
