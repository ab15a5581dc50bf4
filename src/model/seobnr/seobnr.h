/* SEOBNRv5PHM, as bilby gets it from pyseobnr through gwsignal_binary_black_hole. */
#pragma once

#include "model/model.h"

extern const ModelKind SEOBNR_V5_PHM;
