/* Increasing bins of the data's frequency grid: f = bin / duration. */
#pragma once

typedef struct {
    int count;
    const int *bins;
} Frequencies;

/* The grid's bins from one frequency to another, both included, as bilby chooses them. */
int first_bin_from(double frequency_hz, double duration_s);
int end_bin_after(double frequency_hz, double duration_s);

/* Every bin from `first_bin` to `end_bin` - 1. */
Frequencies frequencies_create(int first_bin, int end_bin);
void frequencies_free(Frequencies *frequencies);

/* The stretch of them from `lowest` to `highest`, both included and both in bins. */
Frequencies frequencies_within(Frequencies frequencies, double lowest, double highest);
