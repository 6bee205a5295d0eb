"""The output and exit status of `audit`."""

import shutil
from importlib import metadata

import pytest

import civtools
from tests.support import assert_output, run
from tests.validation.damage import each_format


@pytest.fixture(scope="module")
def entries(tmp_path_factory):
    folder = tmp_path_factory.mktemp("entries")
    honest = civtools.new(random=True, seed=1).after
    honest.write(folder / "HONEST.SVE")
    cheats = ["advances+=Automobile", "gold=25000", "unit_types.Phalanx.requires=Iron Working"]
    civtools.patch(honest, cheats).after.write(folder / "FORGED.SVE")
    civtools.patch(honest, ["human.bulbs=5000"]).after.write(folder / "ODD.SVE")
    (folder / "SHORT.SVE").write_bytes(b"short")
    return folder


def test_output(entries, monkeypatch):
    monkeypatch.chdir(entries)
    monkeypatch.setattr(metadata, "version", lambda name: "VERSION")
    assert_output(
        "audit",
        "audit HONEST.SVE",
        "audit HONEST.SVE --all",
        "audit FORGED.SVE HONEST.SVE",
        "audit FORGED.SVE FORGED.SVE",
        "audit .",
        "audit ODD.SVE --markdown",
        "audit SHORT.SVE",
    )


def test_a_report_has_the_version_but_not_the_folder(entries):
    report = civtools.to_markdown(civtools.audit(entries / "HONEST.SVE"))
    assert f"civtools {metadata.version('civtools')}" in report
    assert entries.name not in report


@each_format
def test_exit_status_for_one_save(entries, options):
    expected = {"HONEST.SVE": 0, "ODD.SVE": 0, "FORGED.SVE": 1, "SHORT.SVE": 2}
    assert {name: run("audit", entries / name, *options).exit_code for name in expected} == expected


@each_format
@pytest.mark.parametrize(
    ("names", "status"), [("HONEST ODD", 0), ("FORGED SHORT", 1), ("HONEST SHORT", 2)]
)
def test_exit_status_for_a_folder(entries, tmp_path, names, status, options):
    # Without their MAPs, the saves are quicker to audit.
    for name in names.split():
        shutil.copy(entries / f"{name}.SVE", tmp_path)
    assert run("audit", tmp_path, *options).exit_code == status
