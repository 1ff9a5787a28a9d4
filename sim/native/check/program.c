#include "sim/native/check/program.h"

#include <string.h>

#include "models/support/shell.h"
#include "sim/native/check/part.h"

static void write_opening(GString *text, const LiveCall *call, const char *heading,
                          char *const *environment)
{
    g_string_printf(text, "%s\n * mpicc this.c && mpirun -n %d %s", heading, call->ranks,
                    *environment ? "env " : "");
    for (; *environment; environment++) {
        g_autofree char *word = shell_word(*environment);
        g_string_append_printf(text, "%s ", word);
    }
    /* A word with a star is in quotes, so the shell joins these again. */
    g_string_replace(text, "*/", "*''/", 0);
    g_string_replace(text, "/*", "/''*", 0);
    g_string_prepend(text, "/* ");
    g_string_append_printf(text,
                           "./a.out */\n"
                           "#include <mpi.h>\n#include <stdint.h>\n#include <stdio.h>\n"
                           "#include <stdlib.h>\n#include <string.h>\n\n"
                           "enum { RANKS = %d, ROUNDS = %d, GUARD = %d };\n",
                           call->ranks, ROUNDS_OF_SUSPECT, GUARD_BYTES);
}

static void write_values(GString *text, const LiveCall *call)
{
    static const char *const results[N_OPS] = {
        "a + b", "a > b ? a : b", "a ^ b", "a + b",
        "((a >> 32) * (b >> 32)) << 32 | (uint32_t)((b >> 32) * a + b)"};
    g_autofree char *limit = g_strdup_printf(" %% %" G_GUINT64_FORMAT "u", part_value_limit(call));
    g_string_append_printf(
        text,
        "\nstatic Word input(int round, int rank, int block, long i)\n{\n"
        "    uint64_t x = (((i * RANKS + rank) * RANKS + block) * ROUNDS + round + 1) * "
        "0x9e3779b97f4a7c15u;\n"
        "    return (Word)(((x ^ x >> 29) | 1ull << 32)%s);\n}\n",
        part_value_limit(call) ? limit : "");
    if (coll_collectives[call->collective].reduces)
        g_string_append_printf(text,
                               "\nstatic Word combine(Word a, Word b)\n{\n    return %s;\n}\n",
                               results[call->traits[TRAIT_OP]]);
    if (call->traits[TRAIT_OP] >= OP_COMMUTATIVE)
        g_string_append(text,
                        "\nstatic void operate(void *in, void *inout, int *count, MPI_Datatype "
                        "*type)\n{\n"
                        "    (void)type;\n"
                        "    for (long i = 0; i < (long)*count * own.words; i++)\n"
                        "        *at(inout, own, i) = combine(*at(in, own, i), *at(inout, own, "
                        "i));\n}\n");
}

static void write_layouts(GString *text, const LiveCall *call)
{
    const LiveType *type = &live_types[call->traits[TRAIT_TYPE]];
    g_string_append_printf(text,
                           "typedef %s Word;\n"
                           "typedef struct { int words, stride, offset, extent; } Layout;\n"
                           "static const Layout own = {%d, %d, %d, %d}%s;\n\n"
                           "static Word *at(void *buffer, Layout l, long i)\n{\n"
                           "    return (Word *)((char *)buffer + l.offset + i / l.words * l.extent "
                           "+ i %% l.words * l.stride);\n}\n",
                           type->c_word, type->words, type->stride, type->offset, type->extent,
                           call->traits[TRAIT_MIX] ? ", plain = {1, 8, 0, 8}" : "");
}

static void write_runs(GString *text, const Part *parts, int ranks)
{
    static const char *const kinds[] = {"INPUT", "RESULT", "UNDEFINED"};
    g_string_append(text,
                    "\n/* Runs of words: one block of the ranks from first to last, reduced. */\n"
                    "enum { SEND, RECV, INPUT, RESULT, UNDEFINED };\n"
                    "static const struct Run { int rank, kind, side; long start, length; "
                    "int first, last, block; } runs[] = {\n");
    for (int rank = 0; rank < ranks; rank++) {
        for (guint i = 0; i < parts[rank].runs->len; i++) {
            const WordRun *run = &g_array_index(parts[rank].runs, WordRun, i);
            g_string_append_printf(
                text, "    {%d, %s, %s, %" G_GINT64_FORMAT ", %" G_GINT64_FORMAT ", %d, %d, %d},\n",
                rank, kinds[run->kind], run->side == SIDE_SEND ? "SEND" : "RECV", run->start,
                run->length, run->first, run->last, run->block);
        }
    }
    g_string_append(text, "    {.rank = -1}};\n");
}

static char *list_text(const int *numbers, int length)
{
    GString *text = g_string_new("(const int[]){");
    for (int i = 0; i < length; i++)
        g_string_append_printf(text, "%s%d", i ? ", " : "", numbers[i]);
    return g_string_free(g_string_append_c(text, '}'), FALSE);
}

static char *argument_text(const LiveCall *call, const Part *part, const char *name)
{
    gboolean sends = g_str_has_prefix(name, "send");
    const Side *side = &part->sides[sends ? SIDE_SEND : SIDE_RECV];
    if (g_str_equal(name, "root"))
        return g_strdup_printf("%d", live_call_root(call));
    if (g_str_has_suffix(name, "buf"))
        return g_strdup(side->in_place   ? "MPI_IN_PLACE"
                        : side->nonsense ? "NULL"
                        : sends          ? "send"
                                         : "recv");
    gboolean nonsense = side->nonsense && !coll_collectives[call->collective].reduces;
    if (g_str_has_suffix(name, "count"))
        return g_strdup_printf("%d", nonsense ? -1 : side->count);
    if (g_str_has_suffix(name, "type"))
        return g_strdup(nonsense                          ? "MPI_DATATYPE_NULL"
                        : side->type < FIRST_DERIVED_TYPE ? live_types[side->type].mpi_word
                                                          : "type");
    static const char *const op_words[N_OPS] = {"MPI_SUM", "MPI_MAX", "MPI_BXOR", "op", "op"};
    if (g_str_equal(name, "op"))
        return g_strdup(op_words[call->traits[TRAIT_OP]]);
    return nonsense ? g_strdup("NULL")
                    : list_text(g_str_has_suffix(name, "counts") ? side->counts : side->displs,
                                call->ranks);
}

static char *call_text(const LiveCall *call, const Part *part)
{
    GString *text = g_string_new(live_function(call->collective));
    g_auto(GStrv) names = g_strsplit(live_signature(call->collective), ", ", -1);
    g_string_append_c(text, '(');
    for (char **name = names; **name; name++) {
        g_autofree char *argument = argument_text(call, part, *name);
        g_string_append_printf(text, "%s, ", argument);
    }
    return g_string_free(g_string_append(text, "comm);"), FALSE);
}

static void write_calls(GString *text, const LiveCall *call, const Part *parts)
{
    g_autoptr(GPtrArray) lines = g_ptr_array_new_with_free_func(g_free);
    gboolean alike = TRUE;
    for (int rank = 0; rank < call->ranks; rank++) {
        g_ptr_array_add(lines, call_text(call, &parts[rank]));
        alike &= g_str_equal(lines->pdata[rank], lines->pdata[0]);
    }
    if (alike)
        g_string_append_printf(text, "        %s\n", (char *)lines->pdata[0]);
    for (int rank = 0; !alike && rank < call->ranks; rank++)
        g_string_append_printf(text, "        if (rank == %d)\n            %s\n", rank,
                               (char *)lines->pdata[rank]);
}

static void write_setup(GString *text, const LiveCall *call)
{
    const LiveType *type = &live_types[call->traits[TRAIT_TYPE]];
    g_string_append(text, "\nint main(int argc, char **argv)\n{\n"
                          "    MPI_Init(&argc, &argv);\n"
                          "    MPI_Comm comm = MPI_COMM_WORLD;\n"
                          "    int rank, ranks;\n"
                          "    MPI_Comm_rank(comm, &rank);\n"
                          "    MPI_Comm_size(comm, &ranks);\n"
                          "    if (ranks != RANKS) {\n"
                          "        printf(\"this program needs %d ranks\\n\", RANKS);\n"
                          "        MPI_Finalize();\n"
                          "        return 2;\n"
                          "    }\n");
    if (call->traits[TRAIT_REVERSED])
        g_string_append(text, "    MPI_Comm_split(MPI_COMM_WORLD, 0, -rank, &comm);\n"
                              "    MPI_Comm_rank(comm, &rank);\n");
    if (call->traits[TRAIT_TYPE] >= FIRST_DERIVED_TYPE) {
        g_string_append_printf(text,
                               "    MPI_Datatype words, type;\n"
                               "    MPI_Type_create_hindexed_block(%d, 1, (MPI_Aint[]){",
                               type->words);
        for (int i = 0; i < type->words; i++)
            g_string_append_printf(text, "%s%d", i ? ", " : "", type->offset + i * type->stride);
        g_string_append_printf(text,
                               "}, MPI_UINT64_T, &words);\n"
                               "    MPI_Type_create_resized(words, %d, %d, &type);\n"
                               "    MPI_Type_commit(&type);\n",
                               type->lower_bound, type->extent);
    }
    if (call->traits[TRAIT_OP] >= OP_COMMUTATIVE)
        g_string_append_printf(text, "    MPI_Op op;\n    MPI_Op_create(operate, %d, &op);\n",
                               call->traits[TRAIT_OP] == OP_COMMUTATIVE);
}

static void write_rounds(GString *text, const LiveCall *call, const Part *parts)
{
    static const char *const layouts[N_MIXES] = {"own, own", "own, plain", "plain, own",
                                                 "rank % 2 ? plain : own, rank % 2 ? plain : own"};
    gint64 bytes = 0;
    for (int i = 0; i < N_SIDES * call->ranks; i++)
        bytes = MAX(bytes, parts[i / N_SIDES].sides[i % N_SIDES].bytes);
    g_string_append_printf(text,
                           "    const Layout layouts[2] = {%s};\n"
                           "    const long size = %" G_GINT64_FORMAT
                           "; /* of each buffer, with its guards */\n"
                           "    for (int round = 0; round < ROUNDS; round++) {\n"
                           "        char *got = malloc(2 * size), *due = malloc(2 * size);\n"
                           "        for (int side = SEND; side <= RECV; side++)\n"
                           "            memset(got + side * size, 0x81 + 2 * rank + side, size);\n"
                           "        fill(got, NULL, size, layouts, rank, round);\n"
                           "        memcpy(due, got, 2 * size);\n"
                           "        char *send = got + GUARD, *recv = send + size;\n",
                           layouts[call->traits[TRAIT_MIX]], bytes);
    write_calls(text, call, parts);
    g_string_append(text,
                    "        fill(due, got, size, layouts, rank, round);\n"
                    "        for (long i = 0; i < 2 * size; i++)\n"
                    "            if (got[i] != due[i]) {\n"
                    "                printf(\"rank %d: byte %ld of the %s buffer is wrong\\n\", "
                    "rank, i % size - GUARD,\n"
                    "                       i < size ? \"send\" : \"receive\");\n"
                    "                return 1;\n"
                    "            }\n"
                    "        free(got);\n"
                    "        free(due);\n"
                    "    }\n");
}

static void write_fill(GString *text, const LiveCall *call)
{
    g_string_append(
        text,
        "\n/* Writes the inputs; or after the call, which left `got`, what must be there. */\n"
        "static void fill(char *buffers, char *got, long size, const Layout *layouts, int rank, "
        "int round)\n{\n"
        "    for (const struct Run *p = runs; p->rank >= 0; p++)\n"
        "        for (long i = 0; p->rank == rank && (p->kind == INPUT) == !got && i < p->length; "
        "i++) {\n"
        "            Word *word = at(buffers + p->side * size + GUARD, layouts[p->side], p->start "
        "+ "
        "i);\n"
        "            *word = input(round, p->first, p->block, i);\n");
    if (coll_collectives[call->collective].reduces)
        g_string_append(text,
                        "            for (int from = p->first + 1; from <= p->last; from++)\n"
                        "                *word = combine(*word, input(round, from, p->block, i));\n"
                        "            if (p->kind == UNDEFINED)\n"
                        "                *word = *(Word *)(got + ((char *)word - buffers));\n");
    g_string_append(text, "        }\n}\n");
}

static void write_barriers(GString *text, const LiveCall *call)
{
    g_string_append_printf(
        text,
        "    int late = %d, early = 0;\n"
        "    for (int round = 0; round < ROUNDS; round++) {\n"
        "        for (double end = MPI_Wtime() + %g; rank == late && !early && MPI_Wtime() < "
        "end;)\n"
        "            MPI_Iprobe(MPI_ANY_SOURCE, round, comm, &early, MPI_STATUS_IGNORE);\n"
        "        if (early) {\n"
        "            printf(\"a rank left the barrier before rank %%d came\\n\", late);\n"
        "            return 1;\n"
        "        }\n"
        "        MPI_Barrier(comm);\n"
        "        if (rank != late)\n"
        "            MPI_Send(NULL, 0, MPI_BYTE, late, round, comm);\n"
        "        for (int i = 1; rank == late && i < RANKS; i++)\n"
        "            MPI_Recv(NULL, 0, MPI_BYTE, MPI_ANY_SOURCE, round, comm, MPI_STATUS_IGNORE);\n"
        "    }\n",
        live_call_root(call), LATE_SECONDS);
}

char *program_for(const LiveCall *call, const char *heading, char *const *environment)
{
    GString *text = g_string_new(NULL);
    write_opening(text, call, heading, environment);
    if (coll_collectives[call->collective].has_data) {
        g_autofree Part *parts = g_new0(Part, call->ranks);
        for (int rank = 0; rank < call->ranks; rank++)
            parts[rank] = part_of(call, rank);
        write_layouts(text, call);
        write_values(text, call);
        write_runs(text, parts, call->ranks);
        write_fill(text, call);
        write_setup(text, call);
        write_rounds(text, call, parts);
        for (int rank = 0; rank < call->ranks; rank++)
            part_clear(&parts[rank]);
    } else {
        write_setup(text, call);
        write_barriers(text, call);
    }
    g_string_append(text, "    MPI_Finalize();\n    return 0;\n}\n");
    return g_string_free(text, FALSE);
}
