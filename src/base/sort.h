#pragma once

/* Into increasing order, in time proportional to the count. The values hold no NaN. */
void sort_numbers(double *values, int count);
