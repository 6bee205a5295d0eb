"""Comparing two folders of saves."""

import json
from pathlib import Path

import pytest

from civtools import diff_folders, patch
from tests.support import assert_output, run


@pytest.fixture
def folders(here, demo):
    for folder in "ab":
        Path(folder).mkdir()
    for name in ("a/CIVIL0.SVE", "a/CIVIL1.SVE", "a/CIVIL2.SVE", "b/civil0.sve", "b/CIVIL3.SVE"):
        demo.write(name)
    patch(demo, ["gold=7"]).after.write("b/CIVIL1.SVE")


def test_saves_are_matched_by_name_in_any_case(folders):
    result = run("diff", "a", "b", "--json")
    saves = json.loads(result.stdout)["saves"]
    assert [save["status"] for save in saves] == ["same", "different", "only_a", "only_b"]
    assert [change["path"] for change in saves[1]["changes"]] == ["civs.Romans.treasury"]
    assert result.exit_code == 1


def test_a_folder_equals_itself(folders):
    assert diff_folders("a", "a").equal


def test_an_unreadable_save_is_never_the_same(folders):
    Path("a/CIVIL0.SVE").write_bytes(b"short")
    assert run("diff", "a", "a").exit_code == 2


def test_output(folders):
    assert_output("diff_folders", "diff a b", "diff a b --civ Greeks", "diff a DEMO.SVE")
