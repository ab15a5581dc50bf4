program_sources = files(
  'main.c',
  'command.c',
  'check.c',
  'keys.c',
  'loglike.c',
  'points.c',
  'waveform.c',
  'snr.c',
)
