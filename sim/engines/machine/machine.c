#include "sim/engines/machine/machine.h"

#include <setjmp.h>
#include <signal.h>
#include <simgrid/engine.h>
#include <smpi/smpi.h>
#include <stdio.h>
#include <sys/mman.h>
#include <xbt/config.h>

#include "models/support/error.h"
#include "models/support/files.h"
#include "models/support/json.h"
#include "models/support/units.h"
#include "sim/engines/machine/effects.h"
#include "sim/engines/machine/settings.h"
#include "sim/support/ending.h"
#include "sim/worker/node_warning.h"

static PlatformFile *platform;
static JsonObject *settings;
static GPtrArray *node_hosts; /* of PlatformHost, by node */

char *machine_text_as_file(const char *text)
{
    int file = memfd_create("simgrid", 0);
    dprintf(file, "%s", text);
    return g_strdup_printf("/proc/self/fd/%d", file);
}

const PlatformHost *machine_host(int node)
{
    return node_hosts->pdata[node % node_hosts->len];
}

sg_host_t machine_simgrid_host_of(const PlatformHost *host)
{
    static sg_host_t *known;
    known = known ? known : g_new0(sg_host_t, platform->hosts->len);
    sg_host_t *slot = &known[host - (const PlatformHost *)platform->hosts->data];
    return *slot ? *slot : (*slot = sg_host_by_name(host->name));
}

sg_host_t machine_simgrid_host(int node)
{
    return machine_simgrid_host_of(machine_host(node));
}

int machine_host_count(void)
{
    return (int)node_hosts->len;
}

gboolean machine_hosts_differ(void)
{
    return json_object_has_member(settings, "collsim/rates");
}

const PlatformFile *machine_file(void)
{
    return platform;
}

const char *machine_setting(const char *key)
{
    return json_object_get_string_member_with_default(settings, key, NULL);
}

static gboolean choose_hosts(const Setup *setup, GError **error)
{
    node_hosts = g_ptr_array_new();
    g_autoptr(GHashTable) by_name = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GHashTable) chosen = g_hash_table_new(NULL, NULL);
    gboolean listed = setup->hosts && setup->platform;
    for (guint i = 0; i < platform->hosts->len; i++) {
        PlatformHost *host = &g_array_index(platform->hosts, PlatformHost, i);
        if (listed)
            g_hash_table_insert(by_name, host->name, host);
        else
            g_ptr_array_add(node_hosts, host);
    }
    for (char **name = setup->hosts; listed && *name; name++) {
        PlatformHost *host = g_hash_table_lookup(by_name, *name);
        if (!host)
            return fail_input(error, "the hostfile names '%s', but %s has only hosts such as '%s'",
                              *name, setup->platform,
                              g_array_index(platform->hosts, PlatformHost, 0).name);
        if (g_hash_table_add(chosen, host))
            g_ptr_array_add(node_hosts, host);
    }
    return TRUE;
}

/* Gives every host the rate at `offset` of HostRates, and records the first one's. */
static gboolean settle_rate(const Setup *setup, const char *key, gsize offset, GError **error)
{
    double preset;
    if (!units_parse_rate(json_object_get_string_member(settings, key), &preset, error))
        return FALSE;
    double *first = G_STRUCT_MEMBER_P(&machine_host(0)->rates, offset);
    gboolean uniform = TRUE;
    for (guint node = 0; node < node_hosts->len; node++) {
        double *rate = G_STRUCT_MEMBER_P(&machine_host((int)node)->rates, offset);
        if (*rate == 0 || setup_get(setup, key))
            *rate = preset;
        uniform &= *rate == *first;
    }
    g_autofree char *text = g_strdup_printf("%.12gGBps", *first / 1e9);
    json_object_set_string_member(settings, key, text);
    if (!uniform)
        json_object_set_string_member(settings, "collsim/rates", "differ by host; the first shown");
    return TRUE;
}

static void apply_settings(void)
{
    GStrv arguments = settings_to_arguments(settings); /* SimGrid keeps them */
    int count = (int)g_strv_length(arguments);
    smpi_init_options();
    simgrid_init(&count, arguments);
}

static void load(const Setup *setup)
{
    if (setup->platform) {
        g_autofree char *folder = g_path_get_dirname(setup->platform);
        sg_cfg_set_string("path", folder);
    }
    g_autofree char *path = machine_text_as_file(platform->text);
    simgrid_load_platform(path);
    /* With no actor yet this only seals the platform, which every fork would do again. */
    simgrid_run();
}

static sigjmp_buf before_loading;

static void abandon_loading(int signal_number)
{
    siglongjmp(before_loading, signal_number);
}

/* SimGrid aborts on a bad platform or setting. The worker lives on just long enough to say why. */
static gboolean load_guarded(const Setup *setup, void (*start_engine)(void), GError **error)
{
    int log = ending_open_log(), errors = dup(STDERR_FILENO);
    dup2(log, STDERR_FILENO);
    signal(SIGABRT, abandon_loading);
    volatile gboolean configured = FALSE, refused = TRUE;
    if (sigsetjmp(before_loading, TRUE) == 0) {
        apply_settings();
        configured = TRUE;
        g_free(ending_last_words(log)); /* only the list of the settings */
        load(setup);
        if (start_engine)
            start_engine();
        refused = FALSE;
    }
    signal(SIGABRT, SIG_DFL);
    dup2(errors, STDERR_FILENO);
    g_autofree char *log_path = g_strdup_printf("/proc/self/fd/%d", log);
    g_autofree char *said = configured ? ending_last_words(log) : files_read(log_path, NULL, NULL);
    close(errors);
    close(log);
    if (!refused)
        return TRUE;
    if (!configured)
        return settings_explain_refusal(said ? said : "", error);
    g_autoptr(GRegex) own_path = g_regex_new("/proc/self/fd/\\d+:?", 0, 0, NULL);
    g_autofree char *cause = g_regex_replace_literal(own_path, said, -1, 0, "line ", 0, NULL);
    return fail_input(error, "SimGrid refuses %s%s: %s",
                      setup->platform ? setup->platform : "the platform",
                      setup->settings ? " or a setting" : "", cause);
}

static void record_loopback(SetupReply *reply)
{
    if (platform->loopback_added) {
        setup_reply_add_note(reply, "a cluster has no loopback_bw, so ranks on one node talk at "
                                    "the default " DEFAULT_LOOPBACK_BANDWIDTH
                                    " and " DEFAULT_LOOPBACK_LATENCY);
        json_object_set_string_member(settings, ADDED_LOOPBACK_KEY,
                                      DEFAULT_LOOPBACK_BANDWIDTH " " DEFAULT_LOOPBACK_LATENCY);
    }
}

gboolean machine_prepare(const Setup *setup, void (*start_engine)(void), SetupReply *reply,
                         GError **error)
{
    platform = setup->platform
                   ? platform_file_read(setup->platform, setup_has_shared_nodes(setup), error)
                   : platform_file_minimal(setup->nodes, error);
    if (!platform)
        return FALSE;
    for (guint i = 0; i < platform->notes->len; i++)
        setup_reply_add_note(reply, platform->notes->pdata[i]);
    settings = settings_resolve(setup, platform, reply, error);
    if (!settings || !choose_hosts(setup, error) || !load_guarded(setup, start_engine, error) ||
        !settle_rate(setup, COPY_RATE_KEY, offsetof(HostRates, copy), error) ||
        !settle_rate(setup, REDUCE_RATE_KEY, offsetof(HostRates, reduce), error) ||
        !effects_read(settings, sg_host_core_count(machine_simgrid_host(0)), error)) {
        settings_locate(setup, platform, error);
        return FALSE;
    }
    record_loopback(reply);
    reply->settings = json_object_ref(settings);
    if (setup->platform && !setup->is_untimed)
        node_warning_add(setup, &effects_enabled()->node, reply);
    reply->hosts = setup->platform ? (int)node_hosts->len : 0;
    reply->inputs = platform->digest;
    return TRUE;
}
