sources += files(
  'coordinates.c',
  'outcome.c',
  'pooling.c',
  'run.c',
  'stratum.c',
  'snr.c',
  'place.c',
  'summary.c',
)
