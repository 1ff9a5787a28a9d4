#!/usr/bin/env bash
# UCC PR 743: the last reduction of the SRA allreduce lands in the output, which saves a copy.
# shellcheck source=examples/studies/common.bash
source "$(dirname "$0")/common.bash"

for radix in 2 3 4 8; do
  heading "Radix $radix at 16 MiB, on SMPI (ratio: without the copy over with it)"
  sweep smpi "radix$radix" compare allreduce "sra_knomial:radix=$radix:final_copy=1" \
    "sra_knomial:radix=$radix" --ranks 2,4,8,16,24 --size 64,512,4K,32K,256K,2M,16M
  show "radix$radix" 'cell["bytes"] == 2 ^ 24' ranks baseline_time_us candidate_time_us ratio
done
collsim plot radix4-*.csv --kind speedup-size -o final-copy.png \
  --title "SRA allreduce, radix 4: the gain from dropping the last copy (SMPI)"

heading "Counts that do not divide: collsim's sra_knomial"
uneven=(--ranks 2..16 --count 0..40)
expect_pass ours allreduce "${uneven[@]}" \
  --algorithm sra_knomial:radix=2,sra_knomial:radix=3,sra_knomial:radix=4,sra_knomial:radix=8
heading "The same counts with the buffer layout of the pull request"
expect_fault theirs allreduce "${uneven[@]}" --algorithm faulty \
  --load "$examples/reconstructions/sra_last_step.c"

turn_to_many_core
heading "Radix 4 at 64 ranks a node"
many_core nodes-radix4 compare allreduce sra_knomial:final_copy=1 sra_knomial \
  --ranks 2,4,16,64,128,256 --size 4K,16M
show nodes-radix4 1 ranks bytes baseline_time_us candidate_time_us ratio
