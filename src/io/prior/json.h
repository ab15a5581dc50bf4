/* Priors as bilby's results hold them. */
#pragma once

#include <jansson.h>

#include "binary/prior.h"

/* What bilby decodes to a BBHPriorDict. */
json_t *prior_as_json(const Prior *prior);

/* One entry of it, for a parameter that is no quantity of the binary. */
json_t *named_shape_as_json(const Shape *shape, const char *name, const char *label);

/* A PriorDict's JSON as a `prior-dict`, less any entry that is not a quantity of the binary. */
char *prior_json_as_text(json_t *priors);

/* The whole prior as a `prior-dict`, a line for each entry, that reads back as the same prior.
 * Free with g_free(). */
char *prior_as_text(const Prior *prior);
