/* bilby's prior classes, and the calls to them that users type. */
#pragma once

#include "binary/prior.h"
#include "io/text/literal.h"

#define GW_PRIOR_MODULE "bilby.gw.prior"

/* JSON has no infinity. No bound that a user means is this large. */
static const double JSON_INFINITY = 1e300;

typedef struct {
    const char *name;
    const char *module;
    Law law;
    double alpha;             /* where the class fixes it */
    double minimum, maximum;  /* where they may be left out */
    const char *arguments[9]; /* in bilby's order */
} PriorClass;

extern const PriorClass CONSTRAINT_CLASS;

/* The class that a shape is written as. */
const PriorClass *class_of_shape(const Shape *shape, Quantity quantity);

/* -1 where the class has no such argument. */
int argument_position(const PriorClass *class, const char *name);

/* Whether a call is to this class, under any module. */
bool is_call_to(const Literal *call, const char *class_name);

/* Reads a call or a bare number. `cosmology` serves a law that needs one. */
Distribution *distribution_from_literal(const Literal *literal, const Cosmology *cosmology,
                                        ChorusError *error);

/* Reads the bounds of a call to Constraint. */
bool constraint_from_literal(const Literal *call, Constraint *constraint, ChorusError *error);

/* Reads the `cosmology` argument, if the literal is a call that has one. */
bool universe_from_literal(const Literal *literal, Universe *universe, ChorusError *error);
