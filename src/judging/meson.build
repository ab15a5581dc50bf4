sources += files(
  'angles.c',
  'combination.c',
  'consistency.c',
  'cutoff.c',
  'divergence.c',
  'edges.c',
  'ranks.c',
  'score.c',
  'summary.c',
)
