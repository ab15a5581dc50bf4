program_sources = files(
  'main.c',
)
