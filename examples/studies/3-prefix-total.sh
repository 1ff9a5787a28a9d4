#!/usr/bin/env bash
# deal.II PR 16357: after an exscan, broadcast the total from the last rank instead of an allreduce.
# shellcheck source=examples/studies/common.bash
source "$(dirname "$0")/common.bash"

cases=(--ranks "${RANKS:-16,24,64}" --size "8,64,512,4K,32K,256K,2M,16M")
sweep smpi allreduce run allreduce "${cases[@]}" \
  --algorithm recursive_doubling,knomial,rabenseifner,sra_knomial,ring
sweep smpi bcast run bcast "${cases[@]}" \
  --algorithm binomial,knomial,sag_knomial,scatter_allgather_ring,pipeline:segment=128K

# step NAME BCAST ALLREDUCE: sets the fastest broadcast whose name matches the first pattern against
# the fastest allreduce that matches the second, in the columns of `collsim compare`.
step() {
  for platform in "${platforms[@]}"; do
    awk -F, -v OFS=, -v platform="$platform" -v bcast="$2" -v allreduce="$3" '
      FNR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
      $at["algorithm"] ~ ($1 == "bcast" ? bcast : allreduce) {
        point = $at["ranks"] OFS $at["bytes"]
        if (!(point in known)) known[order[++points] = point] = 1
        if (!(($1, point) in best) || $at["time_us"] < best[$1, point])
          best[$1, point] = $at["time_us"]
      }
      END {
        print "platform,baseline,candidate,ranks,bytes,baseline_time_us,candidate_time_us,speedup"
        for (i = 1; i <= points; i++) {
          old = best["allreduce", order[i]]; new = best["bcast", order[i]]
          print platform, "allreduce", "bcast", order[i], old, new, old / new
        }
      }' "allreduce-$platform.csv" "bcast-$platform.csv" >"$1-$platform.csv"
  done
  show "$1" 1 ranks bytes baseline_time_us candidate_time_us speedup
}

heading "The step alone: a binomial broadcast against recursive doubling"
step textbook '^binomial$' '^recursive_doubling$'
heading "The step alone: the fastest broadcast against the fastest allreduce"
step fastest . .
collsim plot fastest-*.csv --kind speedup-size -o prefix-total.png \
  --title "Obtaining the total: the fastest broadcast over the fastest allreduce (SMPI)"

heading "The whole operation on one double (ratio: the new time over the old)"
sweep smpi whole compare prefix_total exscan_allreduce exscan_bcast --ranks 16,24,64 --count 1
show whole 1 ranks baseline_time_us candidate_time_us ratio

turn_to_many_core
cases=(--ranks "${NODE_RANKS:-64,1024,1536}" --size "8,64,512,4K,32K,256K,2M,16M")
many_core allreduce run allreduce "${cases[@]}" \
  --algorithm recursive_doubling,knomial,rabenseifner,sra_knomial,smp,multi_leader
many_core bcast run bcast "${cases[@]}" \
  --algorithm binomial,knomial,sag_knomial,scatter_allgather,smp,han
heading "The step alone at 64 ranks a node: a binomial broadcast against recursive doubling"
step nodes-textbook '^binomial$' '^recursive_doubling$'
heading "The step alone at 64 ranks a node: the fastest broadcast against the fastest allreduce"
step nodes-fastest . .
collsim plot nodes-fastest-many-core.csv --kind speedup-size -o prefix-total-nodes.png \
  --title "The fastest broadcast over the fastest allreduce, 64 ranks a node"

heading "The whole operation on one double, at 64 ranks a node"
many_core nodes-whole compare prefix_total exscan_allreduce exscan_bcast --count 1 \
  --ranks "16,24,${NODE_RANKS:-64,1024,1536}"
show nodes-whole 1 ranks baseline_time_us candidate_time_us ratio
