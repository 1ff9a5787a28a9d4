#include "models/library/facts/spec.h"

#include <string.h>

gboolean spec_same_name(const char *spec, const char *other)
{
    size_t length = strcspn(spec, ":");
    return length == strcspn(other, ":") && strncmp(spec, other, length) == 0;
}

GStrv spec_settings(const char *spec)
{
    const char *colon = strchr(spec, ':');
    return g_strsplit(colon ? colon + 1 : "", ":", -1);
}

char *spec_value(const char *spec, const char *key)
{
    size_t length = strlen(key);
    for (const char *colon = strchr(spec, ':'); colon; colon = strchr(colon + 1, ':')) {
        if (strncmp(colon + 1, key, length) == 0 && colon[length + 1] == '=') {
            const char *value = colon + length + 2;
            return g_strndup(value, strcspn(value, ":"));
        }
    }
    return NULL;
}

void spec_append_inner(GString *spec, const char *key, const char *inner)
{
    g_auto(GStrv) parts = g_strsplit(inner, ":", -1);
    g_string_append_printf(spec, ":%s=%s", key, parts[0]);
    for (char **setting = parts + 1; *setting; setting++)
        g_string_append_printf(spec, ":%s.%s", key, *setting);
}
