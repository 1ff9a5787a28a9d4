#!/usr/bin/env bash
# Writes the files of this folder with the collsim that is given, which must be the release's.
set -euo pipefail
collsim=$(realpath "$1")
cd "$(dirname "$0")"

"$collsim" platform fat-tree --hosts 16 --cores 4 --bandwidth 100Gbps --latency 0.5us -o written.xml
"$collsim" calibrate pingpong-between.txt --within pingpong-within.txt --hosts 8 --cores 4 \
  -o calibrated.xml --model calibrated.json
"$collsim" fit --platform written.xml --ppn 2 -o model.json
"$collsim" tune bcast --platform written.xml --ranks 4,5 --size 1K..64K --library openmpi-4.1 \
  -o table.json
"$collsim" tune allreduce --platform written.xml --ranks 8 --ppn 4 --size 1K..64K \
  --algorithm ring,smp,recursive_doubling -o table-nodes.json

for command in $("$collsim" --help | sed -n 's/^  \([a-z]\+\)  .*/\1/p'); do
  "$collsim" "$command" --help | grep -oP '^  \K(-\w, )?--[\w-]+=?' | tr -d , | xargs echo "$command"
done >options.txt

mkdir -p results
"$collsim" list --format json | jq -r '.[] | "\(.collective) \(.algorithm)"' >algorithms.txt
grep -v '^#' commands.txt | while read -r name _ status line; do
  read -ra arguments <<<"$line"
  for format in csv json; do
    "$collsim" "${arguments[@]}" --format $format >"results/$name.$format" || (($? == status))
  done
done
rm new.*
sed -i "s|$PWD/||g" results/export.*
