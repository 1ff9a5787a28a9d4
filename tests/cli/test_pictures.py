"""What the pictures show, read back from their lines and pixels."""
import itertools
import json
import math
from pathlib import Path

import numpy
import pytest
from matplotlib.colors import to_hex, to_rgb

from drawn import TABLE, comparison, crossing, figure, read, run, save, texts_of
from harness import rows
from pictures import colours, fastest, one_run, plot, regions, report, style, timeline, words
from pictures.results import BadInput, Band


def pixels(drawn):
    drawn.canvas.draw()
    return numpy.asarray(drawn.canvas.buffer_rgba())


def colour_at(image, axes, x, y):
    column, row = axes.transData.transform((x, y))
    return image[len(image) - 1 - int(row), int(column), :3] / 255


def curves(axes):
    return {line.get_label(): list(zip(line.get_xdata(), line.get_ydata()))
            for line in axes.get_lines() if not line.get_label().startswith("_child")}


def test_curves_hold_the_times_and_have_units():
    drawn = figure(crossing())
    assert curves(drawn.axes[0]) == {"recursive_doubling": [(256, 5), (1024, 10), (4096, 80)],
                                     "ring": [(256, 18), (1024, 20), (4096, 40)]}
    assert {"256 B", "1 KiB", "4 KiB", "10 µs"} <= set(
        texts_of(style.render(drawn, "svg").decode()))


def test_a_case_without_a_time_breaks_the_line():
    results = [run("ring", ranks) for ranks in (2, 3, 4)] + [
        run("swing", 2), run("swing", 3, time=None, status="not-applicable"), run("swing", 4)]
    assert [math.isnan(y) for _, y in curves(figure(results).axes[0])["swing"]] == [
        False, True, False]


def test_the_legend_of_a_crowded_picture_is_inside_it_and_clear_of_the_panels():
    names = [f"split_binary_tree:segment={size}K" for size in range(1, 31)]
    drawn = figure([run(name, 4, size, size + i) for i, name in enumerate(names)
                    for size in (8, 64)])
    pixels(drawn)
    box = drawn.legends[0].get_window_extent()
    assert [text.get_text() for text in drawn.legends[0].get_texts()] == names
    assert not box.overlaps(drawn.axes[0].get_tightbbox())
    assert box.x0 >= 0 and box.x1 <= drawn.bbox.x1 and box.y0 >= 0


def test_a_map_has_the_colour_of_what_select_chooses():
    chosen = rows("select", save("table.json", TABLE), "allreduce", "--ranks", "4,6,8",
                  "--size", "64,256,352,3K,5K,48K,80K,1M")
    drawn = figure(TABLE)
    image, axes = pixels(drawn), drawn.axes[0]
    assert [label.get_text() for label in axes.get_yticklabels()] == ["4", "5–7", "8"]
    assert len({case["algorithm"] for case in chosen}) == 4
    for case in chosen:
        found = colour_at(image, axes, case["bytes"], (case["ranks"] - 4) / 2 + 0.35)
        assert to_hex(found) == colours.look(case["algorithm"]).colour.lower(), case


def test_a_map_of_runs_shows_the_fastest():
    (found,) = fastest.maps(read(crossing()))
    assert [(end, name) for _, end, name in found.bands[0].stretches] == [
        (2048, "recursive_doubling"), (8192, "ring")]


def test_regions_join_only_where_they_touch():
    bands = [Band(1, 1, [(0, 5, "a"), (5, 9, "b")]), Band(2, 2, [(0, 2, "a"), (2, 9, "b")]),
             Band(3, 3, [(0, 2, "b"), (2, 9, "a")])]
    assert sorted((each[0].algorithm, len(each)) for each in regions.find(bands)) == [
        ("a", 1), ("a", 2), ("b", 1), ("b", 2)]
    assert ((2, 0.5), (5, 0.5)) in regions.borders(bands)
    assert ((0, 0.5), (2, 0.5)) not in regions.borders(bands)


def test_a_crossover_is_where_the_lines_meet_and_a_tie_is_none():
    (found,) = fastest.crossovers(fastest.sweep(read(crossing()).runs, "size"))
    assert (found.loser, found.winner) == ("recursive_doubling", "ring")
    assert found.estimate == pytest.approx(2048)
    assert fastest.crossovers({8: {"a": 1, "b": 1}, 16: {"a": 3, "b": 2}}) == []


def test_a_speedup_is_blue_and_a_slowdown_red():
    drawn = figure([comparison(ranks, size, 12, time) for ranks in (4, 8)
                    for size, time in ((8, 48), (64, 4))])
    image, axes = pixels(drawn), drawn.axes[0]
    slower, faster = (colour_at(image, axes, size, 0.35) for size in (8, 64))
    assert slower[0] > slower[2] and faster[2] > faster[0]
    assert {text.get_text() for text in axes.texts} == {"0.25", "3.00"}


def test_traffic_goes_from_row_to_column_and_large_runs_keep_their_total():
    results = [run(ranks=3, traffic=[[0, 2, 1, 64], [1, 0, 2, 8]])]
    assert figure(results).axes[0].images[0].get_array().tolist() == [
        [0, 0, 64], [8, 0, 0], [0, 0, 0]]
    ring = read([run(ranks=1000, traffic=[[r, (r + 1) % 1000, 1, 5] for r in range(1000)])])
    cells, step = one_run.matrix(ring.runs[0], 3)
    assert (step, sum(map(sum, cells)), cells[249][0]) == (4, 5000, 5)


def test_an_explanation_shows_shares():
    parts = dict(latency_us=1, overhead_us=0, bandwidth_us=2, reduction_us=1, copy_us=0,
                 waiting_us=4)
    bars = figure([run(time=8, **parts)]).axes[0].patches
    assert [bar.get_width() for bar in bars] == [1 / 8, 0, 2 / 8, 1 / 8, 0, 4 / 8]


@pytest.mark.parametrize("content, kind", [
    (crossing(), "size"), (TABLE, "map"),
    ([run(name, ranks, size) for name in "ab" for ranks in range(1, 8) for size in range(7)],
     "map"),
    ([run(ranks=ranks) for ranks in (2, 3)], "ranks"), ([run(traffic=[])], "traffic"),
    ([comparison(4, size, 1, 2) for size in (8, 16)], "speedup-size"),
    ([comparison(ranks, 8, 1, 2) for ranks in (4, 5)], "speedup-ranks")])
def test_the_default_kind_suits_the_results(content, kind):
    assert plot.default_kind(read(content)) == kind


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("points", [
    [(1, 0, 0)], [(4, 0, 1), (4, 8, 2)], [(4, 1000, 1), (5, 1001, 1)],
    [(1, 8, 0), (2 ** 20, 2 ** 40, 1e12)]])
def test_degenerate_results_draw_without_a_warning(points):
    results = [comparison(ranks, size, time, time) for ranks, size, time in points]
    for kind in ("size", "ranks", "map", "speedup"):
        assert style.render(figure(results, kind=kind), "svg").startswith(b"<?xml")


def test_results_of_other_circumstances_never_share_a_curve():
    def titles(*contents):
        return [axes.get_title("left") for axes in figure(*contents).axes]

    assert titles([run(size=8)], [run(size=16)]) == [""]
    assert titles([run(platform="x/a.xml"), run(platform="b")]) == ["a", "b"]
    assert titles([run(platform="x/a.xml"), run(platform="y/a.xml")]) == ["x/a.xml", "y/a.xml"]
    assert titles([run(settings={"o": "1us"}), run(settings={"o": "2us"})]) == ["o=1us", "o=2us"]
    assert titles([run(time=1)], [run(time=2)]) == ["0.json", "1.json"]


@pytest.mark.parametrize("content, message", [
    ([], "has no results"), ([3], "row 1: expected an object"), ({"a": 1}, "expected a decision"),
    ([{"name": "ring"}], "has no time_us"), ([run(), run(time=None)], "row 2: time_us is missing"),
    ([run(time=-1)], "time_us must be a number"), ([run(time=math.nan)], "not NaN"),
    ([run(time="1")], "time_us must be"), ([run(ranks=0)], "ranks must be a whole number from 1"),
    ([run(ranks=2.5)], "ranks must be"), ([run(size=True)], "bytes must be"),
    ([run(algorithm=4)], "algorithm must be text"), ([run(status="fine")], "status must be"),
    ([run(traffic=[[0, 4, 1, 1]])], "traffic 1 must be"), ([run(settings=3)], "settings must be"),
    ([run(), run(time=2)], "row 2: .* another time at 0.json: row 1"),
    ([comparison(4, 8, 0, 1)], "no ratio"), ({"traceEvents": []}, "not from collsim")])
def test_bad_results_are_refused_with_their_place(content, message):
    with pytest.raises(BadInput, match=f"^0.json.*{message}"):
        read(content)


def test_sizes_and_times_read_well():
    assert [words.size(n) for n in (0, 1000, 1536, 1 << 22)] == [
        "0 B", "1,000 B", "1.5 KiB", "4 MiB"]
    assert [words.exact_size(n) for n in (1024, 1025)] == ["1 KiB", "1,025 B"]
    assert [words.time(t) for t in (0.2, 999.9, 2.5e6)] == ["200 ns", "1 ms", "2.5 s"]
    assert sorted(["a=1M", "a=64K", "a=512"], key=words.natural) == ["a=512", "a=64K", "a=1M"]


def test_an_algorithm_keeps_its_colour_whatever_is_drawn_with_it():
    def ring(names):
        lines = figure([run(name) for name in names], kind="size").axes[0].get_lines()
        return [(line.get_color(), line.get_linestyle()) for line in lines
                if "ring" in line.get_label()]

    (alone,) = ring(["ring"])
    among, variant = ring(["swing", "mine", "ring", "ring:segment=8K"])
    assert among == alone and variant[0] == alone[0] and variant[1] != alone[1]


def test_the_algorithms_of_a_collective_look_different():
    listed = rows("list")
    for collective in {row["collective"] for row in listed}:
        looks = [colours.look(row["algorithm"]) for row in listed
                 if row["collective"] == collective]
        assert len(set(looks)) == len(looks), collective
        assert len({look.colour for look in looks}) == min(len(looks), len(colours.PALETTE))


# Machado, Oliveira and Fernandes (2009), at full severity: protan, deutan and tritan.
VISIONS = [numpy.eye(3),
           [[.152, 1.053, -.205], [.115, .786, .099], [-.004, -.048, 1.052]],
           [[.367, .861, -.228], [.280, .673, .047], [-.012, .043, .969]],
           [[1.256, -.077, -.179], [-.078, .931, .148], [.005, .691, .304]]]
RGB_TO_XYZ = numpy.array([[.4124, .3576, .1805], [.2126, .7152, .0722], [.0193, .1192, .9505]])


def closest_pair(palette):
    """The least CIELAB distance between two colours, in any kind of vision."""
    def lab(colour, vision):
        rgb = numpy.array(to_rgb(colour))
        linear = numpy.where(rgb <= .04045, rgb / 12.92, ((rgb + .055) / 1.055) ** 2.4)
        xyz = RGB_TO_XYZ @ numpy.clip(vision @ linear, 0, 1) / RGB_TO_XYZ.sum(axis=1)
        x, y, z = numpy.where(xyz > .008856, numpy.cbrt(xyz), 7.787 * xyz + 16 / 116)
        return 116 * y - 16, 500 * (x - y), 200 * (y - z)

    return min(math.dist(*pair) for vision in VISIONS
               for pair in itertools.combinations([lab(each, vision) for each in palette], 2))


def test_the_colours_stay_apart_in_colour_blindness():
    assert closest_pair([*colours.PALETTE, *colours.FOR_USERS, colours.GREY, colours.INK]) > 10
    assert closest_pair(["#2CA02C", "#FF7F0E"]) < 10


def test_a_timeline_shows_each_span_and_an_unbroken_critical_path():
    (result,) = rows("run", "reduce", "--algorithm", "binomial", "--platform", "ethernet-10g",
                     "--ranks", 4, "--size", "1M", "--trace", "trace.json")
    content = json.loads(Path("trace.json").read_text())
    (trace,) = read(content).traces
    assert len(trace.messages) == 3 and trace.time == pytest.approx(result["time_us"])
    reached = 0
    for start, end in sorted([(span.start, span.end) for span in trace.spans if span.critical] + [
            (each.sent, each.arrived) for each in trace.messages if each.critical]):
        assert start <= reached + 1e-6
        reached = end
    assert reached == pytest.approx(result["time_us"])

    drawn = figure(content)
    image, axes = pixels(drawn), drawn.axes[0]
    reductions = [event for event in content["traceEvents"] if event.get("cat") == "reduce"]
    assert len(reductions) == 3
    for event in reductions:
        found = colour_at(image, axes, event["ts"] + event["dur"] / 2, event["tid"] - 0.22)
        assert to_hex(found) == timeline.SPAN_COLOURS["reduce"].lower()
    assert result["links"][0]["name"] in axes.get_title("left")


def sampled(size, median):
    return run(size=size, time=median, min_us=median / 4, q1_us=median / 2, q3_us=median * 2,
               max_us=median * 4)


def test_bands_hold_all_samples_and_their_middle_half():
    bands = figure([sampled(8, 10), sampled(64, 20)]).axes[0].collections
    assert [set(map(tuple, band.get_paths()[0].vertices)) for band in bands] == [
        {(8, 2.5), (8, 40), (64, 5), (64, 80)}, {(8, 5), (8, 20), (64, 10), (64, 40)}]
    assert not figure(crossing()).axes[0].collections
    with pytest.raises(BadInput, match="max_us is missing"):
        read([{**sampled(8, 10), "max_us": None}])


def swept(ranks, ppn, size=8):
    return run(ranks=ranks, size=size, time=ranks + ppn, ppn=ppn, settings={"ppn": ppn})


@pytest.mark.parametrize("jobs, title", [
    ([(4, 1), (8, 2), (16, 4)], "4 nodes"), ([(2, 1), (2, 2), (2, 4)], "2 ranks")])
def test_a_sweep_of_the_ppn_is_drawn_along_it(jobs, title):
    drawn = figure([swept(*job) for job in jobs])
    assert curves(drawn.axes[0]) == {"ring": [(ppn, ranks + ppn) for ranks, ppn in jobs]}
    assert drawn.axes[0].get_xlabel() == "ranks per node"
    assert any(title in text for text in texts_of(style.render(drawn, "svg").decode()))


def test_each_ppn_has_its_own_panel_even_on_one_node():
    drawn = figure([swept(nodes * ppn, ppn) for ppn in (2, 4) for nodes in (1, 2, 3)])
    assert [curves(axes)["ring"] for axes in drawn.axes] == [
        [(2, 4), (4, 6), (6, 8)], [(4, 8), (8, 12), (12, 16)]]


def test_a_report_has_one_figure_for_a_sweep_of_the_ppn():
    results = read([{**comparison(4 * ppn, 8, ppn, 1), "ppn": ppn} for ppn in (1, 2, 4)],
                   crossing())
    page = report.page(results, "", "collsim")
    assert page.count('alt="Speed-up') == page.count('alt="Time against ranks per node') == 1
    assert "at 4 ranks per node and 8 B" in page and 'alt="Time against size' in page


def test_a_table_has_a_map_and_a_headline_for_each_ppn():
    rule = {"min_bytes": 0, "algorithm": "ring", "worst_gain": 1.25, "expected_gain": 1.5}
    table = {**TABLE, "format_version": 2, "rows": [
        {"collective": "allreduce", "element_bytes": 8, "ppn": ppn, "min_nodes": 2, "max_nodes": 8,
         "rules": [rule]} for ppn in (1, 4)], "timings": [
        {**run(name, 8, 8, time), "count": 1, "type": "double", "ppn": ppn}
        for name, ppn, time in [("default", 1, 6), ("ring", 1, 3), ("default", 4, 9),
                                ("ring", 4, 3)]]}
    drawn = figure(table)
    assert [(axes.get_ylabel(), axes.get_yticklabels()[0].get_text()) for axes in drawn.axes] == [
        ("ranks", "2–8"), ("nodes", "2–8")]
    results = read(table)
    results.tables.clear()
    page = report.page(results, "", "")
    assert ("2.45×</b>simulated mean gain of the tuned rules over the default of openmpi-4.1; "
            "up to 3.00× (allreduce, lab, 1 and 4 per node)") in page
    assert "<td>2.00×, up to 2.00×</td><td>3.00×, up to 3.00×</td>" in page
    assert page.count('alt="Decision map') == 2
    assert "1.25× as fast as the default; 1.50× expected" in page
