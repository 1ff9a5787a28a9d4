/* The logarithms of the real times are taken to be jointly normal, and correlated as residuals are.
 * A visit to a point is worth the time that better rules are expected to save once its results are
 * known, there and nearby: the knowledge gradient of Frazier, Powell and Dayanik (2009). */
#include "sim/tools/confirm/picks.h"

#include <gsl/gsl_cdf.h>
#include <gsl/gsl_randist.h>
#include <math.h>

/* A gain that is too large to be in doubt changes no rule, but it is why the table is installed. */
enum { VISITS_FOR_ONE_GAIN = 3 };

enum { MOST_IN_A_VISIT = 3 };

/* One real time. */
typedef struct {
    const Contender *contender;
    gboolean taken; /* measured or picked */
    /* Of double: its covariance with what was new in each pick of its group, over the deviation of
     * that. These are the columns of a Cholesky factor. */
    GArray *explained;
} Unknown;

typedef struct Site {
    const SampledPoint *point;
    struct Site *first, *end; /* its group: the points of one collective and ppn */
    Unknown unknowns[2 + MOST_RIVALS];
    double worth;      /* of a visit, for each of its measurements; picks only lower it */
    gboolean is_stale; /* there were picks in the group since */
} Site;

typedef struct {
    int contenders[MOST_IN_A_VISIT];
    int length;
} Visit;

static Visit next_visit(const Site *site)
{
    Visit visit = {0};
    int first_rival = 1 + site->point->leaves_default;
    for (int i = 0; i < site->point->n_contenders; i++) {
        if (site->unknowns[i].taken)
            continue;
        visit.contenders[visit.length++] = i;
        if (i >= first_rival)
            break;
    }
    return visit;
}

static double covariance(const Unknown *one, const Unknown *other)
{
    const Contender *a = one->contender, *b = other->contender;
    double left = a->deviation * b->deviation * residual_correlation(&a->site, &b->site);
    for (guint i = 0; i < MIN(one->explained->len, other->explained->len); i++)
        left -=
            g_array_index(one->explained, double, i) * g_array_index(other->explained, double, i);
    return left;
}

/* Adds a column to all of the group. */
static void suppose_measured(const Site *site, int contender)
{
    const Unknown *unknown = &site->unknowns[contender];
    double noise = RESIDUAL_NOISE * pow(unknown->contender->deviation, 2);
    double deviation = sqrt(covariance(unknown, unknown) + noise);
    for (const Site *other = site->first; other < site->end; other++) {
        for (int i = 0; i < other->point->n_contenders; i++) {
            double part = covariance(&other->unknowns[i], unknown) / deviation;
            g_array_append_val(other->unknowns[i].explained, part);
        }
    }
}

static void keep_columns(const Site *site, guint columns)
{
    for (const Site *other = site->first; other < site->end; other++)
        for (int i = 0; i < other->point->n_contenders; i++)
            g_array_set_size(other->unknowns[i].explained, columns);
}

/* What the best switch to a rival is expected to save, given the columns from `first` on. */
static double expected_saving(const Site *site, guint first)
{
    const Unknown *rule = &site->unknowns[0];
    double most = 0;
    for (int i = 1; i < site->point->n_contenders; i++) {
        const Unknown *rival = &site->unknowns[i];
        double variance = 0;
        for (guint at = first; at < rule->explained->len; at++)
            variance += pow(g_array_index(rival->explained, double, at) -
                                g_array_index(rule->explained, double, at),
                            2);
        if (variance == 0 || (rule->contender->measured && rival->contender->measured))
            continue;
        double lead = fabs(log(rival->contender->time_us / rule->contender->time_us));
        double z = lead / sqrt(variance);
        most = MAX(most, sqrt(variance) * (gsl_ran_ugaussian_pdf(z) - z * gsl_cdf_ugaussian_Q(z)));
    }
    return site->point->weight * most;
}

static double visit_worth(const Site *site)
{
    Visit visit = next_visit(site);
    guint columns = site->unknowns[0].explained->len;
    for (int i = 0; i < visit.length; i++)
        suppose_measured(site, visit.contenders[i]);
    double saving = 0;
    for (const Site *other = site->first; other < site->end; other++)
        saving += expected_saving(other, columns);
    keep_columns(site, columns);
    return saving / visit.length;
}

/* The gain over the default that the table claims, times how unsure it still is. */
static double gain_at_stake(const Site *site)
{
    const Unknown *rule = &site->unknowns[0], *library = &site->unknowns[1];
    if (!site->point->leaves_default || (rule->taken && library->taken))
        return 0;
    double variance =
        covariance(rule, rule) + covariance(library, library) - 2 * covariance(rule, library);
    return site->point->weight * log(library->contender->time_us / rule->contender->time_us) *
           sqrt(MAX(variance, 0));
}

static gboolean is_open(const Site *site, int room, JobLimit largest)
{
    int length = next_visit(site).length;
    const Case *call = &site->point->call;
    return length > 0 && length <= room && site->point->weight > 0 &&
           call->ranks <= largest.ranks && case_shape(call).nodes <= largest.nodes;
}

static Site *largest_gain(GArray *sites, int room, JobLimit largest)
{
    Site *best = NULL;
    double most = 0;
    for (guint i = 0; i < sites->len; i++) {
        Site *site = &g_array_index(sites, Site, i);
        double stake = is_open(site, room, largest) ? gain_at_stake(site) : 0;
        best = stake > most ? site : best;
        most = MAX(most, stake);
    }
    return best;
}

/* A stale worth is too high, so only the leader's needs working out anew. */
static Site *most_in_doubt(GArray *sites, int room, JobLimit largest)
{
    g_autoptr(GPtrArray) open = g_ptr_array_new();
    for (guint i = 0; i < sites->len; i++) {
        Site *site = &g_array_index(sites, Site, i);
        if (!is_open(site, room, largest))
            continue;
        if (isinf(site->worth))
            site->worth = visit_worth(site);
        g_ptr_array_add(open, site);
    }
    while (open->len > 0) {
        Site *best = open->pdata[0];
        for (guint i = 1; i < open->len; i++)
            best = ((Site *)open->pdata[i])->worth > best->worth ? open->pdata[i] : best;
        if (!best->is_stale)
            return best;
        best->worth = visit_worth(best);
        best->is_stale = FALSE;
    }
    return NULL;
}

static void pay_visit(Site *site, PickReason reason, GArray *picks)
{
    Visit visit = next_visit(site);
    for (int i = 0; i < visit.length; i++) {
        Pick pick = {site->point, visit.contenders[i], reason};
        g_array_append_val(picks, pick);
        suppose_measured(site, pick.contender);
        site->unknowns[pick.contender].taken = TRUE;
    }
    for (Site *other = site->first; other < site->end; other++)
        other->is_stale = TRUE;
    site->worth = INFINITY;
}

static void site_clear(gpointer data)
{
    Site *site = data;
    for (int i = 0; i < site->point->n_contenders; i++)
        g_array_unref(site->unknowns[i].explained);
}

static GArray *sites_of(const GArray *points)
{
    GArray *sites = g_array_set_size(g_array_new(FALSE, TRUE, sizeof(Site)), points->len);
    g_array_set_clear_func(sites, site_clear);
    const SampledPoint *all = (const SampledPoint *)points->data;
    for (guint first = 0, end = 0; first < points->len; first = end) {
        while (end < points->len && all[end].call.collective == all[first].call.collective &&
               all[end].call.mapping.ppn == all[first].call.mapping.ppn)
            end++;
        for (guint at = first; at < end; at++) {
            Site *site = &g_array_index(sites, Site, at);
            *site = (Site){&all[at], site - (at - first), site + (end - at), .worth = INFINITY};
            for (int i = 0; i < all[at].n_contenders; i++)
                site->unknowns[i] =
                    (Unknown){&all[at].contenders[i], all[at].contenders[i].measured,
                              g_array_new(FALSE, FALSE, sizeof(double))};
        }
    }
    return sites;
}

GArray *picks_make(const GArray *points, int limit, JobLimit largest)
{
    g_autoptr(GArray) sites = sites_of(points);
    GArray *picks = g_array_new(FALSE, FALSE, sizeof(Pick));
    for (int visits = 0;; visits++) {
        int room = limit - (int)picks->len;
        Site *gain = visits % VISITS_FOR_ONE_GAIN ? NULL : largest_gain(sites, room, largest);
        Site *site = gain ? gain : most_in_doubt(sites, room, largest);
        if (!site)
            return picks;
        pay_visit(site, gain ? PICK_LARGE_GAIN : PICK_IN_DOUBT, picks);
    }
}
