#!/usr/bin/env bash
# Gradescope runs this once, as root, to build the image.
set -euo pipefail
source_dir=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
home=${FITGRADE_HOME:-/opt/fitgrade}
umask 022

export DEBIAN_FRONTEND=noninteractive
apt-get update -qq
apt-get install -y -qq --no-install-recommends python3 python3-venv libseccomp2 ca-certificates
apt-get clean
rm -rf /var/lib/apt/lists/*

# Gradescope's own harness needs the system Python as it is.
/usr/bin/python3 -m venv "$home/venv"
install=("$home/venv/bin/pip" install --quiet --no-cache-dir --prefer-binary)
grep -v '^otter-grader' "$source_dir/requirements.txt" >"$home/requirements.txt"
"${install[@]}" -r "$home/requirements.txt"
# Otter's test classes need only the standard library. Its dependencies are half of the image.
"${install[@]}" --no-deps "$(grep '^otter-grader' "$source_dir/requirements.txt")"

site=$("$home/venv/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
rm -rf "$site/fitgrade" "$home/cache"
cp -r "$source_dir/files/fitgrade" "$site/"
chmod -R a+rX "$site/fitgrade"
"$home/venv/bin/python" -m compileall -q "$site/fitgrade"

FITGRADE_HOME=$home "$home/venv/bin/python" -I -m fitgrade.gradescope self-test "$source_dir"
