/* The rest of what -fsanitize=thread calls, mostly in C++: see instrument.c. One rank runs at a
 * time, so plain operations are atomic. */
#include "sim/engines/symbolic/local.h"

#define SITE __builtin_return_address(0)

// NOLINTBEGIN(bugprone-macro-parentheses)
#define HOOK(Result, name, parameters)                                                             \
    Result on_##name parameters __asm__("__wrap___tsan_" #name);                                   \
    Result on_##name parameters

static void note_store(const void *address, size_t bytes, const void *site)
{
    if (runtime_rank() >= 0)
        local_store(address, bytes, site);
}

#define UPDATE(bits, name, result)                                                                 \
    HOOK(guint##bits, atomic##bits##_##name, (guint##bits * place, guint##bits value))             \
    {                                                                                              \
        note_store(place, sizeof *place, SITE);                                                    \
        guint##bits old = *place;                                                                  \
        *place = (result);                                                                         \
        return old;                                                                                \
    }

#define COMPARE_EXCHANGE(bits, name)                                                               \
    HOOK(int, atomic##bits##_compare_exchange_##name,                                              \
         (guint##bits * place, guint##bits * expected, guint##bits value))                         \
    {                                                                                              \
        note_store(place, sizeof *place, SITE);                                                    \
        gboolean equal = *place == *expected;                                                      \
        *expected = *place;                                                                        \
        *place = equal ? value : *place;                                                           \
        return equal;                                                                              \
    }

#define ATOMICS(bits)                                                                              \
    HOOK(guint##bits, atomic##bits##_load, (const guint##bits *place))                             \
    {                                                                                              \
        if (runtime_rank() >= 0)                                                                   \
            local_load(place, sizeof *place, SITE);                                                \
        return *place;                                                                             \
    }                                                                                              \
    UPDATE(bits, store, value)                                                                     \
    UPDATE(bits, exchange, value)                                                                  \
    UPDATE(bits, fetch_add, old + value)                                                           \
    UPDATE(bits, fetch_sub, old - value)                                                           \
    UPDATE(bits, fetch_and, (old & value))                                                         \
    UPDATE(bits, fetch_or, old | value)                                                            \
    UPDATE(bits, fetch_xor, old ^ value)                                                           \
    COMPARE_EXCHANGE(bits, strong)                                                                 \
    COMPARE_EXCHANGE(bits, weak)
// NOLINTEND(bugprone-macro-parentheses)

ATOMICS(8)
ATOMICS(16)
ATOMICS(32)
ATOMICS(64)

HOOK(void, atomic_thread_fence, (void))
{
}

HOOK(void, atomic_signal_fence, (void))
{
}

HOOK(void, vptr_update, (void **place))
{
    note_store(place, sizeof *place, SITE);
}

HOOK(void, vptr_read, (void))
{
}
