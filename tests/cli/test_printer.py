"""Every reporting command has each output format, and keeps a save's text as text in it."""

import click
import pytest
from markdown_it import MarkdownIt

import civtools
from civtools.cli.main import civtools as program
from tests.output.test_renderers import Page
from tests.support import all_commands, assert_snapshot, run

DATA_COMMANDS = {"open", "export", "schema", "textconv", "completion"}
REPORTS = [
    "inspect BAD.SVE cities",
    "city BAD.SVE 4",
    "forecast BAD.SVE",
    "replay BAD.SVE --city 4",
    "diff DEMO.SVE BAD.SVE",
    "edit give-city BAD.SVE 4 Romans",
    "get BAD.SVE cities.4.name",
]


def test_every_reporting_command_has_every_format():
    lacking = [
        names
        for names, command in all_commands(program)
        if not isinstance(command, click.Group)
        and not {"as_markdown", "as_bbcode", "as_html"} <= {each.name for each in command.params}
    ]
    assert {" ".join(names) for names in lacking} == DATA_COMMANDS


def report_with_name(demo, name, command, option):
    civtools.patch(demo, {"cities.4.name": name}).after.write("BAD.SVE")
    return run(*command.split(), option).stdout


@pytest.mark.parametrize("command", REPORTS)
@pytest.mark.parametrize("option", ["--markdown", "--html"])
def test_a_name_does_not_become_an_element(here, demo, command, option):
    output = report_with_name(demo, "<u>*x*</u>", command, option)
    page = Page(MarkdownIt("gfm-like").render(output) if option == "--markdown" else output)
    assert "<u>*x*</u>" in page.text
    assert "u" not in page.tags


@pytest.mark.parametrize("command", REPORTS)
def test_a_name_does_not_end_a_code_block(here, demo, command):
    output = report_with_name(demo, "[/code]", command, "--bbcode")
    assert output.count("[/code]") == output.count("[code]")


def test_two_formats_are_refused(here):
    result = run("history", "DEMO.SVE", "--json", "--html")
    assert result.exit_code == 2
    assert "not both" in result.stderr


def test_json_can_report_a_table_that_is_written_to_a_file(here):
    result = run("inspect", "DEMO.SVE", "cities", "--csv", "-o", "x.csv", "--json")
    assert '"x.csv"' in result.stdout


def test_csv_is_not_dropped_for_a_file_of_another_kind(here):
    assert "not both" in run("timeline", "DEMO.SVE", "--csv", "--json", "-o", "x.html").stderr


def test_the_help(here):
    assert_snapshot("help", run("--help").stdout + run("sync", "--help").stdout)
