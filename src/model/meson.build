sources += files(
  'harmonics.c',
  'model.c',
)
