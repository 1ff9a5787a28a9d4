"""The Python half of `collsim plot`, `report` and `calibrate`; sim/tools/plot/drawing.c runs it.

Takes the path of collsim as its argument and a JSON request on standard input. Writes the picture
or page to standard output, and notes or the reason for a failure to standard error.
"""
import importlib.util
import json
import logging
import sys

from pictures import reading
from pictures.results import BadInput


def main() -> None:
    request = json.load(sys.stdin)
    results = reading.read(request["files"]).only(request["collective"], request["ranks"],
                                                  request["size"])
    if not importlib.util.find_spec("matplotlib"):
        raise BadInput(f"{sys.executable} lacks matplotlib; install python3-matplotlib, or build "
                       "with -DCOLLSIM_PYTHON=PATH")
    logging.getLogger("matplotlib").setLevel(logging.ERROR)
    # matplotlib takes a second to load, which bad input need not wait for.
    from pictures import comparison, plot, report, style

    if "comparison" in request:
        made = style.render(comparison.draw_fit(request["comparison"]), request["format"])
    elif request["format"] == "html":
        made = report.page(results, request["title"], sys.argv[1]).encode("utf-8", "replace")
    else:
        made = style.render(plot.draw(results, request["kind"], request["title"]),
                            request["format"])
    sys.stdout.buffer.write(made)


if __name__ == "__main__":
    try:
        main()
    except BadInput as error:
        sys.exit(str(error))
