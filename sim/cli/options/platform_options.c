#include "sim/cli/options/platform_options.h"

#include <math.h>

#include "models/platform/conditions.h"
#include "models/support/error.h"
#include "models/support/units.h"
#include "sim/cli/common/command.h"
#include "sim/support/names.h"
#include "sim/support/note.h"

enum { MAX_CORES = 1 << 16 };

typedef enum { IS_RATE, IS_TIME, IS_SIZE, IS_FLAG, IS_RATIO } Unit;

static const struct {
    const char *option;
    Unit unit;
    const char *help;
} FIGURES[N_FIGURES] = {
    [FIGURE_BANDWIDTH] = {"bandwidth", IS_RATE, "Of each link, in each direction"},
    [FIGURE_LATENCY] = {"latency", IS_TIME, "Of each link; a message crosses two on a crossbar"},
    [FIGURE_LOOPBACK_BANDWIDTH] = {"loopback-bandwidth", IS_RATE,
                                   "Of one message within a host (10GBps)"},
    [FIGURE_LOOPBACK_LATENCY] = {"loopback-latency", IS_TIME, "Within a socket (200ns)"},
    [FIGURE_SEND_OVERHEAD] = {"send-overhead", IS_TIME, "CPU time to send a message"},
    [FIGURE_RECEIVE_OVERHEAD] = {"receive-overhead", IS_TIME, "CPU time to receive one"},
    [FIGURE_EAGER_LIMIT] = {"eager-limit", IS_SIZE, "Smaller messages are eager"},
    [FIGURE_SERIAL_EXCHANGE] = {"serial-exchange", IS_SIZE,
                                "From this size two ranks' messages to each other take turns; "
                                "or never"},
    [FIGURE_SEND_QUEUE] = {"send-queue", IS_FLAG, "A rank's eager messages leave one at a time"},
    [FIGURE_COPY_RATE] = {"copy-rate", IS_RATE, "Speed of local copies (10GBps)"},
    [FIGURE_REDUCE_RATE] = {"reduce-rate", IS_RATE, "Speed of local reductions (5GBps)"},
    [FIGURE_CACHE_SIZE] = {"cache-size", IS_SIZE, "Of all of a host's caches together"},
    [FIGURE_CACHE_SPEEDUP] = {"cache-speedup", IS_RATIO,
                              "Of copies and reductions on data in the caches"},
    [FIGURE_FRESH_RATE] = {"fresh-memory-rate", IS_RATE,
                           "Speed of first use of a block of 32M or more"},
};

static void add_text(GOptionContext *context, const char *name, char letter, char **value,
                     const char *help, const char *argument)
{
    const GOptionEntry entries[] = {{name, letter, 0, G_OPTION_ARG_FILENAME, value, help, argument},
                                    G_OPTION_ENTRY_NULL};
    command_add_options(context, entries);
}

static void add_node(PlatformOptions *options, GOptionContext *context)
{
    static const char *const arguments[] = {[NODE_COUNT] = "N",
                                            [NODE_TIME] = "TIME",
                                            [NODE_RATE] = "RATE",
                                            [NODE_FREQUENCY] = "N",
                                            [NODE_SIZE] = "SIZE"};
    add_text(context, "node", 0, &options->node,
             "Describe the node (yes), or write a plain SimGrid file", "yes|no");
    for (NodeQuantity quantity = 0; quantity < N_NODE_QUANTITIES; quantity++)
        add_text(context, node_quantities[quantity].name, 0, &options->quantities[quantity],
                 node_quantities[quantity].help, arguments[node_quantities[quantity].unit]);
    add_text(context, "noise", 0, &options->noise, "The machine's usual noise", "PERCENT");
    add_text(context, "allocation", 0, &options->allocation,
             "How jobs usually lie: compact or scattered", "NAME");
    add_text(context, "routing", 0, &options->routing, "static or adaptive", "NAME");
}

void platform_options_add(PlatformOptions *options, GOptionContext *context)
{
    static const char *const arguments[] = {"RATE", "TIME", "SIZE", "yes|no", "RATIO"};
    add_text(context, "output", 'o', &options->output, "The platform file to write", "XML");
    add_text(context, "hosts", 0, &options->hosts, "How many; rounded up to fill the shape", "N");
    add_text(context, "cores", 0, &options->cores, "Cores of each host (1)", "N");
    add_text(context, "oversubscription", 0, &options->oversubscription,
             "What the hosts can send over what the top level carries (1)", "RATIO");
    add_text(context, "hosts-per-switch", 0, &options->hosts_per_switch,
             "In a fat tree or dragonfly", "N");
    add_text(context, "switches-per-group", 0, &options->switches_per_group,
             "In a dragonfly, or a fat tree of three levels", "N");
    add_text(context, "dimensions", 0, &options->dimensions, "Of a torus, such as 8x8x16", "SHAPE");
    for (Figure figure = 0; figure < N_FIGURES; figure++)
        add_text(context, FIGURES[figure].option, 0, &options->figures[figure],
                 FIGURES[figure].help, arguments[FIGURES[figure].unit]);
    add_node(options, context);
    add_text(context, "comment", 0, &options->comment, "Opens the file", "TEXT");
}

static int parse_answer(const char *text, GError **error)
{
    return names_find("answer", text, (const char *[]){"no", "yes", NULL}, error);
}

static gboolean parse_figure(Figure figure, const char *text, double *value, GError **error)
{
    gint64 bytes = 0;
    if (FIGURES[figure].unit == IS_RATE)
        return units_parse_rate(text, value, error) &&
               ((*value >= 1 && *value <= 1e18) || fail_input(error, "%s is out of range", text));
    if (FIGURES[figure].unit == IS_TIME)
        return units_parse_time(text, value, error) &&
               (*value <= 1e3 || fail_input(error, "%s is out of range", text));
    if (FIGURES[figure].unit == IS_RATIO)
        return units_parse_ratio(text, value, error);
    if (FIGURES[figure].unit == IS_FLAG) {
        *value = parse_answer(text, error);
        return *value >= 0;
    }
    *value = INFINITY;
    if (figure == FIGURE_SERIAL_EXCHANGE && g_ascii_strcasecmp(text, "never") == 0)
        return TRUE;
    if (!units_parse_size(text, &bytes, error))
        return FALSE;
    *value = (double)bytes;
    return bytes <= 1 << 30 || fail_input(error, "%s is above the limit of 1G", text);
}

static gboolean read_topology(const PlatformOptions *options, const char *name, Topology *topology,
                              GError **error)
{
    int kind = names_find("topology", name, topology_names, error);
    if (kind < 0)
        return FALSE;
    TopologyRequest request = {
        .kind = kind, .oversubscription = 1, .dimensions = options->dimensions};
    if (options->oversubscription &&
        !units_parse_ratio(options->oversubscription, &request.oversubscription, error)) {
        g_prefix_error(error, "--oversubscription: ");
        return FALSE;
    }
    if (!command_number("--hosts", options->hosts, 1, TOPOLOGY_MAX_HOSTS, &request.hosts, error) ||
        !command_number("--hosts-per-switch", options->hosts_per_switch, 1, TOPOLOGY_MAX_HOSTS,
                        &request.hosts_per_switch, error) ||
        !command_number("--switches-per-group", options->switches_per_group, 1, TOPOLOGY_MAX_HOSTS,
                        &request.switches_per_group, error) ||

        !topology_plan(&request, topology, error))
        return FALSE;
    if (request.hosts && topology->hosts != request.hosts)
        note("note: %d hosts do not fill a %s, so it has %d", request.hosts, topology_names[kind],
             topology->hosts);
    if (fabs(topology->oversubscription / request.oversubscription - 1) > 0.05)
        note("note: whole links give an oversubscription of %.3g:1", topology->oversubscription);
    return TRUE;
}

static gboolean read_node(const PlatformOptions *options, Figures *figures, GError **error)
{
    figures->has_node = parse_answer(options->node ? options->node : "yes", error);
    if (figures->has_node < 0) {
        g_prefix_error(error, "--node: ");
        return FALSE;
    }
    for (NodeQuantity quantity = 0; quantity < N_NODE_QUANTITIES; quantity++) {
        const char *text = options->quantities[quantity];
        if (text && !(figures->has_node ? node_parse(&figures->node, quantity, text, error)
                                        : fail_input(error, "--node no leaves out the node"))) {
            g_prefix_error(error, "--%s: ", node_quantities[quantity].name);
            return FALSE;
        }
    }
    return TRUE;
}

static gboolean read_conditions(const PlatformOptions *options, Platform *platform, GError **error)
{
    const char *texts[N_CONDITIONS] = {[CONDITION_NOISE] = options->noise,
                                       [CONDITION_ALLOCATION] = options->allocation,
                                       [CONDITION_ROUTING] = options->routing};
    g_auto(Conditions) conditions = {0};
    for (Condition condition = 0; condition < N_CONDITIONS; condition++) {
        if (texts[condition] &&
            !conditions_parse(&conditions, condition, texts[condition], error)) {
            g_prefix_error(error, "--%s: ", condition_names[condition]);
            return FALSE;
        }
    }
    platform->noise = conditions.noise;
    platform->scattered = conditions.scattered;
    platform->adaptive = conditions.adaptive;
    return TRUE;
}

gboolean platform_options_read(const PlatformOptions *options, const char *topology,
                               Platform *platform, Figures *figures, GError **error)
{
    *platform = platform_default();
    *figures = (Figures){0};
    for (Figure figure = 0; figure < N_FIGURES; figure++) {
        const char *text = options->figures[figure];
        figures->stated[figure] = text != NULL;
        if (text && !parse_figure(figure, text, &figures->value[figure], error)) {
            g_prefix_error(error, "--%s: ", FIGURES[figure].option);
            return FALSE;
        }
    }
    return read_node(options, figures, error) && read_conditions(options, platform, error) &&
           command_number("--cores", options->cores, 1, MAX_CORES, &platform->cores, error) &&
           read_topology(options, topology, &platform->topology, error);
}
