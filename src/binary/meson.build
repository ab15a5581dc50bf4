sources += files(
  'binary.c',
  'conversion.c',
  'cosmology.c',
  'distribution.c',
  'prior.c',
  'quantity.c',
  'remnant.c',
)
