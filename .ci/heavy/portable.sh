#!/usr/bin/env bash
# The crate compiles without a warning for other systems and CPUs. Nothing is run there.
source "$(dirname "$0")/../lib.sh"

for triple in x86_64-pc-windows-gnu aarch64-apple-darwin aarch64-unknown-linux-gnu; do
    rustup -q target add "$triple"
    cargo clippy -q --locked --target "$triple" -- -D warnings
    echo "$triple compiles"
done
