# shellcheck shell=bash
# What the studies share. Each takes the folder for its results and figures as its argument.
set -euo pipefail
export LC_ALL=C

examples=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
program=$(realpath "$(command -v "${COLLSIM:-$examples/../build/collsim}")") || {
  echo "collsim is not built; build it, or name it in COLLSIM" >&2
  exit 2
}
platforms=(ethernet-10g fat-tree-100g)

folder=${1:-$(basename "$0" .sh)}
mkdir -p "$folder"
cd "$folder"
trap '(($? != 0)) || printf "\nResults and figures are in %s\n" "$PWD"' EXIT

collsim() { "$program" "$@"; }

# The bundled networks of these names, without a node, so that LogP gives their times.
plain=(fat-tree --hosts 1024 --node no)
collsim platform "${plain[@]}" --bandwidth 10Gbps --latency 5us --oversubscription 4 \
  --send-overhead 2us --receive-overhead 2us >ethernet-10g.xml
collsim platform "${plain[@]}" --bandwidth 100Gbps --latency 300ns --eager-limit 16K \
  >fat-tree-100g.xml

heading() { printf '\n== %s\n' "$*"; }

# sweep ENGINE NAME ARGUMENT...: runs collsim on each platform, into NAME-PLATFORM.csv.
sweep() {
  local engine=$1 name=$2
  shift 2
  for platform in "${platforms[@]}"; do
    collsim "$@" --engine "$engine" --platform "$platform.xml" --format csv >"$name-$platform.csv"
  done
}

# many_core NAME ARGUMENT...: the same on the bundled many-core platform, on the flow engine.
# NODE_RANKS replaces the rank counts of the longer such sweeps.
many_core() {
  local name=$1
  shift
  collsim "$@" --engine flow --platform many-core --ppn 64 --format csv >"$name-many-core.csv"
}

# From here on, `show` prints what many_core wrote.
turn_to_many_core() { platforms=(many-core); }

# show NAME CONDITION COLUMN...: prints the rows of a sweep for which an awk condition holds. In
# it, cell["ranks"] is a row's value. It reads only columns before `settings`, which has commas.
show() {
  local name=$1 condition=$2
  shift 2
  for platform in "${platforms[@]}"; do
    echo "-- $platform"
    awk -F, -v wanted="$*" '
      NR == 1 { count = split(wanted, keys, " "); for (i = 1; i <= NF; i++) names[i] = $i }
      { for (i in names) cell[names[i]] = $i }
      NR == 1 || ('"$condition"') {
        for (i = 1; i <= count; i++) {
          value = cell[keys[i]]
          printf value ~ /^[0-9]+\.[0-9]+$/ ? " %18.3f" : " %18s", value
        }
        print ""
      }' "$name-$platform.csv"
  done
}

# checked STATUS NAME ARGUMENT...: prints a check, keeps it as NAME.json, and expects that status.
checked() {
  local expected=$1 name=$2 status=0
  shift 2
  collsim check "$@" 2>&1 || status=$?
  ((status == expected)) || { echo "check ended with $status, not $expected" >&2 && exit 1; }
  collsim check "$@" --format json >"$name.json" 2>/dev/null || true
}

expect_pass() { checked 0 "$@"; }

expect_fault() { checked 1 "$@"; }
