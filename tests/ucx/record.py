#!/usr/bin/python3
"""Records the sends of a library's algorithms on one machine, as JSON lines."""
import argparse
import itertools
import json
import os
import random
import subprocess
import tempfile
from pathlib import Path

import variants

ROOTED = {"bcast", "gather", "reduce", "scatter", "gatherv", "scatterv"}
UCC_NAMES = {"reduce_scatter_block": "reduce_scatter", "reduce_scatter": "reduce_scatterv"}
SMP_PPN = 3
OVERSUBSCRIBED = ["--allow-run-as-root", "--oversubscribe", "--bind-to", "none"]


def mpich_launch(group, ranks, smp):
    """Without NOLOCAL, messages within a node would bypass UCX."""
    settings = {"CH4_NETMOD": "ucx", "DEVICE_COLLECTIVES": "none"}
    if smp:
        settings |= {"NUM_CLIQUES": ranks // SMP_PPN, "CLIQUES_BY_BLOCK": 1}
    else:
        settings |= {"NOLOCAL": 1}
    for variant in group:
        for key, value in {"INTRA_ALGORITHM": variant.algorithm, **variant.settings}.items():
            settings[f"{variant.collective.upper()}_{key}"] = value
    return (["-launcher", "fork", "-hosts", "127.0.0.1", "-localhost", "127.0.0.1"],
            {f"MPIR_CVAR_{key}": str(value) for key, value in settings.items()})


def open_mpi_flags(mca):
    return [*OVERSUBSCRIBED, *(word for key, value in mca.items()
                               for word in ("--mca", key, str(value)))]


def open_mpi_launch(group, _ranks, _smp):
    """A variant's settings force the collectives that it calls."""
    forced = {f"coll_tuned_{collective}_algorithm": name for v in group if v.algorithm != "auto"
              for collective, name in {v.collective: v.algorithm, **v.settings}.items()}
    return open_mpi_flags({"pml": "ucx", "pml_ucx_tls": "any", "pml_ucx_devices": "any",
                           "opal_cuda_support": 0, "btl": "self", "coll": "tuned,basic,libnbc,self",
                           "coll_tuned_use_dynamic_rules": 1, **forced}), {}


def ucc_launch(group, _ranks, _smp):
    """Gather and barrier have one algorithm, which must not be named."""
    tune = "#".join(f"{UCC_NAMES.get(v.collective, v.collective)}:@{v.algorithm}" for v in group
                    if v.collective not in {"gather", "barrier"})
    settings = {"TUNE": tune, **{k: x for variant in group for k, x in variant.settings.items()}}
    mca = {"mpi_yield_when_idle": 1, "pml": "ob1", "btl": "self,sm", "coll_ucc_enable": 1,
           "coll_ucc_priority": 100}
    return (open_mpi_flags(mca),
            {"UCC_TLS": "ucp,self", **{f"UCC_TL_UCP_{k}": str(x) for k, x in settings.items()}})


LIBRARIES = {"mpich-4.0": (variants.mpich_4, mpich_launch), "ucc-1.8": (variants.ucc, ucc_launch),
             "mpich-5.0": (variants.mpich_5, mpich_launch)}
V_LIBRARIES = {"mpich-4.0": (variants.mpich_v, mpich_launch),
               "mpich-5.0": (variants.mpich_v, mpich_launch),
               "openmpi-5.0": (variants.open_mpi_v, open_mpi_launch)}


def groups(all_variants):
    """One launch forces one algorithm for each collective."""
    by_collective = {}
    for variant in all_variants:
        by_collective.setdefault(variant.collective, []).append(variant)
    for group in itertools.zip_longest(*by_collective.values()):
        yield [variant for variant in group if variant]


def draw_blocks(variant, ranks, count, generator):
    """Counts up to `count`. In every other case, about a third of them are 0."""
    empty = generator.choice([0, 1 / 3])
    pairs = variant.collective == "alltoallv"
    rows = [[generator.randint(1, count) * (generator.random() >= empty) for _ in range(ranks)]
            for _ in range(ranks if pairs else 1)]
    if pairs and variant.in_place:
        return [[rows[min(a, b)][max(a, b)] for b in range(ranks)] for a in range(ranks)]
    return rows


def draw_cases(variant, options, generator):
    counts = [0] if variant.collective == "barrier" else variant.counts
    shapes = [(ranks, count) for ranks in range(2, options.ranks + 1) for count in counts
              if variant.applies(ranks, count)]
    for ranks, count in sorted(generator.sample(shapes, min(options.cases, len(shapes)))):
        yield {"library": options.library, "collective": variant.collective,
               "algorithm": variant.algorithm, "choice": variant.choice, "ranks": ranks,
               "count": count, "root": generator.randrange(ranks) * (variant.collective in ROOTED),
               "in_place": int(variant.in_place), "ppn": SMP_PPN if options.smp else 1,
               **({"blocks": draw_blocks(variant, ranks, count, generator)} if options.v else {})}


def build(mpicc, folder, *more):
    program = folder / "sends"
    subprocess.run([mpicc, "-rdynamic", Path(__file__).with_name("sends.c"), *more, "-o", program],
                   check=True)
    return program


def sends(program, cases, mpirun, ranks, launch):
    """For each case, by rank, the [destination, bytes] of its sends."""
    listing = program.with_name("cases")
    line = "{collective} {ranks} {count} {root} {in_place} {choice} {0}\n"
    listing.write_text("".join(line.format(" ".join(
        str(count) for row in case.get("blocks", []) for count in row), **case) for case in cases))
    flags, settings = launch
    output = subprocess.check_output(
        [mpirun, *flags, "-np", str(ranks), program, listing], text=True, timeout=400,
        env={**os.environ, "UCX_TLS": "self,sm", **settings}, stdin=subprocess.DEVNULL)
    return [json.loads(text) for text in output.splitlines() if text.startswith("[[")]


def record(options, folder):
    """Yields the cases, each with its sends."""
    program = build(options.mpicc, folder)
    known, launch = (V_LIBRARIES if options.v else LIBRARIES)[options.library]
    generator = random.Random(options.seed)
    for group in groups(variants.mpich_smp() if options.smp else known()):
        cases = [case for variant in group for case in draw_cases(variant, options, generator)]
        observed = sends(program, cases, options.mpirun, options.ranks,
                         launch(group, options.ranks, options.smp))
        for case, by_rank in zip(cases, observed, strict=True):
            yield {**case, "sends": by_rank}


def parse(arguments=None):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("library", choices={*LIBRARIES, *V_LIBRARIES})
    parser.add_argument("--mpicc", default="mpicc")
    parser.add_argument("--mpirun", default="mpirun")
    parser.add_argument("--ranks", type=int, default=13, help="the most, up to 32")
    parser.add_argument("--cases", type=int, default=6, help="for each variant")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--smp", action="store_true",
                        help=f"MPICH's smp algorithms; --ranks must be a multiple of {SMP_PPN}")
    parser.add_argument("-v", action="store_true", help="the v collectives")
    options = parser.parse_args(arguments)
    if options.library not in (V_LIBRARIES if options.v else LIBRARIES):
        parser.error(f"{options.library} is recorded {'without' if options.v else 'with'} -v")
    return options


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        for recorded in record(parse(), Path(scratch)):
            print(json.dumps(recorded, separators=(",", ":")), flush=True)
