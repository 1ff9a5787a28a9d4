#!/usr/bin/python3
"""The flow engine's CPU time and memory, beside SMPI's and the loggp engine's."""
import argparse
import json
import subprocess
import tempfile
from pathlib import Path

from measuring import Measurement, measure

ROOT = Path(__file__).resolve().parents[2]
DOUBLING = "allreduce --algorithm recursive_doubling --size 1M"
PIPELINE = "bcast --algorithm binary_tree:segment=8K --platform backbone --ranks 3 --size"
ALLTOALL = "alltoall --algorithm linear --platform fat-tree-100g --size 64K --ranks"
PATIENCE_SECONDS = 15
LARGE_MACHINE = ("fat-tree --hosts 8192 --cores 128 --bandwidth 200Gbps --latency 300ns "
                 "--oversubscription 4")


def run(collsim: str, call: str, engine: str, repeats: int) -> Measurement:
    cost = measure(repeats, collsim, "run", *call.split(), "--engine", engine, "--no-cache",
                   "--format", "json")
    [row] = json.loads(cost.output)
    print(f"  {engine}: {cost.seconds:.2f} s, {cost.gigabytes:.2f} GB; {row['messages']} messages "
          f"take {row['time_us']:.1f} us{', approximate' * ('approximate' in row.get('note', ''))}",
          flush=True)
    return cost


def against_smpi(collsim: str, call: str) -> None:
    print(call)
    flow, smpi = run(collsim, call, "flow", 3), run(collsim, call, "smpi", 1)
    print(f"  SMPI takes {smpi.seconds / flow.seconds:.0f} times as long")


def against_smpi_in_time(collsim: str, call: str) -> None:
    """For a case that SMPI takes very long over."""
    print(call)
    flow = run(collsim, call, "flow", 3)
    smpi = subprocess.run(["prlimit", f"--cpu={PATIENCE_SECONDS}", collsim, "run", *call.split(),
                           "--no-cache", "--format", "json"], capture_output=True, text=True)
    [row] = json.loads(smpi.stdout)
    print(f"  SMPI finished within {PATIENCE_SECONDS} s" if row["status"] == "ok" else
          f"  SMPI, given {PATIENCE_SECONDS / flow.seconds:.0f} times as long: {row['note']}")


def growth(collsim: str, small: str, large: str, factor: int) -> None:
    print(f"{small}, and then {large.split()[-1]}")
    first, second = run(collsim, small, "flow", 1), run(collsim, large, "flow", 1)
    print(f"  {factor} times the messages take {second.seconds / first.seconds:.1f} times as long")


def million(collsim: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        platform, model = f"{folder}/large.xml", f"{folder}/large.json"
        for command in (["platform", *LARGE_MACHINE.split(), "-o", platform],
                        ["fit", "--platform", platform, "-o", model]):
            subprocess.run([collsim, *command], check=True, capture_output=True)
        call = f"{DOUBLING} --ranks 1000003 --ppn 128"
        print(call)
        flow = run(collsim, f"{call} --platform {platform}", "flow", 1)
        loggp = run(collsim, f"{call} --model {model}", "loggp", 1)
        print(f"  flow takes {flow.seconds / loggp.seconds:.2f} times as long")


def main() -> None:
    parts = ["doubling", "alltoall", "pipeline", "million"]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--collsim", default=str(ROOT / "build" / "collsim"))
    parser.add_argument("--only", choices=parts, action="append")
    options = parser.parse_args()
    chosen, collsim = options.only or parts, options.collsim
    if "doubling" in chosen:
        against_smpi(collsim, f"{DOUBLING} --platform many-core --ranks 24000 --ppn 32")
    if "alltoall" in chosen:
        against_smpi(collsim, f"{ALLTOALL} 128")
        growth(collsim, f"{ALLTOALL} 256", f"{ALLTOALL} 1024", 16)
    if "pipeline" in chosen:
        against_smpi_in_time(collsim, f"{PIPELINE} 128000K")
        growth(collsim, f"{PIPELINE} 512000K", f"{PIPELINE} 8192000K", 16)
    if "million" in chosen:
        million(collsim)


if __name__ == "__main__":
    main()
