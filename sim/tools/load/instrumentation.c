#include "sim/tools/load/instrumentation.h"

#include <string.h>

#include "sim/engines/instrument/red_zones.h"
#include "sim/support/note.h"

#define SHADOW G_STRINGIFY(RED_ZONES_SHADOW)

/* Remembered, as each file is compiled more than once. */
static gboolean is_clang(const char *compiler)
{
    static GData *versions;
    char *version = g_datalist_get_data(&versions, compiler);
    if (!version) {
        g_spawn_sync(NULL, (char *[]){(char *)compiler, "--version", NULL}, NULL,
                     G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &version, NULL,
                     NULL, NULL);
        g_datalist_set_data(&versions, compiler, version);
    }
    return version && strstr(version, "clang");
}

static void add_for_clang(GStrvBuilder *words, gboolean marks_frames)
{
    const char *const settings[] = {("-asan-mapping-offset=" SHADOW),
                                    "-asan-instrumentation-with-call-threshold=0",
                                    "-asan-max-inline-poisoning-size=1000000000", "-asan-opt=0",
                                    marks_frames ? "-asan-stack=1" : "-asan-stack=0"};
    for (guint i = 0; i < G_N_ELEMENTS(settings); i++)
        g_strv_builder_add_many(words, "-mllvm", settings[i], NULL);
}

/* Only with scopes does GCC report an access to a local variable that it knows to be in bounds. */
static void add_for_gcc(GStrvBuilder *words, gboolean marks_frames)
{
    g_strv_builder_add_many(words, "-fasan-shadow-offset=" SHADOW,
                            "--param=asan-instrumentation-with-call-threshold=0",
                            "--param=asan-globals=1", "-fsanitize-address-use-after-scope", NULL);
    if (marks_frames)
        g_strv_builder_add_many(words, "--param=asan-stack=1", "--param=asan-instrument-allocas=1",
                                NULL);
    else
        g_strv_builder_add(words, "--param=asan-stack=0");
}

void instrumentation_add_flags(GStrvBuilder *words, const char *compiler, Engine engine)
{
    g_strv_builder_add_many(words, "-fsanitize=kernel-address", "-U__SANITIZE_ADDRESS__", NULL);
    if (engine == ENGINE_SYMBOLIC)
        g_strv_builder_add(words, "-finstrument-functions");
    gboolean marks_frames = red_zones_prepare();
    if (!marks_frames)
        note_once("note: addresses are limited, as by `ulimit -v`, so overruns of variables go "
                  "unseen, and with real data those of allocations too");
    (is_clang(compiler) ? add_for_clang : add_for_gcc)(words, marks_frames);
}

gboolean instrumentation_wraps(const char *symbol)
{
    return g_str_has_prefix(symbol, "__asan_") || g_str_has_prefix(symbol, "__cyg_profile_") ||
           g_strv_contains((const char *[]){"abort", "exit", "__assert_fail", NULL}, symbol);
}
