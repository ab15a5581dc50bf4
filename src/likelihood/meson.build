sources += files(
  'plain.c',
)
