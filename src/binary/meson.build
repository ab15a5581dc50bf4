sources += files(
  'binary.c',
  'conversion.c',
  'cosmology.c',
  'distribution.c',
  'freedoms.c',
  'prior.c',
  'prior_difference.c',
  'quantity.c',
  'remnant.c',
)
