/* Priors as bilby's results hold them. */
#pragma once

#include <jansson.h>

#include "binary/prior.h"

/* What bilby decodes to a BBHPriorDict. */
json_t *prior_as_json(const Prior *prior);

/* A PriorDict's JSON as a `prior-dict`, less any entry that is not a quantity of the binary. */
char *prior_json_as_text(json_t *priors);
