/* How a machine falls short of the ideal. Only the flow engine simulates these. */
#pragma once

#include <glib.h>

typedef enum {
    CONDITION_SKEW,
    CONDITION_NOISE,
    CONDITION_SEED,
    CONDITION_ALLOCATION,
    CONDITION_ROUTING,
    CONDITION_DEGRADE,
    CONDITION_SHARING,
    N_CONDITIONS
} Condition;

/* Of its option and, after "collsim/", of its property. Ends with NULL. */
extern const char *const condition_names[N_CONDITIONS + 1];

/* Exact max-min fairness gives way to a queue for each link when it becomes too slow. */
typedef enum { SHARING_AUTO, SHARING_EXACT, SHARING_PER_LINK } SharingMethod;

typedef struct {
    char *name;      /* of a host or a link */
    double slowdown; /* at least 1 */
} Degradation;

/* All zero for an ideal machine. */
typedef struct {
    double skew;  /* seconds */
    double noise; /* the mean delay, as a share of the time without it */
    guint32 seed;
    gboolean scattered, adaptive;
    GArray *degradations; /* of Degradation, or NULL */
    SharingMethod sharing;
} Conditions;

gboolean conditions_parse(Conditions *conditions, Condition condition, const char *text,
                          GError **error);
void conditions_clear(Conditions *conditions);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Conditions, conditions_clear)

/* Whether the seed has any effect. */
static inline gboolean conditions_are_random(const Conditions *conditions)
{
    return conditions->skew > 0 || conditions->noise > 0 || conditions->scattered;
}
