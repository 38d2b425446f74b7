#!/bin/sh
# Runs `sokojudge run` or `sokojudge grade` as a job array, one shard to a task:
#   sbatch --array=0-15 shards.sbatch SHARD_DIR run FILE... [FLAG]...
#   sbatch --array=0-15 shards.sbatch SHARD_DIR grade --tests DIR SUBMISSIONS... [FLAG]...
# To run lost shards again, name them and say how many there are in all:
#   SHARDS=16 sbatch --array=3,11 shards.sbatch ...
#SBATCH --job-name=sokojudge
set -eu

folder=$1 command=$2
shift 2
mkdir -p "$folder"

shard=auto
if [ -n "${SHARDS:-}" ]; then
    shard=$SLURM_ARRAY_TASK_ID/$SHARDS
fi

if [ "$command" = grade ]; then
    exec sokojudge grade --shard "$shard" --out "$folder" "$@"
fi
exec sokojudge run --shard "$shard" -o "$folder/$SLURM_ARRAY_TASK_ID.shard" "$@"
