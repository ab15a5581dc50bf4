program_sources = files(
  'main.c',
  'command.c',
  'check.c',
  'fit.c',
  'grid.c',
  'keys.c',
  'mismatch.c',
  'weights.c',
  'loglike.c',
  'points.c',
  'waveform.c',
  'snr.c',
)
