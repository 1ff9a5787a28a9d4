#include "sim/native/bench/check_data.h"

#include <string.h>

static char *word_at(char *buffer, const LiveType *type, gint64 index)
{
    if (type->words == 1)
        return buffer + type->offset + index * type->extent;
    return buffer + type->offset + index / type->words * type->extent +
           index % type->words * type->stride;
}

/* The non-commutative operation composes maps x -> m x + c, with m and c in the halves of a word.
 * Inputs have an odd m, so that no operand is ever forgotten. */
static guint64 combine(int op, guint64 a, guint64 b)
{
    switch (op) {
    case OP_MAX:
        return MAX(a, b);
    case OP_BXOR:
        return a ^ b;
    case OP_NONCOMMUTATIVE:
        return ((a >> 32) * (b >> 32)) << 32 | (guint32)((b >> 32) * a + b);
    default:
        return a + b;
    }
}

static guint64 input(const CheckData *data, int rank, int block, gint64 index, guint64 limit)
{
    guint64 ranks = data->call->ranks;
    guint64 mixed =
        (((index * ranks + rank) * ranks + block) * ROUNDS_OF_SUSPECT + data->round + 1) *
        0x9e3779b97f4a7c15U;
    mixed = (mixed ^ mixed >> 29) | (guint64)1 << 32;
    return limit ? mixed % limit : mixed;
}

static void store(char *word, int type, guint64 value)
{
    if (type == TYPE_BYTE)
        *(guint8 *)word = (guint8)value;
    else if (type == TYPE_INT)
        *(int *)word = (int)value;
    else if (type == TYPE_DOUBLE)
        *(double *)word = (double)value;
    else
        *(guint64 *)word = value;
}

static void write_run(const CheckData *data, const WordRun *run, char *buffer)
{
    int type = data->part.sides[run->side].type, op = data->call->traits[TRAIT_OP];
    guint64 limit = part_value_limit(data->call);
    for (gint64 i = 0; i < run->length; i++) {
        char *word = word_at(buffer + GUARD_BYTES, &live_types[type], run->start + i);
        guint64 value = input(data, run->first, run->block, i, limit);
        for (int rank = run->first + 1; rank <= run->last; rank++)
            value = combine(op, value, input(data, rank, run->block, i, limit));
        if (run->kind == RUN_UNDEFINED)
            memcpy(word, data->got[run->side] + (word - buffer), live_types[type].word_bytes);
        else
            store(word, type, value);
    }
}

static void write_runs(const CheckData *data, gboolean inputs, char *const *buffers)
{
    for (guint i = 0; i < data->part.runs->len; i++) {
        const WordRun *run = &g_array_index(data->part.runs, WordRun, i);
        if ((run->kind == RUN_INPUT) == inputs)
            write_run(data, run, buffers[run->side]);
    }
}

void check_data_init(CheckData *data, const LiveCall *call, int rank, int round)
{
    *data = (CheckData){call, round, .part = part_of(call, rank)};
    /* Each buffer has a filler of its own, so that a gap that was copied from another shows. */
    for (SideName name = 0; name < N_SIDES; name++) {
        gint64 bytes = data->part.sides[name].bytes;
        data->got[name] = memset(g_malloc(bytes), 0x81 + 2 * rank + (int)name, bytes);
    }
    write_runs(data, TRUE, data->got);
    for (SideName name = 0; name < N_SIDES; name++)
        data->due[name] = g_memdup2(data->got[name], data->part.sides[name].bytes);
}

void check_data_clear(CheckData *data)
{
    part_clear(&data->part);
    for (SideName name = 0; name < N_SIDES; name++) {
        g_free(data->got[name]);
        g_free(data->due[name]);
    }
}

static MPI_Datatype mpi_type(int index)
{
    static MPI_Datatype derived[N_LIVE_TYPES];
    static gboolean made[N_LIVE_TYPES];
    const MPI_Datatype basic[FIRST_DERIVED_TYPE] = {MPI_UINT64_T, MPI_UINT8_T, MPI_INT, MPI_DOUBLE};
    if (index < FIRST_DERIVED_TYPE)
        return basic[index];
    if (made[index])
        return derived[index];
    const LiveType *type = &live_types[index];
    g_autofree MPI_Aint *places = g_new(MPI_Aint, type->words);
    for (int i = 0; i < type->words; i++)
        places[i] = type->offset + i * type->stride;
    MPI_Datatype words;
    MPI_Type_create_hindexed_block(type->words, 1, places, MPI_UINT64_T, &words);
    MPI_Type_create_resized(words, type->lower_bound, type->extent, &derived[index]);
    MPI_Type_commit(&derived[index]);
    MPI_Type_free(&words);
    made[index] = TRUE;
    return derived[index];
}

/* MPI gives a user's operation no context. */
static const LiveCall *current_call;

static void operate(void *in, void *inout, int *count, G_GNUC_UNUSED MPI_Datatype *datatype)
{
    const LiveType *type = &live_types[current_call->traits[TRAIT_TYPE]];
    for (gint64 i = 0; i < (gint64)*count * type->words; i++) {
        guint64 a, b;
        memcpy(&a, word_at(in, type, i), sizeof(a));
        memcpy(&b, word_at(inout, type, i), sizeof(b));
        b = combine(current_call->traits[TRAIT_OP], a, b);
        memcpy(word_at(inout, type, i), &b, sizeof(b));
    }
}

static MPI_Op mpi_op(int op)
{
    static MPI_Op users[N_OPS];
    static gboolean made[N_OPS];
    if (op < OP_COMMUTATIVE)
        return (MPI_Op[]){MPI_SUM, MPI_MAX, MPI_BXOR}[op];
    if (!made[op])
        MPI_Op_create(operate, op == OP_COMMUTATIVE, &users[op]);
    made[op] = TRUE;
    return users[op];
}

static void *buffer_argument(const CheckData *data, SideName name)
{
    const Side *side = &data->part.sides[name];
    return side->in_place ? MPI_IN_PLACE : (side->nonsense ? NULL : data->got[name] + GUARD_BYTES);
}

CollArguments check_data_arguments(const CheckData *data, MPI_Comm comm)
{
    const Side *send = &data->part.sides[SIDE_SEND], *recv = &data->part.sides[SIDE_RECV];
    current_call = data->call;
    CollArguments given = {.sendbuf = buffer_argument(data, SIDE_SEND),
                           .recvbuf = buffer_argument(data, SIDE_RECV),
                           .sendcount = -1,
                           .count = -1,
                           .sendtype = MPI_DATATYPE_NULL,
                           .type = MPI_DATATYPE_NULL,
                           .op = mpi_op(data->call->traits[TRAIT_OP]),
                           .root = live_call_root(data->call),
                           .comm = comm};
    if (!send->nonsense) {
        given.sendcount = send->count;
        given.sendcounts = send->counts;
        given.senddispls = send->displs;
        given.sendtype = mpi_type(send->type);
    }
    if (!recv->nonsense || coll_collectives[data->call->collective].reduces) {
        given.count = recv->count;
        given.counts = recv->counts;
        given.displs = recv->displs;
        given.type = mpi_type(recv->type);
    }
    return given;
}

static const char *describe_byte(const CheckData *data, SideName name, gint64 byte)
{
    const Side *side = &data->part.sides[name];
    const LiveType *type = &live_types[side->type];
    gint64 from_first = byte - GUARD_BYTES - type->offset, within = from_first % type->extent;
    if (from_first < 0 || from_first >= side->bytes - (gint64)2 * GUARD_BYTES)
        return "a write outside the elements";
    gint64 word = from_first / type->extent * type->words + within / type->stride;
    gboolean in_word =
        within / type->stride < type->words && within % type->stride < type->word_bytes;
    for (guint i = data->part.runs->len; in_word && i-- > 0;) {
        const WordRun *run = &g_array_index(data->part.runs, WordRun, i);
        if (run->side == name && word >= run->start && word < run->start + run->length)
            return run->kind == RUN_INPUT ? "a changed input" : "a wrong result";
    }
    return in_word ? "a write to an unused element" : "a write into a gap";
}

gboolean check_data_verify(CheckData *data, char *fault, size_t fault_size)
{
    write_runs(data, FALSE, data->due);
    for (SideName name = 0; name < N_SIDES; name++) {
        if (memcmp(data->got[name], data->due[name], data->part.sides[name].bytes) == 0)
            continue;
        gint64 byte = 0;
        while (data->got[name][byte] == data->due[name][byte])
            byte++;
        g_snprintf(fault, fault_size, "%s, at byte %" G_GINT64_FORMAT " of its %s buffer",
                   describe_byte(data, name, byte), byte - GUARD_BYTES,
                   name == SIDE_SEND ? "send" : "receive");
        return FALSE;
    }
    return TRUE;
}
