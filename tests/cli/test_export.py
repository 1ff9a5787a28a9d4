"""What `export` writes, read back by readers that follow each library's rules."""
import json
import os
import random
import re
import subprocess
from pathlib import Path

import pytest
from export_tables import Export, row, write_table
from harness import collsim, refusal, rows

DEFAULT = (0, 0, 0)


def read_classic(text):
    """{collective id: [(first rank count, [(first size, algorithm, fan-out, segment)])]}"""
    numbers = iter(int(word) for word in re.sub("#.*", "", text).split())
    rules = {next(numbers): [(next(numbers), [tuple(next(numbers) for _ in range(4))
                                              for _ in range(next(numbers))])
                             for _ in range(next(numbers))] for _ in range(next(numbers))}
    assert list(numbers) == []
    for blocks in rules.values():
        for keys in [[b[0] for b in blocks], *([r[0] for r in b[1]] for b in blocks)]:
            assert keys == sorted(set(keys))
        assert all(block[1][0][0] == 0 for block in blocks)
    return rules


def classic(exported, collective_id, ranks, size):
    blocks = read_classic(exported.text)[collective_id]
    block = [blocks[0], *(each for each in blocks if each[0] <= ranks)][-1]
    return [rule for rule in block[1] if rule[0] <= size][-1][1:]


def open_mpi(table_rows, *options, **members):
    return Export(write_table(table_rows, **members), "openmpi-4.1", *options)


def timings(collective, ranks, times):
    """`times` maps a size to {algorithm: microseconds}."""
    return [{"collective": collective, "algorithm": name, "engine": "smpi", "ranks": ranks,
             "count": size // 8, "bytes": size, "type": "double", "time_us": time}
            for size, at_size in times.items() for name, time in at_size.items()]


def test_rules_are_plain_decimal_numbers_without_a_version_header():
    exported = open_mpi([row("bcast", 4, 8, {0: "binomial", 4096: "chain:segment=8K"})],
                        "--assume-uniform-types")
    assert re.fullmatch(r"(\s|0\b|[1-9]\d*)*", re.sub("#.*", "", exported.text))
    assert read_classic(exported.text) == {7: [
        (1, [(0, *DEFAULT)]), (4, [(0, 6, 0, 0), (4096, 2, 4, 8192)]), (9, [(0, *DEFAULT)])]}


@pytest.mark.parametrize("library, steered", [
    ("openmpi-4.1", []), ("openmpi-5.0", ["allreduce", "reduce", "bcast"]),
    ("openmpi-6.0", ["allreduce", "alltoall", "reduce", "bcast"])])
def test_the_flags_take_from_han_only_what_the_rules_need(library, steered):
    table = [row("allreduce", 2, 8, {0: "nonoverlapping"}), row("alltoall", 2, 8, {0: "linear"}),
             row("scan", 2, 8, {0: "linear"})]
    exported = Export(write_table(table), library, path="my $rules' file")
    assert exported.flags == [
        "--mca", "coll_tuned_use_dynamic_rules", "1", "--mca", "coll_tuned_dynamic_rules_filename",
        str(Path.cwd() / "my $rules' file"),
        *(word for name in steered
          for word in ["--mca", f"coll_han_{name}_dynamic_global_communicator_module", "3"])]
    printed = collsim("export", "table.json", "--to", "openmpi-5.0", "-o", "r").stdout
    assert printed.startswith("mpirun --mca coll_tuned_use_dynamic_rules 1 ")


def test_sizes_of_all_blocks_get_a_threshold_for_each_rank_count():
    exported = open_mpi([row("allgather", 3, 2000, {0: "bruck", 800: "ring"})])
    for ranks in [3, 4, 100, 256]:
        assert classic(exported, 0, ranks, 799 * ranks) == (2, 2, 0)
        assert classic(exported, 0, ranks, 800 * ranks) == (4, 0, 0)
    for ranks in [300, 1001, 2000]:
        assert [classic(exported, 0, ranks, size * ranks)[0] for size in [775, 800]] == [2, 4]
    assert "3% early" in exported.notes and len(read_classic(exported.text)[0]) < 400


@pytest.mark.parametrize("options", [[], ["--extrapolate"]])
def test_two_proc_never_reaches_a_third_rank(options):
    exported = open_mpi([row("alltoall", 2, 2, {0: "two_proc"})], *options)
    assert [classic(exported, 3, ranks, 8)[0] for ranks in [2, 3, 1000]] == [5, 0, 0]


def test_the_tuned_range_limits_the_export():
    table = [row("bcast", 4, 8, {0: "binomial"}), row("bcast", 9, 9, {0: "pipeline"})]
    source = {"min_ranks": 4, "max_ranks": 8}
    for options, expected in [([], [0, 6, 6, 0, 0]), (["--extrapolate"], [6, 6, 6, 3, 3])]:
        exported = open_mpi(table, *options, source=source)
        assert [classic(exported, 7, ranks, 8)[0] for ranks in [3, 4, 8, 9, 99]] == expected


def test_one_knomial_radix_serves_the_job():
    exported = open_mpi([row("bcast", 2, 8, {0: "knomial:radix=8", 64: "knomial:radix=2:segment=1K",
                                             9000: "binomial", 99000: "knomial:radix=8"})],
                        "--assume-uniform-types")
    assert exported.flags[-2:] == ["coll_tuned_bcast_algorithm_knomial_radix", "8"]
    assert classic(exported, 7, 4, 64) == (7, 0, 1024)
    assert "one radix" in exported.notes and "knomial:radix=2" in exported.notes


def test_unsafe_winners_give_way_to_the_better_of_safe_and_default():
    """On 16 ranks the default is rabenseifner from 4K."""
    table = [row("allreduce", 16, 16, {0: "ring"})]
    times = timings("allreduce", 16, {
        8192: {"ring": 10, "recursive_doubling": 12, "rabenseifner": 20},
        32768: {"ring": 20, "recursive_doubling": 29.8, "rabenseifner": 30},
        131072: {"ring": 40, "recursive_doubling": 90, "rabenseifner": 50}})
    exported = open_mpi(table, timings=times)
    assert [classic(exported, 2, 16, size)[0] for size in [0, 8192, 32768, 131072]] == [3, 3, 0, 0]
    assert "1.50x" in exported.notes and "--assume-commutative" in exported.notes
    for assumed in [open_mpi(table, "--assume-commutative"),
                    open_mpi(table, assume_commutative=True)]:
        assert classic(assumed, 2, 16, 8192)[0] == 4 and "WRONG RESULTS" in assumed.notes


@pytest.mark.parametrize("collective, number, unsafe", [
    ("allreduce", 2, {4, 5}), ("reduce", 11, {2, 3, 4, 5}), ("reduce_scatter", 12, {2, 3})])
def test_no_algorithm_of_the_catalogue_becomes_an_unsafe_rule(collective, number, unsafe):
    names = [each["algorithm"] for each in rows("list", collective)]
    table = [row(collective, 4, 4, {800 * step: name for step, name in enumerate(names)})]
    for options, expected in [([], set()), (["--assume-commutative"], unsafe)]:
        blocks = read_classic(open_mpi(table, *options).text)[number]
        assert {rule[1] for block in blocks for rule in block[1]} & unsafe == expected


def test_what_a_library_lacks_is_replaced_and_reported():
    exported = open_mpi(
        [row("allgather", 8, 8, {0: "sparbit"}), row("prefix_total", 8, 8, {0: "exscan_bcast"}),
         row("bcast", 8, 8, {0: "scatter_allgather:proxy=isend"}),
         row("allreduce", 8, 8, {0: "rabenseifner", 4096: "nonoverlapping:bcast=pipeline"})],
        "--assume-uniform-types",
        timings=timings("allgather", 8, {64: {"sparbit": 4, "bruck": 5, "recursive_doubling": 6}}))
    assert classic(exported, 0, 8, 64) == (2, 2, 0) and classic(exported, 7, 8, 64)[0] == 8
    for phrase in ["sparbit", "1.25x", "prefix_total: left out", "proxy=isend", "inner calls",
                   "does not run rabenseifner for fewer elements"]:
        assert phrase in exported.notes


@pytest.mark.parametrize("collective, number, names", [
    ("gather", 9, ["binomial", "basic_linear"]), ("scatter", 15, ["binomial", "basic_linear"]),
    ("scan", 14, ["linear", "recursive_doubling"]),
    ("exscan", 8, ["linear", "recursive_doubling"])])
def test_collectives_without_a_usable_size_get_one_rule(collective, number, names):
    times = timings(collective, 8, {8: dict(zip(names, [1, 2])), 1024: dict(zip(names, [80, 10]))})
    exported = open_mpi([row(collective, 8, 8, {0: names[0], 512: names[1]})], timings=times)
    assert dict(read_classic(exported.text)[number])[8] == [(0, 2 if "scan" in collective else 1, 0,
                                                             0)]
    assert "by size" in exported.notes


def test_a_file_keyed_on_bytes_says_which_element_sizes_lose():
    exported = open_mpi([row("allreduce", 8, 8, {0: "recursive_doubling", 16: "rabenseifner"}, 1),
                         row("allreduce", 8, 8, {0: "recursive_doubling", 64: "rabenseifner"})])
    assert [classic(exported, 2, 8, size)[0] for size in [63, 64]] == [3, 6]
    assert "1-byte elements choose rabenseifner" in exported.notes


def test_a_table_for_another_library_says_so():
    exported = open_mpi([row("bcast", 2, 8, {0: "default", 64: "scatter_allgather"})],
                        library="mpich-4.0")
    assert classic(exported, 7, 4, 8) == DEFAULT and "tuned for mpich-4.0" in exported.notes


def test_open_mpi_6_gets_json_with_the_readers_spelling():
    table = write_table([row("allgather", 4, 4, {0: "bruck", 100: "bruck:radix=4"}),
                         row("reduce_scatter", 4, 4, {0: "butterfly"}),
                         row("reduce", 4, 4, {0: "knomial"}),
                         row("bcast", 4, 4, {0: "pipeline:segment=1K"})])
    exported = Export(table, "openmpi-6.0", "--assume-commutative", "--assume-uniform-types",
                      "--extrapolate")
    document = json.loads(exported.text)
    assert (document["rule_file_version"], document["module"]) == (3, "tuned")
    at_4 = {name: next(b["rules"] for b in blocks if b["comm_size_min"] <= 4 <= b["comm_size_max"])
            for name, blocks in document["collectives"].items()}
    assert at_4 == {
        "allgather": [{"msg_size_min": 0, "msg_size_max": 399, "alg": 2, "faninout": 2},
                      {"msg_size_min": 400, "alg": 2, "faninout": 4}],
        "reduce_scatter": [{"msg_size_min": 0, "alg": 4}],
        "reduce": [{"msg_size_min": 0, "alg": 8, "faninout": 4}],
        "bcast": [{"msg_size_min": 0, "alg": 3, "seg_size": 1024}]}
    assert "comm_size_max" not in document["collectives"]["bcast"][-1]
    assert "has not been run" in exported.notes


def base_tree(barrier="dissemination"):
    """A complete tree in miniature."""
    def leaf(name):
        return {f"algorithm=MPIR_{name}": {}}

    tree = {f"collective=other{i}": leaf("Ibcast_sched") for i in range(40)}
    for name in ["allreduce", "bcast", "alltoall", "barrier"]:
        tree[f"collective={name}"] = {
            "comm_type=intra": {"comm_size<8": leaf("few"), "comm_size=any": {
                "avg_msg_size<=8": {"comm_size<16": leaf("some"), "comm_size=any": leaf("many")},
                "avg_msg_size=any": leaf(f"Barrier_intra_{barrier}")}},
            "comm_type=inter": leaf("inter")}
    Path("base.json").write_text(json.dumps(tree, indent=1))
    return tree


def mpich(table_rows, library="mpich-4.0"):
    base_tree("dissemination" if library == "mpich-4.0" else "k_dissemination")
    exported = Export(write_table(table_rows), library, "--mpich", "base.json")
    exported.tree = json.loads(exported.text)
    return exported


def test_mpich_keeps_the_whole_base_tree_and_its_meaning():
    exported = mpich([row("bcast", 4, 6, {0: "tree", 1000: "scatter_allgather_ring"})])
    base = base_tree()
    assert list(exported.tree) == list(base)
    assert exported.tree["collective=allreduce"] == base["collective=allreduce"]
    bcast = exported.tree["collective=bcast"]
    assert bcast["comm_type=inter"] == base["collective=bcast"]["comm_type=inter"]
    assert list(bcast["comm_type=intra"]) == ["comm_size<=3", "comm_size<=6", "comm_size=any"]
    assert list(bcast["comm_type=intra"]["comm_size<=6"]) == ["avg_msg_size<=999",
                                                              "avg_msg_size=any"]
    assert set(re.findall(r"comm_size<[^\"]*",
                          json.dumps(bcast["comm_type=intra"]["comm_size=any"]))) == {
        "comm_size<=7", "comm_size<=16"}
    assert exported.flags[1:] == ["MPIR_CVAR_BCAST_DEVICE_COLLECTIVE=0"]


def test_mpich_gets_every_guard_and_parameter():
    exported = mpich([row("allreduce", 1, 9, {0: ["chunked_ring:segment=32K", "recursive_doubling"],
                                              64: "reduce_scatter_allgather"}),
                      row("bcast", 1, 9, {0: "tree:segment=1K"})], "mpich-5.0")
    small, large = exported.tree["collective=allreduce"]["comm_type=intra"]["comm_size<=9"].values()
    assert small == {"is_commutative=yes": {"algorithm=MPIR_Allreduce_intra_ring": {}},
                     "is_commutative=no": {"algorithm=MPIR_Allreduce_intra_recursive_doubling": {}}}
    assert list(large) == ["is_op_built_in=yes", "is_op_built_in=no"]
    assert list(large["is_op_built_in=yes"]) == ["count<pow2", "count=any"]
    [leaf] = exported.tree["collective=bcast"]["comm_type=intra"]["comm_size<=9"].values()
    assert set(leaf) == {"tree_type=knomial_2", "k=2", "is_non_blocking=0", "chunk_size=1024",
                         "recv_pre_posted=0"}


def test_mpich_thresholds_fit_32_bits():
    exported = mpich([row("bcast", 1, 9,
                          {0: "tree", 2 ** 31: "scatter_allgather", 2 ** 32: "tree"})])
    assert max(map(int, re.findall(r"<=(\d+)", exported.text))) == 2 ** 31 - 1
    assert "32-bit" in exported.notes


def test_mpich_refuses_a_base_that_would_crash_it():
    table = write_table([row("bcast", 2, 8, {0: "tree"})])
    arguments = ["export", table, "-o", "out", "--to"]
    tree = base_tree()
    assert "not from MPICH 5.0" in refusal(*arguments, "mpich-5.0", "--mpich", "base.json")
    Path("partial.json").write_text(json.dumps(dict(list(tree.items())[39:])))
    assert "partial" in refusal(*arguments, "mpich-4.0", "--mpich", "partial.json")
    assert "no complete" in refusal(*arguments, "mpich-4.0", "--mpich", table)
    assert "cannot read" in refusal(*arguments, "mpich-4.0", "--mpich", "nowhere")
    assert "--mpich" in refusal(*arguments, "mpich-4.0", env={"PATH": "/nowhere"})
    assert not Path("out").exists()


def test_mpich_is_found_beside_mpichversion():
    for folder in ["my [mpi]/bin", "my [mpi]/lib"]:
        Path(folder).mkdir(parents=True)
    Path("my [mpi]/bin/mpichversion").touch()
    Path("my [mpi]/lib/libmpi.so.12").write_bytes(
        b'\0{"collective=bcast":{}}\0' + json.dumps(base_tree(), separators=",:").encode() + b"\0")
    table = write_table([row("bcast", 2, 8, {0: "tree"})])
    env = {"PATH": str(Path.cwd() / "my [mpi]/bin")}
    assert "my [mpi]/lib/libmpi.so.12" in Export(table, "mpich-4.0", env=env).notes
    newer = Export(table, "mpich-5.0", env=env)
    assert "found no MPICH 5.0" in newer.notes and "intra_dissemination" not in newer.text


def test_ucc_sections_ranges_and_radices():
    exported = Export(write_table([
        row("allreduce", 2, 8, {0: "knomial:radix=8", 1024: "knomial:radix=2", 4096: "default",
                                8192: "sra_knomial"}),
        row("bcast", 5, 8, {0: "knomial:radix=3", 64: "dbt", 128: "knomial:radix=3"}),
        row("barrier", 5, 8, {0: "knomial:radix=2"}), row("scan", 2, 8, {0: "linear"}),
        row("reduce_scatter", 2, 4, {0: "two_way_ring"})], library="ucc-1.8"), "ucc-1.8",
        "--assume-uniform-types")
    cts = exported.flags[exported.flags.index("coll_ucc_cts") + 1]
    assert cts == "allreduce,bcast,barrier,reduce_scatter"
    head, *parts = re.split(r"\[team_size=(.*)\]\n", exported.text.replace("UCC_TL_UCP_", ""))
    sections = {name: body.split() for name, body in zip(parts[::2], parts[1::2])}
    allreduce = "TUNE=allreduce:0-1K,1K-4K:@knomial#allreduce:8K-inf:@sra_knomial"
    radices = ["ALLREDUCE_KN_RADIX=0-1023:8,1K-4095:2", "ALLREDUCE_SRA_KN_RADIX=8K-inf:4"]
    assert head.split()[-2:] == ["BCAST_KN_RADIX=3", "BARRIER_KN_RADIX=2"]
    assert "TUNE" not in head and sections == {
        "2-4": [allreduce + "#reduce_scatterv:0-inf:@ring", *radices],
        "5-8": [allreduce + "#bcast:0-64,128-inf:@knomial#bcast:64-128:@dbt", *radices]}
    assert "scan: left out" in exported.notes


def test_ucc_lines_stay_short_and_headers_finite():
    rules = {step * 100001: ["dbt", "knomial"][step % 2] for step in range(80)}
    exported = Export(write_table([row("allreduce", 2, 8, rules)]), "ucc-1.8", "--extrapolate")
    assert 400 < max(map(len, exported.text.splitlines())) < 499
    assert "499" in exported.notes and not re.search(r"\[.*inf", exported.text)


def test_the_c_function_chooses_like_select():
    shuffle = random.Random(6)
    names = ["recursive_doubling", "sra_knomial:radix=3", ["ring", "rabenseifner"], "basic_linear"]
    table = write_table([
        row(collective, low, high, {size: shuffle.choice(names) if collective == "allreduce" else
                                    shuffle.choice(["linear", "rabenseifner"])
                                    for size in [0, *sorted(shuffle.sample(range(8, 200, 8), 3))]},
            element)
        for collective in ["allreduce", "reduce"] for element in [1, 8]
        for low, high in [(3, 4), (5, 7), (8, 8)]])
    Export(table, "c", path="select.c")
    Path("main.c").write_text("""#include <stdio.h>
        #include "select.c"
        int main(void) {
            char name[32]; int ranks, bytes, element, commutative;
            while (scanf("%31s %d %d %d %d", name, &ranks, &bytes, &element, &commutative) == 5) {
                const char *text = collsim_select(name, ranks, bytes, element, commutative);
                puts(text ? text : "none");
            }
            return 0;
        }""")
    compiler = [os.environ.get("CC", "cc"), "-std=c99", "-pedantic", "-Wall", "-Wextra", "-Werror"]
    subprocess.run([*compiler, "-nostdinc", "-c", "select.c"], check=True)
    subprocess.run([*compiler, "main.c"], check=True)
    cases = {f"{collective} {each['ranks']} {each['bytes']} {element} {int(op == 'sum')}":
             each["algorithm"]
             for collective in ["allreduce", "reduce"] for op in ["sum", "noncommutative"]
             for type_name, element in [("char", 1), ("short", 2), ("int", 4), ("double", 8)]
             for each in rows("select", table, collective, "--ranks", "2..9", "--count",
                              f"0..{208 // element}", "--type", type_name, "--op", op)}
    cases["reduce_scatter 4 8 8 1"] = "none"
    answers = subprocess.run(["./a.out"], input="\n".join(cases), text=True, capture_output=True)
    assert answers.stdout.split() == list(cases.values())


def test_the_c_function_has_no_answer_where_the_table_has_no_right_one():
    assert '"ring", 0}' in Export(write_table([row("allreduce", 2, 8, {0: "ring"})]), "c").text


def test_bad_usage_writes_nothing():
    table = write_table([row("bcast", 2, 8, {0: "binomial"})])
    before = Path(table).read_text()
    assert "openmpi-4.1" in refusal("export", table, "--to", "opnmpi-4.1", "-o", "out")
    assert "--to" in refusal("export", table, "-o", "out")
    assert "-o" in refusal("export", table, "--to", "c")
    assert "overwrite" in refusal("export", table, "--to", "c", "-o", "./table.json")
    assert "missing.json" in refusal("export", "missing.json", "--to", "c", "-o", "out")
    assert Path(table).read_text() == before and not Path("out").exists()
