# The sandbox that tasks get unless they name another. It holds no ML packages.
base: debian:bookworm-slim
bootstrap: bookworm
packages:
  - bzip2
  - ca-certificates
  - curl
  - file
  - git
  - patch
  - procps
  - python-is-python3
  - python3
  - python3-pip
  - python3-venv
  - unzip
  - wget
  - xz-utils
script: setup.sh
variables:
  BASH_ENV: /opt/conda/etc/profile.d/conda.sh
  MAMBA_ROOT_PREFIX: /opt/conda
