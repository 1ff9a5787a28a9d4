/* Legal calls in which the ranks describe the same doubles with different datatypes.
 *
 *   mixed_types SECONDS COLLECTIVE:DOUBLES[:predefined]...
 *
 * DOUBLES is the length of a block, a multiple of 3; "predefined" leaves derived types out. Rank 0
 * prints a line for each argument. The exit status is 0 only if all data arrived; a call that lasts
 * SECONDS ends the job. */
#include <mpi.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef enum { DOUBLES, PACKED, N_PREDEFINED, WHOLE = N_PREDEFINED, TRIPLES, SPACED, N_FORMS } Form;

typedef struct {
    MPI_Datatype type;
    int count, stride;
    double *data;
} Buffer;

static int rank, ranks;

static Buffer buffer_new(Form form, int doubles)
{
    int length = form == WHOLE ? doubles : form == TRIPLES ? 3 : 1;
    Buffer buffer = {MPI_DOUBLE, doubles / length, form == SPACED ? 2 : 1,
                     calloc(2 * (size_t)doubles * ranks, sizeof(double))};
    /* On one machine, the libraries pack doubles as they lie in memory. */
    if (form == PACKED)
        return (Buffer){MPI_PACKED, doubles * (int)sizeof(double), 1, buffer.data};
    if (form == SPACED)
        MPI_Type_create_resized(MPI_DOUBLE, 0, 2 * sizeof(double), &buffer.type);
    else if (form != DOUBLES)
        MPI_Type_contiguous(length, MPI_DOUBLE, &buffer.type);
    if (form != DOUBLES)
        MPI_Type_commit(&buffer.type);
    return buffer;
}

static void buffer_free(Buffer *buffer)
{
    if (buffer->type != MPI_DOUBLE && buffer->type != MPI_PACKED)
        MPI_Type_free(&buffer->type);
    free(buffer->data);
}

static double *element(const Buffer *buffer, int doubles, int block, int index)
{
    return buffer->data + ((size_t)block * doubles + index) * buffer->stride;
}

static double value(int owner, int block, int index)
{
    return 1 + owner + ranks * (block + (double)ranks * index);
}

static void call(const char *name, const Buffer *in, const Buffer *out, int root)
{
    MPI_Comm world = MPI_COMM_WORLD;
    if (strcmp(name, "bcast") == 0)
        MPI_Bcast(out->data, out->count, out->type, root, world);
    else if (strcmp(name, "gather") == 0)
        MPI_Gather(in->data, in->count, in->type, out->data, out->count, out->type, root, world);
    else if (strcmp(name, "scatter") == 0)
        MPI_Scatter(in->data, in->count, in->type, out->data, out->count, out->type, root, world);
    else if (strcmp(name, "allgather") == 0)
        MPI_Allgather(in->data, in->count, in->type, out->data, out->count, out->type, world);
    else
        MPI_Alltoall(in->data, in->count, in->type, out->data, out->count, out->type, world);
}

static bool arrives(const char *name, int doubles, Form sent, Form received, int root)
{
    bool bcast = strcmp(name, "bcast") == 0, scatter = strcmp(name, "scatter") == 0;
    bool personal = scatter || strcmp(name, "alltoall") == 0, right = true;
    Buffer in = buffer_new(sent, doubles), out = buffer_new(received, doubles);
    for (int block = 0; block < ranks; block++) {
        for (int i = 0; i < doubles; i++)
            *element(bcast && rank == root ? &out : &in, doubles, block, i) = value(rank, block, i);
    }
    call(name, &in, &out, root);
    int blocks = bcast || scatter ? 1 : strcmp(name, "gather") == 0 && rank != root ? 0 : ranks;
    for (int block = 0; block < blocks; block++) {
        for (int i = 0; i < doubles; i++)
            right &= *element(&out, doubles, block, i) ==
                     value(bcast || scatter ? root : block, personal ? rank : 0, i);
    }
    buffer_free(&in);
    buffer_free(&out);
    return right;
}

/* The root against the rest, each rank against its neighbours, and sending against receiving. */
static bool always_arrives(const char *name, int doubles, Form forms, unsigned seconds)
{
    bool right = true;
    for (Form form = PACKED; form < forms; form++) {
        int root = (int)(form - PACKED) % ranks;
        Form at_root = rank == root ? form : DOUBLES, elsewhere = rank == root ? DOUBLES : form;
        Form pairs[][2] = {{at_root, at_root},
                           {elsewhere, elsewhere},
                           {(rank + form) % forms, (rank + 2 * form) % forms},
                           {form, DOUBLES},
                           {DOUBLES, form}};
        for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++) {
            alarm(seconds);
            right &= arrives(name, doubles, pairs[i][0], pairs[i][1], root);
        }
    }
    return right;
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    int wrong = 0;
    for (int i = 2; i < argc; i++) {
        char *name = strtok(argv[i], ":");
        int doubles = (int)strtol(strtok(NULL, ":"), NULL, 10);
        Form forms = strtok(NULL, ":") ? N_PREDEFINED : N_FORMS;
        int here = !always_arrives(name, doubles, forms, strtoul(argv[1], NULL, 10)), anywhere = 0;
        MPI_Allreduce(&here, &anywhere, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
        if (rank == 0)
            printf("%s:%d %s\n", name, doubles, anywhere ? "WRONG" : "ok");
        fflush(stdout);
        wrong |= anywhere;
    }
    alarm(0);
    MPI_Finalize();
    return wrong;
}
