#include "sim/engines/machine/effects.h"

#include <xbt/config.h>

#include "models/support/error.h"
#include "models/support/units.h"
#include "sim/engines/machine/settings.h"

typedef enum {
    SERIAL_EXCHANGE,
    SEND_QUEUE,
    CACHE_SIZE,
    CACHE_SPEEDUP,
    FRESH_RATE,
    N_EFFECTS
} Effect;

const char *const effect_keys[N_EFFECTS + 1] = {
    [SERIAL_EXCHANGE] = "collsim/serial-exchange", [SEND_QUEUE] = "collsim/send-queue",
    [CACHE_SIZE] = "collsim/cache-size",           [CACHE_SPEEDUP] = "collsim/cache-speedup",
    [FRESH_RATE] = "collsim/fresh-memory-rate",
};

static LoggpEffects enabled;

const MemoryModel *effects_memory(void)
{
    return &enabled.memory;
}

const LoggpEffects *effects_enabled(void)
{
    return &enabled;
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
    default:
        return units_parse_rate(text, &enabled.memory.fresh_rate, error);
    }
}

gboolean effects_read(JsonObject *settings, GError **error)
{
    for (Effect effect = 0; effect < N_EFFECTS; effect++) {
        const char *text =
            json_object_get_string_member_with_default(settings, effect_keys[effect], NULL);
        if (text && !enable(effect, text, error)) {
            g_prefix_error(error, "%s: ", effect_keys[effect]);
            return FALSE;
        }
    }
    return TRUE;
}
