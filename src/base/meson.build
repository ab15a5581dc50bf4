sources += files(
  'error.c',
  'random.c',
)
