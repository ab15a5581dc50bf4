/* The priors that come with bilby and bilby_pipe, as the text of prior files. */
#pragma once

extern const char DEFAULT_PRIOR[];

/* Of a name such as `4s` or `high_mass`, or else NULL. Free with g_free(). */
char *named_prior(const char *name);
