/* IMRPhenomTPHM and IMRPhenomTHM with LAL's default options, in the limit of fine sampling. */
#pragma once

#include "model/model.h"

extern const ModelKind PHENOM_TPHM;
extern const ModelKind PHENOM_THM;
