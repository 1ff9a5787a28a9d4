/* Where a calibration starts, and the platform that any values of the quantities make. */
#pragma once

#include "models/calibration/link_start.h"
#include "models/calibration/quantities.h"

/* The choices of a library and its launcher, which have no slope to follow. */
typedef enum {
    SETTING_SOCKET_CHUNK,
    SETTING_BLOCKING_EAGER_LIMIT,
    SETTING_INTRA_EAGER_LIMIT,
    SETTING_EAGER_LIMIT,
    SETTING_SERIAL_EXCHANGE,
    N_FIT_SETTINGS
} FitSetting;

/* A plain value. */
typedef struct {
    FitValues values;
    gint64 settings[N_FIT_SETTINGS]; /* 0 for off, but for the two eager limits */
} Estimate;

typedef enum {
    ROLE_ABSENT, /* the platform has no such figure, or a measured curve stands for it */
    ROLE_HELD,   /* stated, or read off a curve */
    ROLE_FREE
} FitRole;

typedef struct {
    Platform start; /* from the stated figures, the curves and a plausible node */
    Figures given;
    Curve *between, *within; /* each may be NULL; a platform gives them back size by size */
    Estimate centre;
    FitValues least, most;
    FitRole roles[N_FIT_QUANTITIES];
    gboolean is_open[N_FIT_SETTINGS];
} Prior;

/* The most cores of one node that any measurement used. */
int prior_cores_in_use(const Measurements *measurements);

/* `shape` has the topology, the cores and the conditions. `uses` is of all collectives together. */
Prior *prior_new(Measurements *measurements, const Platform *shape, const Figures *given,
                 Transport transport, Uses uses, GError **error);
void prior_free(Prior *prior);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Prior, prior_free)

Platform prior_platform(const Prior *prior, const Estimate *estimate);
