import json
import sys
from dataclasses import dataclass

import pytest
from hypothesis import HealthCheck, settings

from core.cli.commands import main

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def private_link_store(tmp_path, monkeypatch):
    monkeypatch.setenv("FOLDLINE_DATABASE_URL", f"sqlite:///{tmp_path / 'links.sqlite'}")


@dataclass
class Run:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out, parse_constant=pytest.fail)


@pytest.fixture
def foldline(tmp_path, monkeypatch, capsys):
    """Run the command in an empty folder, after writing `files` there."""
    monkeypatch.chdir(tmp_path)

    def run(*arguments, files=None):
        for name, text in (files or {}).items():
            (tmp_path / name).write_text(text, encoding="utf-8")
        monkeypatch.setattr(sys, "argv", ["foldline", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        return Run(stop.value.code, *capsys.readouterr())

    return run
