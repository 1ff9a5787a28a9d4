"""The manual's commands print what it shows, and its links lead somewhere."""
import re
import sys
from pathlib import Path

import pytest
from harness import ROOT, collsim

sys.path.insert(0, str(ROOT / "scripts"))
from transcripts import differences, steps  # noqa: E402

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [page for page in PAGES if steps(page.read_text())],
                         ids=lambda page: page.name)
def test_the_commands_print_what_is_shown(page):
    """`scripts/transcripts.py PAGE` brings a page up to date."""
    for step, output in differences(page.read_text(), Path.cwd()):
        assert step.shown == output, step.command


def test_another_output_is_noticed():
    page = "```console\n$ seq 3\n1\n...\n$ seq 2\n1\n3\n```\n"
    assert [output for _, output in differences(page, Path.cwd())] == ["1\n2\n"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_the_links_resolve(page):
    for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / file if file else page
        assert target.exists(), file
        assert not anchor or anchor in anchors(target), f"{file}#{anchor}"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_long_commands_use_options_that_exist(page):
    text = page.read_text().replace("\\\n", "")
    for command, arguments in re.findall(r"^(?:\$ )?collsim ([a-z]+) (.*)", "".join(
            re.findall(r"^```sh\n(.*?)^```", text, re.DOTALL | re.MULTILINE)), re.MULTILINE):
        known = re.findall(r"--[a-z-]+", collsim(command, "--help").stdout)
        unquoted = re.sub(r"'[^']*'|\"[^\"]*\"", "", arguments)
        assert set(re.findall(r" (--[a-z-]+)", unquoted)) <= set(known)


def test_the_readme_lists_every_page():
    linked = set(re.findall(r"\(docs/([\w-]+\.md)", PAGES[0].read_text()))
    assert linked == {page.name for page in PAGES[1:]}
