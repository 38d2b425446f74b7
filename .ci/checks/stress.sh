#!/usr/bin/env bash
# What stress finds, and how soon. The times are printed; only the findings can fail the check.
source "$(dirname "$0")/../lib.sh"
seed=${SEED:-1}
report=$scratch/report

# search CODE PROBLEM ARGUMENT...: prints the time from start to end, the build included, and the result.
search() {
    local code=$1 problem=$2 start=${EPOCHREALTIME/[.,]/}
    shift 2
    exits "$code" sokojudge stress --seed "$seed" --problem "$problem" "$@" >"$report"
    printf '%6d ms  %s\n' $(((${EPOCHREALTIME/[.,]/} - start) / 1000)) "$(basename "${*: -1}")"
    grep -E '^(Input|Found|No failure)' "$report" | sed 's/^/           /'
}

step "our wrong solutions"
for problem in poj hiho; do
    for solution in "data/solutions/$problem"/wrong/*.c; do
        search 1 "$problem" --for 60 "$solution"
    done
done

if is_full; then
    step "a fault on one maze in 10,000: of all, then of the large ones alone"
    for floor in 0 100; do
        sed "s/int best = search();/& if (is_unlucky(maze, sizeof maze, $floor)) return 1;/" \
            data/solutions/poj/right/push-by-push.c | cat .ci/rare_fault.c - >"$scratch/rare-$floor.c"
        search 1 poj --for 600 "$scratch/rare-$floor.c"
    done
fi

needs_shared
step "published and tuned programs"
search 1 poj --for 60 "$shared/baselines/poj_blog.cpp"
cells=$(sed -n 's/^Input (1 maze, \([0-9]*\) cells.*/\1/p' "$report")
((${cells:-999} <= 12)) || fail "poj_blog's input is not shrunk to 12 cells"
search 1 poj --keep-going --for 20 "$(baseline poj_blog)"
for kind in hang extra-moves illegal-step; do
    grep -q "^$kind: " "$report" || fail "poj_blog's $kind is not found"
done
search 0 hiho --for 3 "$(baseline hiho_blog)"
search 0 poj --for 3 "$(baseline solve_tuned)"
search 0 poj --for 3 --max-size 6 "$(baseline solve_tuned)"
