#!/bin/bash
set -euo pipefail

python -m venv /opt/swe-rex
/opt/swe-rex/bin/pip install --quiet swe-rex==1.4.0 aiohttp
# It runs on the host's network, so it must listen on loopback alone.
printf '#!/bin/sh\nexec /opt/swe-rex/bin/swerex-remote --host 127.0.0.1 --port $PORT "$@"\n' \
    >/usr/local/bin/swerex-remote
chmod 755 /usr/local/bin/swerex-remote
