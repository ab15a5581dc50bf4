/* The sets of quantities that describe a binary exactly once. */
#pragma once

#include "binary/prior.h"

/* Refuses a prior whose distributions over- or under-determine the binary. */
bool check_freedoms(const Prior *prior, ChorusError *error);
