# The programs that chorus is compared with, and what builds those of peers.txt.
# `make test-peers` and `make bench` create this in .env-peers.
name: chorus-peers
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12
  - pip
  - cython
  - gcc
  - gxx
  - gsl
  - numpy<2.4  # as PESummary asks
  - scipy
  - setuptools>=78,<81  # later versions cannot build pygsl_lite
  - setuptools-scm
  - swig
  - wheel
