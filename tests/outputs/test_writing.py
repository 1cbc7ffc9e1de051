import errno
import os
from pathlib import Path

import pytest

from core.findings import InputError
from core.storage import writing
from tests.links import symlink

DATA = "x,y\n1,3\n2,5\n3,8\n4,9\n"
FIT = ("regress", "d.csv")
COMMANDS = {
    "analysis": (*FIT, "--save"),
    "report": (*FIT, "--report"),
    "model": (*FIT, "--save-model"),
    "predictions": ("predict", "m.json", "d.csv", "--out"),
}


@pytest.fixture
def run(foldline):
    assert foldline(*FIT, "--save-model", "m.json", files={"d.csv": DATA}).code == 0
    return foldline


@pytest.mark.parametrize("first", COMMANDS)
def test_an_output_replaces_only_its_own_kind(run, first):
    assert run(*COMMANDS[first], "out").code == 0
    codes = {kind: run(*command, "out").code for kind, command in COMMANDS.items()}
    assert codes == dict.fromkeys(COMMANDS, 2) | {first: 0}


@pytest.mark.parametrize("kind", COMMANDS)
def test_the_users_own_table_is_kept(run, kind):
    refused = run(*COMMANDS[kind], "own.foldline", files={"own.foldline": "keep,me\n"})
    assert "“own.foldline” exists and is not" in refused.err
    assert Path("own.foldline").read_text() == "keep,me\n"


@pytest.mark.parametrize("link", [os.link, symlink])
def test_an_input_is_kept_under_any_name(run, link):
    run(*COMMANDS["predictions"], "s.csv")
    link("s.csv", "alias.csv")
    assert "would destroy" in run("predict", "m.json", "s.csv", "--out", "alias.csv").err


def test_two_outputs_cannot_share_a_name(run):
    assert "would destroy" in run(*FIT, "--save", "a", "--save-model", "./a").err
    assert not Path("a").exists()


def test_outputs_are_checked_before_the_data_is_read(run):
    assert "Cannot write" in run("regress", "absent.csv", "--save-model", "no/m.json").err
    assert "is not a saved model" in run("regress", "absent.csv", "--save-model", ".").err


def test_a_failed_write_keeps_the_old_file_and_leaves_nothing(run, monkeypatch, tmp_path):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="No space left"):
        writing.write("m.json", b"new", "model")
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_replacing_follows_a_link_and_keeps_the_permissions(run):
    model, link = Path("m.json"), Path("latest.json")
    model.chmod(0o600)
    symlink(model, link)
    writing.write(link, b"new", "model")
    assert (link.is_symlink(), model.read_bytes()) == (True, b"new")
    assert model.stat().st_mode & 0o777 == 0o600
