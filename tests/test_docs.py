import re
import shlex

import pytest

from core import limits, read_table
from core.cli.commands import foldline as commands
from tests.data import ROOT, SAMPLES

PAGES = {page.name: page for page in [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]}
TEXT = {name: page.read_text("utf-8") for name, page in PAGES.items()}


def blocks(language):
    return re.findall(rf"```{language}\n(.*?)```", "".join(TEXT.values()), re.DOTALL)


@pytest.mark.parametrize("code", blocks("python"), ids=lambda code: code.splitlines()[0])
def test_python_examples_print_what_their_comments_say(code, capsys, monkeypatch):
    monkeypatch.chdir(ROOT)
    exec(code, {})
    assert capsys.readouterr().out.splitlines() == re.findall(r"(?m)^print.*  # (.*)", code)


@pytest.mark.parametrize("session", blocks("console"), ids=lambda session: session[:30])
def test_command_examples_run(session, foldline, tmp_path):
    (tmp_path / "sample_data").symlink_to(SAMPLES)
    for line in session.splitlines():
        run = foldline(*shlex.split(line)[2:])
        assert (run.code, bool(run.out)) == (0, True), run.err


def test_the_assignment_example_reads():
    (example,) = blocks("text")
    assert read_table(example.encode()).parameters["folds"] == 3


def test_every_option_limit_and_finding_is_documented():
    options = {
        o for c in commands.commands.values() for p in c.params for o in p.opts if o[0] == "-"
    }
    variables = {
        value.variable for value in vars(limits).values() if isinstance(value, limits.Limit)
    }
    source = "".join(file.read_text("utf-8") for file in (ROOT / "core").rglob("*.py"))
    findings = set(re.findall(r'Finding\(\s*"(\w+)"', source))
    assert not (options | variables | findings) - set(re.findall(r"[-\w]+", "".join(TEXT.values())))


@pytest.mark.parametrize("name", sorted(PAGES))
def test_links_lead_somewhere(name):
    targets = re.findall(r"\]\(([^)#]+)", TEXT[name])
    assert [t for t in targets if not (PAGES[name].parent / t).exists()] == []
