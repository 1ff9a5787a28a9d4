#include "sim/engines/runtime/queue.h"

enum { LONGEST_MEAN_LIST = 4, GROWTH_BITS = 2 };

static Request **list_for(Queue *queue, int source)
{
    if (queue->bits == 0)
        return &queue->list;
    return &queue->lists[((guint32)source * 2654435769u) >> (32 - queue->bits)];
}

static void list_append(Request **newest, Request *request)
{
    request->next = *newest ? (*newest)->next : request;
    if (*newest)
        (*newest)->next = request;
    *newest = request;
}

static Request *list_remove_after(Request **newest, Request *before)
{
    Request *request = before->next;
    before->next = request->next;
    if (request == *newest)
        *newest = request == before ? NULL : before;
    return request;
}

G_GNUC_NO_INLINE static void grow(Queue *queue, Arena *arena)
{
    Queue old = *queue;
    size_t bytes = sizeof(Request *) << (old.bits + GROWTH_BITS);
    queue->lists = memset(arena_take(arena, bytes), 0, bytes);
    queue->bits += GROWTH_BITS;

    Request **lists = old.bits ? old.lists : &old.list;
    for (size_t i = 0; i < (size_t)1 << old.bits; i++) {
        while (lists[i]) {
            Request *oldest = list_remove_after(&lists[i], lists[i]);
            list_append(list_for(queue, queue_source_of(oldest)), oldest);
        }
    }
}

void queue_join(Queue *queue, Request *request, Arena *arena)
{
    int source = queue_source_of(request);
    Request **newest = list_for(queue, source);
    /* Hashing cannot spread a stream from one source. */
    if (*newest && queue_source_of(*newest) != source &&
        queue->length >= (guint32)LONGEST_MEAN_LIST << queue->bits && !queue->stays_whole) {
        grow(queue, arena);
        newest = list_for(queue, source);
    }
    list_append(newest, request);
    queue->length++;
}

static gboolean agree(int one, int other, int wildcard)
{
    return one == other || one == wildcard || other == wildcard;
}

/* The request before the oldest one that agrees, or NULL. */
static inline Request *list_find(Request *newest, int source, int tag, int context)
{
    Request *before = newest;
    while (before) {
        const Request *request = before->next;
        if (agree(queue_source_of(request), source, MPI_ANY_SOURCE) &&
            agree(request->tag, tag, MPI_ANY_TAG) && request->context == context)
            break;
        before = request == newest ? NULL : before->next;
    }
    return before;
}

Request *queue_search(Queue *queue, int source, int tag, int context)
{
    Request **newest = list_for(queue, source);
    Request *before = list_find(*newest, source, tag, context);
    if (!before)
        return NULL;
    queue->length--;
    return list_remove_after(newest, before);
}

Request *queue_peek(Queue *queue, int source, int tag, int context)
{
    const Request *before = list_find(*list_for(queue, source), source, tag, context);
    return before ? before->next : NULL;
}

void queue_remove(Queue *queue, Request *request)
{
    Request **newest = list_for(queue, queue_source_of(request));
    Request *before = *newest;
    while (before->next != request)
        before = before->next;
    queue->length--;
    list_remove_after(newest, before);
}

/* Sequence numbers wrap around. */
static int by_age(const void *a, const void *b)
{
    return (gint32)((*(Request *const *)a)->sequence - (*(Request *const *)b)->sequence);
}

void queue_make_whole(Queue *queue)
{
    queue->stays_whole = TRUE;
    if (queue->bits == 0)
        return;
    g_autoptr(GPtrArray) requests = g_ptr_array_sized_new(queue->length);
    for (size_t i = 0; i < (size_t)1 << queue->bits; i++) {
        while (queue->lists[i])
            g_ptr_array_add(requests, list_remove_after(&queue->lists[i], queue->lists[i]));
    }
    g_ptr_array_sort(requests, by_age);
    queue->bits = 0;
    queue->list = NULL;
    for (guint i = 0; i < requests->len; i++)
        list_append(&queue->list, requests->pdata[i]);
}
