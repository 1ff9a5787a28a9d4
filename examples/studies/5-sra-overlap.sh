#!/usr/bin/env bash
# UCC PR 823: the last reduction of the SRA allreduce wrote over part of its own input.
# shellcheck source=examples/studies/common.bash
source "$(dirname "$0")/common.bash"

reconstruction=(allreduce --load "$examples/reconstructions/sra_last_step.c")
heading "check finds the shifted overlap, and its smallest case"
expect_fault faulty "${reconstruction[@]}" --algorithm faulty
for platform in "${platforms[@]}"; do
  heading "Comparing real values misses it: that case on SMPI, on $platform"
  expect_pass "values-$platform" "${reconstruction[@]}" --algorithm faulty --engine smpi \
    --platform "$platform.xml" --ranks 8 --count 14
done
heading "It misses it too when the ranks share a node of the many-core platform"
expect_pass values-many-core "${reconstruction[@]}" --algorithm faulty --engine smpi \
  --platform many-core --ppn 64 --ranks 8 --count 14
heading "An output that is exactly one of the inputs is fine"
expect_pass repaired "${reconstruction[@]}" --algorithm repaired

heading "collsim's sra_knomial, for radices 2 to 16"
radices=(sra_knomial:radix={2..16})
expect_pass radices allreduce --algorithm "$(IFS=, && echo "${radices[*]}")" --ranks "${RANKS:-1..33}"
