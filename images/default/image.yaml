# The sandbox that tasks get unless they name another. It holds no ML packages.
base: debian:bookworm-slim
bootstrap: bookworm
packages:
  - bzip2
  - ca-certificates
  - curl
  - file
  - g++
  - git
  - make
  - patch
  - procps
  - python3
  - python3-venv
  - unzip
  - wget
  - xz-utils
script: setup.sh
# What `conda activate base` would set, which takes too long to run in every shell.
variables:
  BASH_ENV: /opt/conda/etc/profile.d/shell.sh
  CONDA_DEFAULT_ENV: base
  CONDA_PREFIX: /opt/conda
  CONDA_SHLVL: "1"
  MAMBA_ROOT_PREFIX: /opt/conda
  PATH: /opt/conda/bin:/opt/conda/condabin:/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin
