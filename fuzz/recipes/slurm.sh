#!/bin/sh
# Usage: sbatch --array=1-16 --time=8:15:00 slurm.sh TIME [SUBJECT...] [FLAGS]
#
# One shard for each task of a Slurm array. Submit it from a folder that every node mounts.
#SBATCH --job-name=listcheck
#SBATCH --output=shard-%a.log
#SBATCH --cpus-per-task=1
#SBATCH --mem-per-cpu=1G
# If Slurm's limit comes first, the shard still ends with its report.
#SBATCH --signal=B:TERM@60
set -eu
time=$1
shift

# Shards are counted from 1 here, wherever the array begins and whatever its step.
step=${SLURM_ARRAY_TASK_STEP:-1}
shard=$(((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN) / step + 1))
shards=$(((SLURM_ARRAY_TASK_MAX - SLURM_ARRAY_TASK_MIN) / step + 1))

exec "${LISTCHECK:-listcheck}" fuzz "$@" --time "$time" --jobs "$SLURM_CPUS_PER_TASK" \
  --shard "$shard/$shards" --json >"shard-$SLURM_ARRAY_TASK_ID.json"
