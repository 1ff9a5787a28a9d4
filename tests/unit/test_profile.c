#include <math.h>

#include "sim/profile/cells.h"
#include "sim/profile/profile.h"

static void test_the_preloads_file(void)
{
    g_autoptr(Profile) profile =
        profile_parse("collective,ranks,nodes,ppn,bytes,commutative,calls,time_us\n"
                      "allreduce,6,3,2,1048576,no,40,1234.567\nbarrier,6,3,2,0,,7,10.500\n",
                      "p", NULL);
    const ProfileRow *rows = (const ProfileRow *)profile->rows->data;
    g_assert_cmpuint(profile->rows->len, ==, 2);
    g_assert_true(rows[0].collective == COLL_ALLREDUCE && rows[0].ranks == 6 &&
                  rows[0].nodes == 3 && rows[0].ppn == 2 && rows[0].bytes == 1 << 20 &&
                  rows[0].noncommutative && rows[0].calls == 40 && rows[0].time_us == 1234.567);
    g_assert_true(rows[1].collective == COLL_BARRIER && !rows[1].noncommutative &&
                  rows[1].time_us == 10.5);
}

/* Each has 12,000 allreduces of 4096 bytes on 64 ranks, and 3 barriers. */
static void test_tables_as_people_copy_them(void)
{
    static const char *const texts[] = {
        "collective ranks bytes calls\nallreduce 64 4096 12000\nbarrier 64 0 3\n",
        "Function\tRanks\tBytes\tCalls\nMPI_Allreduce\t64\t4096\t12,000\nMPI_Barrier\t64\t\t3\n",
        "Call;Procs;Size;Count\r\nALLREDUCE;64;4.096;12.000\r\nBARRIER;64;-;3\r\n",
        "Name,Tasks,Size (KiB),Visits\nPMPI_Allreduce(),64,4,\"12,000\"\nmpi_barrier_,64,0,3\n",
        "| MPI call | Comm size | Avg size | # calls |\n|---|---|---|---|\n"
        "| Allreduce | 64 | 4095.7 | 12 000 |\n| Barrier | 64 | n/a | 3 |\n",
        "Calls by size, run 7\n\nMPI function  Comm size  Message size  Number of calls  % time\n"
        "MPI_Allreduce  64  4 KB  12k  80.5\nMPI_Iallreduce 64 8 1 0.1\nMPI_Wait 9\n"
        "MPI_Barrier  64  3  0.1\nMPI_Bcast 64 8 0 0\nTotal of all the calls: 12,013 in 3 s\n"};
    for (guint i = 0; i < G_N_ELEMENTS(texts); i++) {
        g_autoptr(GError) error = NULL;
        g_test_message("%s", texts[i]);
        g_autoptr(Profile) profile = profile_parse(texts[i], "p", &error);
        g_assert_no_error(error);
        const ProfileRow *rows = (const ProfileRow *)profile->rows->data;
        g_assert_cmpuint(profile->rows->len, ==, 2);
        g_assert_cmpuint(profile->passed_over->len, ==, i + 1 == G_N_ELEMENTS(texts) ? 3 : 0);
        g_assert_true(rows[0].collective == COLL_ALLREDUCE && rows[0].ranks == 64 &&
                      rows[0].bytes == 4096 && rows[0].calls == 12000 && isnan(rows[0].time_us));
        g_assert_true(rows[1].collective == COLL_BARRIER && rows[1].calls == 3);
    }
}

static void test_times(void)
{
    static const char *const columns[][2] = {{"Time (s)", "1.5"},
                                             {"total time [ms]", "1,500.0"},
                                             {"Time", "1,5 s"},
                                             {"Avg time (ms)", "150"}};
    for (guint i = 0; i < G_N_ELEMENTS(columns); i++) {
        g_autofree char *text = g_strdup_printf("call;ranks;bytes;calls;%s\nbcast;4;8;10;%s\n",
                                                columns[i][0], columns[i][1]);
        g_autoptr(Profile) profile = profile_parse(text, "p", NULL);
        g_assert_cmpfloat(g_array_index(profile->rows, ProfileRow, 0).time_us, ==, 1.5e6);
    }
    g_autoptr(Profile) bare = profile_parse("call,bytes,calls,Time\nbcast,8,10,3\n", "p", NULL);
    g_assert_true(isnan(g_array_index(bare->rows, ProfileRow, 0).time_us));
    g_assert_cmpstr(bare->unread_time, ==, "Time");
}

#define HEAD "collective\tranks\tbytes\tcalls\n"

static void test_bad_profiles(void)
{
    static const char *const cases[][2] = {
        {"", "p is empty"},
        {"bcast 4 8 1\n", "has no header"},
        {"collective,ranks,total bytes,calls\nbcast,4,8,1\n", "no column named bytes"},
        {HEAD "MPI_Send\t4\t8\t1\n", "no calls of a collective"},
        {HEAD "bcast\t4\t8\t1\nallreduse\t4\t8\t1\n", "p:3: unknown collective"},
        {HEAD "bcast\t4\t-8\t1\n", "p:2: column bytes"},
        {HEAD "bcast\t4\t\t1\n", "the cell is empty"},
        {HEAD "bcast\t4\t8 ms\t1\n", "not a number"},
        {HEAD "bcast\t4\t1.024\t1\n", "decimals or thousands"},
        {HEAD "bcast\t4\t8\t1.5\n", "not a whole number"},
        {HEAD "bcast\t4-\t8\t1\n", "not a number"},
        {HEAD "bcast\t0\t8\t1\n", "at least 1"},
        {HEAD "bcast\t4\t8\t1\t9\n", "5 cells"},
        {HEAD "bcast\tall\tsmall\tmany\nbcast\t4\t8\t1\n", "has no numbers"},
        {"collective ranks bytes calls\nbcast 4 1\n", "3 cells"},
        {"collective,ranks,nodes,ppn,bytes,calls\nbcast,9,2,4,8,1\n", "do not fit"},
        {"collective,ranks,bytes,calls,commutative\nreduce,4,8,1,maybe\n", "neither yes nor no"}};
    for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autoptr(GError) error = NULL;
        g_assert_null(profile_parse(cases[i][0], "p", &error));
        g_test_message("%s", error->message);
        g_assert_nonnull(strstr(error->message, cases[i][1]));
    }
}

static void test_merging_keeps_the_calls_and_the_data(void)
{
    enum { SIZES = 8191 };
    g_autoptr(GArray) cells = g_array_new(FALSE, FALSE, sizeof(ProfileCell));
    for (gint64 count = SIZES; count > 0; count--) {
        ProfileCell cell = {{.ranks = 4, .count = count}, count, count, 2, 1};
        g_array_append_val(cells, cell);
    }
    profile_cells_merge(cells);
    g_assert_cmpuint(cells->len, <, 40);
    double calls = 0, elements = 0;
    for (guint i = 0; i < cells->len; i++) {
        const ProfileCell *cell = &g_array_index(cells, ProfileCell, i);
        g_assert_cmpfloat(cell->max_bytes, <, 1.5 * (double)cell->min_bytes);
        g_assert_true(cell->min_bytes != 4096 || cell->max_bytes == 4096);
        calls += cell->calls;
        elements += cell->calls * (double)cell->call.count;
    }
    g_assert_cmpfloat(calls, ==, 2 * SIZES);
    g_assert_cmpfloat_with_epsilon(elements / SIZES / (SIZES + 1), 1, 1e-3);
}

int main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/profile/preload", test_the_preloads_file);
    g_test_add_func("/profile/copied", test_tables_as_people_copy_them);
    g_test_add_func("/profile/times", test_times);
    g_test_add_func("/profile/bad", test_bad_profiles);
    g_test_add_func("/profile/merging", test_merging_keeps_the_calls_and_the_data);
    return g_test_run();
}
