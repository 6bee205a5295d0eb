"""Each renderer keeps users' text as text, as judged by a real parser of its format."""

import csv
import io
import itertools
from html.parser import HTMLParser

import bbcode
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from civtools.output.bbcode import render_bbcode
from civtools.output.csv import render_csv
from civtools.output.document import (
    Details,
    Fields,
    Headline,
    Item,
    List,
    Notice,
    Paragraph,
    Preformatted,
    Section,
    Span,
    Table,
    abridge,
    code,
)
from civtools.output.html import render_fragment, render_html
from civtools.output.markdown import render_markdown
from civtools.output.text import render_text

PIECES = [
    *"`*_[]<>|~&\\#-+=!()' \"x",
    *("<b>", "</pre>", "</details>", "[b]", "[/code]", "[/list]", "[*]", "[url=x]", "[ /CODE]"),
    *("```", "1. ", "&amp;", "@ann", "http://x.org", "www.x.org", "![a](b)", "{{ 1 }}"),
]
hostile_texts = (
    st.lists(st.sampled_from(PIECES), min_size=1, max_size=5).map("".join).filter(str.strip)
)


def document_with(text):
    return [
        Headline(["Title ", text, " end"]),
        Paragraph(text),
        Paragraph([text, Span(text, "error", civ=1, path=text, places=[(1, 2)])]),
        Notice(text),
        Fields([("Name", text)]),
        Table(["A", "B"], [[text, 1], [code(text), 2]]),
        List([text, Item(code(text), [text])]),
        Preformatted([text]),
        Section(["On ", text, " end"], [List([text], is_numbered=True)]),
        Details(text, [Paragraph(text)]),
    ]


OCCURRENCES = 16


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags = []
        self.text = ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)

    def handle_data(self, data):
        self.text += data


def from_markdown(document):
    return MarkdownIt("gfm-like").render(render_markdown(document))


def from_bbcode(document):
    parser = bbcode.Parser()
    parser.REPLACE_COSMETIC = ()
    parser.add_simple_formatter(
        "code", "<pre>%(value)s</pre>", render_embedded=False, replace_links=False
    )
    return parser.format(render_bbcode(document)).replace("\u200b", "")


@pytest.mark.parametrize("to_html", [from_markdown, from_bbcode, render_fragment])
@settings(max_examples=150)
@given(text=hostile_texts)
def test_text_never_becomes_markup(to_html, text):
    page, harmless = Page(to_html(document_with(text))), Page(to_html(document_with("Q")))
    escapes = ("code", "em") if to_html is from_bbcode else ("code",)
    assert [t for t in page.tags if t not in escapes] == [
        t for t in harmless.tags if t not in escapes
    ]
    assert harmless.text.count("Q") == OCCURRENCES
    assert "".join(page.text.split()) == "".join(harmless.text.replace("Q", text).split())


def test_markdown_puts_mentions_in_code():
    assert render_markdown([Paragraph("Ask @ann about #12")]) == "Ask `@ann` about `#12`\n"


@pytest.mark.parametrize(
    "render", [render_text, render_markdown, render_bbcode, render_html, render_csv]
)
def test_control_characters_are_spelled_out(render):
    output = render(document_with("a\x1b[2J\nb"))
    assert "\x1b" not in output
    assert "x1b" in output


@given(hostile_texts)
def test_csv_has_no_formulas(text):
    _, (cell, number) = csv.reader(io.StringIO(render_csv([Table(["A", "B"], [[text, -1]])])))
    assert not cell.startswith(("=", "+", "-", "@"))
    assert cell.removeprefix("'") == text
    assert number == "-1"


def test_abridging_reads_only_the_start_of_a_collapsed_list():
    document = abridge([List("abc"), Details("More", [List(itertools.count())])], limit=2)
    assert render_text(document, expand=True).split() == [
        *("a", "b", "c", "More", "0", "1"),
        *["Only", "the", "first", "2", "lines", "are", "shown."],
    ]


def test_text_layout():
    document = [
        Headline("Rome: civil disorder"),
        Fields([("Citizens", 4), ("Cause", "Only 3 citizens are content at King level.")]),
        Table(
            ["City", "Size", "Note"], [["Ur", 12, "has a long note that wraps"], ["京都", 3, None]]
        ),
        Details("Hidden", [Paragraph("more")]),
        Section("Steps", [List([Item("First", ["and a line"])], is_numbered=True)]),
    ]
    assert render_text(document, width=34).splitlines() == [
        "Rome: civil disorder",
        "  Citizens  4",
        "  Cause     Only 3 citizens are",
        "            content at King level.",
        "",
        "City  Size  Note",
        "Ur      12  has a long note that",
        "            wraps",
        "京都     3",
        "",
        "Steps",
        " 1. First",
        "    and a line",
    ]


def test_a_table_that_cannot_fit_becomes_a_list_with_whole_names():
    table = Table(["File", "Civ", "Note"], [[code("my saves/long name.SVE"), "Romans", ""]])
    assert render_text([table], width=24) == "my saves/long name.SVE\n  Civ: Romans"


@given(st.lists(st.text("ab", min_size=1, max_size=9), max_size=30), st.integers(13, 40))
def test_wrapping_keeps_every_word_within_the_width(words, width):
    lines = render_text([List([[Span(f"{word} ") for word in words]])], width).splitlines()
    assert " ".join(lines).split() == words
    assert max(map(len, lines), default=0) <= width
