sources += files(
  'plain.c',
  'amplitude.c',
  'arrivals.c',
  'compression.c',
  'extrinsic.c',
  'extrinsic_prior.c',
  'ladder.c',
  'locate.c',
  'nodes.c',
  'products.c',
  'sky.c',
)
