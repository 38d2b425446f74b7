#!/usr/bin/env bash
# The recipes of docs/clusters.md for GNU parallel.
source "$(dirname "$0")/../lib.sh"
apt_needs parallel parallel
export PARALLEL_HOME=$scratch/parallel
mkdir "$PARALLEL_HOME"
enter_cluster_job

recipe clusters 1
cmp alone.csv results.csv
recipe clusters 2
graded_as_alone
echo "8 shards of run and of grade merge into what one machine writes"
