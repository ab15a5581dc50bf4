sources += files(
  'accuracy.c',
  'analysis.c',
  'arguments.c',
  'result.c',
)
