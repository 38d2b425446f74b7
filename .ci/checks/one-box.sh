#!/usr/bin/env bash
# run and check against the judge's own files and the oracle.
source "$(dirname "$0")/../lib.sh"
needs_shared
data=$shared/data/one-box
oracle=$(baseline oracle)

for input in "$data"/*.in; do
    sokojudge run "$input" | cmp - "${input%.in}.out"
done
sokojudge check "$data/judge.in" "$data/judge-other-ties.out" "$data/judge.out"
exits 1 sokojudge check --canonical "$data/judge.in" "$data/judge-other-ties.out"

for job in mazes-{mixed,open,rooms,small}:500:solve mazes-large:20:solve scripts-{max,pushy,short}:20:replay; do
    IFS=: read -r kind count mode <<<"$job"
    workload "$kind" "$count" >"$scratch/in"
    limited "$oracle" "$mode" <"$scratch/in" >"$scratch/expected"
    sokojudge run "$scratch/in" | cmp - "$scratch/expected"
    echo "$kind: $count equal the oracle's"
done

{ workload mazes-small 1000 | sed '$d' && workload mazes-mixed 500; } >"$scratch/in"
limited python3 .ci/mutated_answers.py "$oracle" "$scratch/in" "$scratch"
