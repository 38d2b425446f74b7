#!/usr/bin/env bash
# grade's benchmark, with the real `oj test` beside it.
source "$(dirname "$0")/../lib.sh"
pip_needs oj online-judge-tools setuptools

# oj looks online for updates unless its cache is fresh.
export XDG_CACHE_HOME=$scratch/cache
mkdir -p "$XDG_CACHE_HOME/online-judge-tools"
fresh="{\"time\": $(date +%s), \"version\": \"0.0\"}"
echo "{\"online-judge-tools\": $fresh, \"online-judge-api-client\": $fresh}" >"$XDG_CACHE_HOME/online-judge-tools/pypi.json"

cargo bench --locked --bench grade -- overhead jobs oj class overshoot
