program_sources = files(
  'main.c',
  'command.c',
)
