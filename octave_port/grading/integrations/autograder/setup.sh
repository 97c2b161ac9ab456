#!/usr/bin/env bash
# Gradescope runs this once, when it builds the image (Ubuntu 22.04 or later).
set -euo pipefail
export DEBIAN_FRONTEND=noninteractive
cd "$(dirname "$0")"

apt-get update
apt-get install -y --no-install-recommends octave util-linux python3
python=python3
python3 -c 'import sys; sys.exit(sys.version_info < (3, 11))' || python=python3.11
apt-get install -y --no-install-recommends "$python" "$python-venv"

# Submissions can read this environment, so octave-port itself stays out of it.
umask 022
"$python" -m venv /opt/octave-port
/opt/octave-port/bin/pip install -r requirements.txt pandas
