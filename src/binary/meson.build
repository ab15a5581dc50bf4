sources += files(
  'binary.c',
)
