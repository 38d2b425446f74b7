#!/usr/bin/env bash
# Standard levels against real collections and their known optima.
source "$(dirname "$0")/../lib.sh"
source .ci/level_costs.sh

count=300 budget=20000
! is_full || count=1000 budget=50000

for name in unfiltered_test_000 hard_000; do
    known=$(sed -n "2,$((count + 1))p" "$boxoban/$name.optimal.csv" | tr -d '\r')
    awk -v most="$count" '/^;/ { seen++ } seen <= most' "$boxoban/$name.txt" >"$scratch/levels"
    costs "$scratch/levels" pushes >"$scratch/pushes"
    costs "$scratch/levels" moves >"$scratch/moves"
    awk -F, '{ print $1 "," $4 "," $5 }' <<<"$known" | diff - "$scratch/pushes"
    awk -F, '{ print $1 "," $3 "," $2 }' <<<"$known" | diff - "$scratch/moves"
    echo "$name: $(wc -l <"$scratch/pushes") levels match in both measures"
done

for extension in xsb sok slc; do
    file=$microban/microban.$extension
    exits 1 sokojudge run --budget "$budget" -o "$scratch/$extension.csv" <"$file" 2>/dev/null
    cmp "$scratch/xsb.csv" "$scratch/$extension.csv"
    sokojudge run "$file" --answers "$microban/microban-solved.sok" --letter-case exact >"$scratch/scores"
    (($(grep -c ': solved: ' "$scratch/scores") == 155)) || fail "stored solutions on $file"
done
sokojudge validate "$microban"/microban*.{xsb,sok,slc} "$boxoban"/*.txt

# Whatever that budget proved has the known optimum.
paste -d, <(tr -d '\r' <"$microban/microban.optimal.csv") "$scratch/xsb.csv" | awk -F, '
    $7 == "solved" && $2 != "" { proved++; if ($2 != $8) { print "differs: " $0; bad = 1 } }
    END { print "microban: " proved " known optima match"; exit bad || proved < 120 }'

is_full || exit 0
# The few levels that take minutes are left to .ci/heavy/large-levels.sh.
microban_matches 151 --budget 1000000
(($(solved "$microban/microban.xsb" none) == 155)) || fail "any solution of Microban"
