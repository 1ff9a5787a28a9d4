"""The pictures read CSV as people and spreadsheets save it."""
import pytest

import drawn  # noqa: F401 (puts the pictures on the path)
from pictures.reading_csv import read_csv
from pictures.results import BadInput


@pytest.mark.parametrize("text", [
    "bytes,time_us\n8,1.5\n1048576,1234.25\n",
    "Bytes ; Time (µs) \r\n8;1,5\r\n;\r\n1.048.576;1.234,25",
    "bytes\ttime_us\r8\t1.5\r\r1M\t1234.25\r",
    'Time on the new cluster\n\nbytes,time_us\n-,-\n8E+00,1.5\n"1,048,576","1,234.25"\n',
    "sep=;\nbytes;time_us\n8.0;1.5\nbytes;time_us\n1\u00a0048\u00a0576;1234.25\n",
    '```\n"time_us", "note", "bytes",\n1.5,"a, ""b""\nc",8,\n1234.25,,1048576,\n,,,\n```',
    "| bytes | time_us |\n|---|---|\n| ８ | 1.5 |\n| 1048576 | 1234.25 |\n",
    "# bytes   time [us]\n# remark 1\n  8  1.5\n1048576\t\033[1m1234.25\033[0m \n"], ids=range(8))
def test_spellings(text):
    assert [(row.whole("bytes"), row.number("time_us")) for row in read_csv(text, "t")] == [
        (8, 1.5), (1048576, 1234.25)]


@pytest.mark.parametrize("text, message", [
    ("bytes,time_us\n8,1,5\n", "t:2: this row has 3 cells"),
    ('bytes,time_us\n8,"1\n9,2\n', "t:2: a quote is never closed"),
    ("bytes;time_us\n8;1.234\n", "t:2: the mark in"),
    ("bytes,time_us\n8,5m\n", "'5m' is not a number"),
    ("bytes,time_us\n\n8,nan\n", "t:3: column timeus")], ids=range(5))
def test_refusals(text, message):
    with pytest.raises(BadInput, match=message):
        read_csv(text, "t")
