# The linters. `make lint` creates this in .env-lint.
name: chorus-lint
channels: [conda-forge, nodefaults]
dependencies:
  - clang=22.1
  - clang-format=22.1
  - clang-tools=22.1
  - llvm-openmp
  - python=3.12
  - mypy
  - numpy
  - ruff
