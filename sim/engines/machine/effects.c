#include "sim/engines/machine/effects.h"

#include <xbt/config.h>

#include "models/platform/validity.h"
#include "models/support/error.h"
#include "models/support/units.h"
#include "sim/engines/machine/factors.h"
#include "sim/engines/machine/settings.h"

typedef enum {
    SERIAL_EXCHANGE,
    SEND_QUEUE,
    CACHE_SIZE,
    CACHE_SPEEDUP,
    FRESH_RATE,
    INTRA_OVERHEADS,
    FIRST_OF_NODE,
    FIRST_CONDITION = FIRST_OF_NODE + N_NODE_QUANTITIES,
    FIRST_OF_VALIDITY = FIRST_CONDITION + N_CONDITIONS,
    N_EFFECTS = FIRST_OF_VALIDITY + N_EXTENTS + 1
} Effect;

static const char *keys[N_EFFECTS + 1] = {
    [SERIAL_EXCHANGE] = "collsim/serial-exchange", [SEND_QUEUE] = "collsim/send-queue",
    [CACHE_SIZE] = "collsim/cache-size",           [CACHE_SPEEDUP] = "collsim/cache-speedup",
    [FRESH_RATE] = "collsim/fresh-memory-rate",    [INTRA_OVERHEADS] = "collsim/intra-overheads",
};

static LoggpEffects enabled;
static Conditions conditions;
static char *intra_overheads; /* by size, as in smpi/os */

const char *const *effect_keys(void)
{
    for (Effect effect = FIRST_OF_NODE; effect < N_EFFECTS && !keys[effect]; effect++)
        keys[effect] = effect >= FIRST_OF_VALIDITY
                           ? validity_keys[effect - FIRST_OF_VALIDITY]
                           : g_strconcat("collsim/",
                                         effect < FIRST_CONDITION
                                             ? node_quantities[effect - FIRST_OF_NODE].name
                                             : condition_names[effect - FIRST_CONDITION],
                                         NULL);
    return keys;
}

const Conditions *effects_conditions(void)
{
    return &conditions;
}

const MemoryModel *effects_memory(void)
{
    return &enabled.memory;
}

const LoggpEffects *effects_enabled(void)
{
    return &enabled;
}

double effects_intra_overhead(NodeQuantity end, gint64 bytes, double between_nodes)
{
    return node_get(&enabled.node, end,
                    intra_overheads ? factors_overhead(intra_overheads, bytes) : between_nodes);
}

static gboolean enable_intra_overheads(const char *text, GError **error)
{
    intra_overheads = factors_complete("", text, TRUE, NULL);
    if (!intra_overheads || g_regex_match_simple("(^|[:;])-", intra_overheads, 0, 0))
        return fail_input(error,
                          "'%s' is not of the form SIZE:SECONDS:SECONDS_PER_BYTE;... with "
                          "nothing negative",
                          text);
    /* Like any property of the node, it turns the node on. */
    node_set(&enabled.node, NODE_SOCKETS, node_get(&enabled.node, NODE_SOCKETS, 1));
    return TRUE;
}

static gboolean enable(Effect effect, const char *text, GError **error)
{
    gint64 bytes, eager_limit = sg_cfg_get_int(EAGER_LIMIT_KEY);
    switch (effect) {
    case SERIAL_EXCHANGE:
        if (g_str_equal(text, "never"))
            return TRUE;
        if (!units_parse_size(text, &bytes, error))
            return FALSE;
        /* An eager message waits for no reply. */
        enabled.serial_exchange = MAX(MAX(bytes, eager_limit), 1);
        return TRUE;
    case SEND_QUEUE:
        enabled.send_queue = g_str_equal(text, "yes");
        return g_str_equal(text, "yes") || g_str_equal(text, "no") ||
               fail_input(error, "'%s' is neither yes nor no", text);
    case CACHE_SIZE:
        return units_parse_size(text, &enabled.memory.cache_bytes, error);
    case CACHE_SPEEDUP:
        return units_parse_ratio(text, &enabled.memory.cache_speedup, error);
    case FRESH_RATE:
        return units_parse_rate(text, &enabled.memory.fresh_rate, error);
    case INTRA_OVERHEADS:
        return enable_intra_overheads(text, error);
    default:
        if (effect >= FIRST_OF_VALIDITY)
            return validity_parse(&(Validity){0}, effect - FIRST_OF_VALIDITY, text, error);
        return effect < FIRST_CONDITION
                   ? node_parse(&enabled.node, effect - FIRST_OF_NODE, text, error)
                   : conditions_parse(&conditions, effect - FIRST_CONDITION, text, error);
    }
}

gboolean effects_read(JsonObject *settings, int cores, GError **error)
{
    enabled.node.cores = cores;
    for (Effect effect = 0; effect < N_EFFECTS; effect++) {
        const char *text =
            json_object_get_string_member_with_default(settings, effect_keys()[effect], NULL);
        if (text && !enable(effect, text, error)) {
            g_prefix_error(error, "%s: ", effect_keys()[effect]);
            return FALSE;
        }
    }
    return TRUE;
}
