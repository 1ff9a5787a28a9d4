#!/usr/bin/env bash
# Open MPI PR 7523: a wrong receive size in the scatter-allgather broadcast, and the proposal to
# make the proxy's send non-blocking.
# shellcheck source=examples/studies/common.bash
source "$(dirname "$0")/common.bash"

reconstruction=(bcast --load "$examples/reconstructions/scatter_allgather_bcast.c")
heading "check finds the bug and shrinks it"
expect_fault faulty "${reconstruction[@]}" --algorithm faulty --ranks 2..16
heading "The upstream fix, and an exact receive size"
expect_pass repaired "${reconstruction[@]}" --algorithm posted_wide,repaired --ranks 2..16

isend=(compare bcast scatter_allgather scatter_allgather:proxy=isend
  --ranks "${RANKS:-2..40}" --size "1K,64K,4M")
heading "Where the non-blocking proxy changes the time by 2% or more, on SMPI (ratio: isend / send)"
sweep smpi isend "${isend[@]}"
show isend 'cell["ratio"] <= 0.98 || cell["ratio"] >= 1.02' ranks bytes ratio
collsim plot isend-*.csv --kind speedup-ranks -o isend.png \
  --title "Scatter-allgather broadcast: proxy=isend over proxy=send (SMPI)"

heading "The same with 1% or more, on LogGP links that send one message at a time"
for platform in "${platforms[@]}"; do
  collsim fit --platform "$platform.xml" -o "$platform.json" >/dev/null
  sed -i 's/"shared"/"serial"/' "$platform.json"
  collsim "${isend[@]}" --engine loggp --model "$platform.json" --format csv >"serial-$platform.csv"
done
show serial 'cell["ratio"] <= 0.99 || cell["ratio"] >= 1.01' ranks bytes ratio

for proxy in send isend; do
  collsim run bcast --algorithm "scatter_allgather:proxy=$proxy" --platform fat-tree-100g.xml \
    --ranks 9 --size 4M --trace "trace-$proxy.json" --format csv >/dev/null
done
collsim plot trace-send.json trace-isend.json -o isend-timeline.png

turn_to_many_core
heading "Where it changes the time by 2% or more, at 64 ranks a node"
many_core nodes-isend compare bcast scatter_allgather scatter_allgather:proxy=isend \
  --ranks "${NODE_RANKS:-2..40,$(seq -s, 64 64 1280)}" --size 1K,64K,4M
show nodes-isend 'cell["ratio"] <= 0.98 || cell["ratio"] >= 1.02' ranks bytes ratio
