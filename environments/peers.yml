# The programs that chorus is compared with, and what builds those of peers.txt.
# `make test-peers` and `make bench` create this in .env-peers.
name: chorus-peers
channels: [conda-forge, nodefaults]
dependencies:
  - python=3.12
  - bilby
  - bilby_pipe=1.8.0  # as bilby_nr asks
  - configargparse=1.7.1  # later versions break bilby_pipe's parser
  - pycbc  # for PESummary's precession SNR, and its own match
  - python-lalframe
  - pytest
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
