/* Co-precessing modes as one observer sees them (Boyle, arXiv:1302.2919). */
#pragma once

#include "model/time_domain/time_domain.h"

/* The one or two modes that share an m. With the observer's spinor (a, b) in the co-precessing
 * frame, the harmonic of spin weight -2 of each is (constant + slope cos theta) a^(m+2) b^(m-2),
 * with conj(b) in place of 1/b. */
typedef struct {
    int m;
    int mode[2]; /* indices into a Stretch */
    float constant[2], slope[2];
} ModeFamily;

/* In order of m. Returns how many there are. */
int group_modes(int mode_count, const Mode *modes, ModeFamily *families);

/* The halves of h+ and hx that go as exp(i m phase), each sample times its weight. The other halves
 * are their conjugates. */
void twist_family(const ModeFamily *family, const Stretch *stretch, View view, const float *weights,
                  float complex *plus, float complex *cross);
