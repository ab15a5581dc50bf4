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
