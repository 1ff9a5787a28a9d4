#!/usr/bin/env bash
# Open MPI PR 12552: Rabenseifner's allreduce no longer falls back to the linear algorithm when
# there are fewer elements than ranks. RANKS=16..2048 times every rank count, in some minutes.
# shellcheck source=examples/studies/common.bash
source "$(dirname "$0")/common.bash"

heading "Cases that get slower, on SMPI (ratio: the new time over the old)"
sweep smpi few-ranks compare allreduce basic_linear rabenseifner --ranks 16..66 --count 1
show few-ranks 'cell["ratio"] > 1' ranks baseline_time_us candidate_time_us ratio

heading "Cases that get slower up to 2,048 ranks, on LogGP"
sweep loggp many-ranks compare allreduce basic_linear rabenseifner --count 1,15 \
  --ranks "${RANKS:-16..66,96,127..129,192,255..257,384,511..513,768,1023..1025,1536,2047,2048}"
show many-ranks 'cell["ratio"] > 1 && cell["count"] == 1' ranks ratio
collsim plot many-ranks-*.csv --kind speedup-ranks -o small-allreduce.png \
  --title "Allreduce of 1 or 15 doubles: rabenseifner over the linear fallback (LogGP)"

heading "65,536 ranks and 32 KiB of one-byte elements, on LogGP"
sweep loggp huge run allreduce --algorithm basic_linear,rabenseifner,recursive_doubling \
  --ranks 65536 --size 32K --type char
show huge 1 algorithm time_us busiest_rank_messages

for type in char double; do
  heading "The first size at which rabenseifner beats recursive_doubling, for $type, on LogGP"
  sweep loggp "threshold-$type" compare allreduce recursive_doubling rabenseifner \
    --ranks 16,17,64,100,256,1000,2048 --size 1K..64K --type "$type"
  show "threshold-$type" 'cell["ratio"] < 1 && !seen[cell["ranks"]]++' ranks bytes count ratio
done

sweep loggp fastest run allreduce --algorithm recursive_doubling,rabenseifner,basic_linear \
  --ranks 16,17,24,32,33,64,100,256,1000,2048 --size 8..256K
collsim plot fastest-*.csv --kind map -o allreduce-threshold.png \
  --title "The fastest of basic_linear, recursive_doubling and rabenseifner (LogGP)"

turn_to_many_core
heading "Cases that get slower at 64 ranks a node"
many_core nodes-few compare allreduce basic_linear rabenseifner --count 1 \
  --ranks "${RANKS:-16..130,255..257,1023..1025,2047,2048}"
show nodes-few 'cell["ratio"] > 1 || cell["ranks"] == 2048' \
  ranks baseline_time_us candidate_time_us ratio

heading "The first size at which rabenseifner beats recursive_doubling, at 64 ranks a node"
many_core nodes-threshold compare allreduce recursive_doubling rabenseifner \
  --ranks "${NODE_RANKS:-16,17,64,100,256,1000,2048}" --size 256..64K
show nodes-threshold 'cell["ratio"] < 1 && !seen[cell["ranks"]]++' ranks bytes ratio

heading "32 KiB of one-byte elements, at 64 ranks a node"
many_core nodes-huge run allreduce --algorithm basic_linear,rabenseifner,recursive_doubling \
  --ranks "${NODE_RANKS:-65536}" --size 32K --type char
show nodes-huge 1 algorithm ranks time_us
