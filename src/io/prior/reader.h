/* Priors in bilby's notation. */
#pragma once

#include "binary/prior.h"

/* The keys of a configuration that bear on the prior. A text that is not set is NULL. */
typedef struct {
    const char *dictionary;     /* `prior-dict`, braces and all; it wins over the file */
    const char *file;           /* `prior-file`: a path, or a name such as `4s` */
    const char *default_prior;  /* `default-prior`; BBHPriorDict unless set */
    const char *cosmology;      /* `cosmology`; one that the distance prior names wins */
    const char *time_reference; /* `time-reference` */
    bool *ignores_geocent_time; /* set if that leaves the user's geocent_time unused; may be NULL */
    double trigger_time; /* GPS; with `deltaT`, it gives geocent_time a prior if it has none */
    double delta_t_s;
    bool is_stored; /* for samples drawn already: geocent_time is zero unless it has a prior */
} PriorSettings;

/* A message names the parameter, and in a prior file the line. Free with prior_free(). */
Prior *prior_read(const PriorSettings *settings, ChorusError *error);
