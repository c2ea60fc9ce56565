#!/bin/sh
# Stands in for a compiler. The "executable" runs the source as a shell script,
# with $TAG set to this script's first argument, and the script plays the probe.
# Usage: compiler.sh TAG SOURCE -o OUTPUT
set -e
test -f "$2" || { echo "no such source: $2" >&2; exit 3; }
{ echo '#!/bin/sh'; echo "TAG=$1"; cat "$2"; } > "$4"
chmod +x "$4"
