#!/bin/sh
# Usage: parallel.sh SHARDS TIME [SUBJECT...] [FLAGS]
#
# Fuzzes in shards of one core each under GNU Parallel, then merges them and reports on the whole.
# For other machines that mount this folder: export PARALLEL="--sshloginfile hosts --workdir $PWD"
set -eu
listcheck=${LISTCHECK:-listcheck} shards=$1 time=$2
shift 2

# A shard that did not pass leaves the whole incomplete, unless the merge has worse to say.
status=0
seq "$shards" | parallel -j "$shards" --line-buffer --tag --quote sh -c 'exec "$@" >"$0"' 'shard-{}.json' \
  "$listcheck" fuzz "$@" --time "$time" --jobs 1 --shard "{}/$shards" --json || status=3
"$listcheck" merge "$@"
exit $status
