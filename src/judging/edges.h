/* Where the prior cuts a posterior off. */
#pragma once

#include "analysis/outcome.h"

typedef struct {
    Quantity quantity;
    bool is_maximum;
    double value;
} Edge;

enum { MAX_EDGES = 2 * QUANTITY_COUNT };

/* Lists the edges of the prior that cut the posterior off, but for physical bounds. Returns their
 * number. */
int pressed_edges(const Prior *prior, const Posterior *posterior, Edge edges[MAX_EDGES]);
