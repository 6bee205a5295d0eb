"""Files that each release wrote from the sample game still open.

`stored/releases.tar.xz` has a folder for each release. In it, CIVIL1 is DEMO after two edits in
place, and the states of alice and bob differ from tick 3 on.
"""

import tarfile
from pathlib import Path

import pytest

import civtools
from tests.support import ROOT, run

RELEASES = ["0.1.0", "0.2.0", "0.3.0", "0.4.0"]
each_release = pytest.mark.parametrize("release", RELEASES, indirect=True)
since_0_2_0 = pytest.mark.parametrize("release", RELEASES[1:], indirect=True)


@pytest.fixture
def release(request, tmp_path, monkeypatch):
    with tarfile.open(ROOT / "tests" / "stored" / "releases.tar.xz") as stored:
        members = [each for each in stored if each.name.startswith(request.param)]
        stored.extractall(tmp_path, members, filter="data")
    monkeypatch.chdir(tmp_path / request.param)


def files_of(save):
    return save.sve_bytes(), save.map_bytes()


@each_release
def test_exports_import_to_the_same_bytes(release):
    exports = list(Path().glob("*.json"))
    assert exports
    for export in exports:
        assert files_of(civtools.import_json(export)) == files_of(civtools.load(export.stem))


@each_release
def test_undo_goes_back_through_the_backups(release):
    civtools.undo("CIVIL1.SVE")
    assert civtools.load("CIVIL1.SVE").human.treasury == 1
    civtools.undo("CIVIL1.SVE")
    assert files_of(civtools.load("CIVIL1.SVE")) == files_of(civtools.load("DEMO.SVE"))


@each_release
@pytest.mark.parametrize("sources", [["alice.journal", "bob"], ["bundle.zip"]], ids=" ".join)
def test_journals_and_bundles_show_the_divergence(release, sources):
    found = civtools.sync_compare(sources)
    assert found.last_agreed == 2
    assert found.first_divergence == 3


@since_0_2_0
def test_a_rules_file_hides_the_same_difference(release):
    assert run("sync", "compare", "alice", "bob", "--ignore-from", "rules.txt").exit_code == 0


@since_0_2_0
def test_an_unedited_table_changes_nothing(release):
    assert "No changes" in run("patch", "DEMO.SVE", "--from", "cities.csv").stdout
