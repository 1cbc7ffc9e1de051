"""What differs between systems: encodings, modules, shells and versions of Python."""

import ast
import io
import json
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest

from core.analysis.request import Analysis
from core.cli import commands
from core.cli.spelling import spelled
from core.present import reproduce
from core.reading.source import Source
from tests.data import IRIS, ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]
UNIX_ONLY = {"curses", "fcntl", "grp", "posix", "pty", "pwd", "resource", "termios", "tty"}
FALLING = {"d.csv": "x,y\n1,-3\n2,-5\n3,-8\n4,-9\n5,NA\n"}
AWKWARD = ["a b", "it's", "it’s", "$x", "a,b", "@a", "a;b", "`n", "1e3", "-a.b", 'q"q', "", "#"]


@pytest.fixture(params=["cp1252", "ascii"])
def piped(request, foldline, monkeypatch):
    """Run the command with both its streams in one pipe of a narrow encoding."""

    def run(*arguments, code=0):
        pipe = io.TextIOWrapper(io.BytesIO(), request.param, write_through=True)
        with monkeypatch.context() as patch:
            patch.setattr(sys, "stdout", pipe)
            patch.setattr(sys, "stderr", pipe)
            assert foldline(*arguments, files=FALLING).code == code
        text = pipe.buffer.getvalue().decode(request.param)
        whole = foldline(*arguments)
        assert text.count("?") == (whole.out + whole.err).count("?")
        assert not re.search(r"\\[ux][0-9a-f]{2}", text)
        return text

    return run


@pytest.mark.parametrize("command", ["", *commands.foldline.commands])
def test_help_in_a_narrow_pipe(piped, command):
    assert piped(*command.split(), "--help").startswith(f"Usage: foldline {command}")


def test_results_findings_and_errors_in_a_narrow_pipe(piped):
    assert "Fix gamma and" in piped("classify", "-h")
    line = piped("regress", "d.csv")
    assert re.search(r"y = -2\.1.*x - 1", line)
    assert re.search(r"(note|warning) \[", line)
    assert "gamma = 0.5" in piped("classify", IRIS, "--gamma=0.5")
    assert "#" in piped("inspect", IRIS)
    assert "absent-gamma" in piped("regress", "absent−γ", code=2)


@pytest.mark.parametrize(
    ("encoding", "expected"),
    [
        ("utf-8", "“é” −2γ 水?"),
        ("cp1252", "“é” -2gamma \\u6c34?"),
        ("ascii", "'\\xe9' -2gamma \\u6c34?"),
    ],
)
def test_only_what_an_encoding_lacks_is_spelled(encoding, expected):
    assert spelled("“é” −2γ 水?", encoding) == expected


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("arguments", [["--version"], ["classify", "-h"], ["inspect", IRIS]])
def test_a_full_disk_gives_one_line(arguments):
    command = [sys.executable, "-c", "from core.cli.commands import main; main()", *arguments]
    with Path("/dev/full").open("wb") as full:
        run = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True)
    assert run.stderr == "error: Cannot write to standard output: No space left on device.\n"
    assert run.returncode == 2


@pytest.mark.parametrize("command", ["inspect", "regress", "classify"])
def test_a_saved_analysis_is_not_called_damaged(foldline, command):
    foldline("regress", "d.csv", "--save", "x.foldline", files=FALLING)
    assert foldline(command, "x.foldline").err == (
        "error: “x.foldline” is a saved analysis, not a table. "
        "Open it with: foldline open x.foldline\n"
    )


def unportable(code):
    """The lines that import a Unix module, or leave a text file's encoding to the system."""
    for node in ast.walk(ast.parse(code)):
        match node:
            case ast.Import(names) if UNIX_ONLY & {alias.name for alias in names}:
                yield node.lineno
            case ast.ImportFrom(module, level=0) if module in UNIX_ONLY:
                yield node.lineno
            case ast.Call() if _uses_the_systems_encoding(ast.unparse(node)):
                yield node.lineno


def _uses_the_systems_encoding(call):
    text = r".*\.read_text\(\)|.*\.write_text\([^,]*\)|.*\.open\(('[rwax]t?')?\)|open\([^,]*\)"
    return re.fullmatch(text, call)


def test_what_counts_as_unportable():
    bad = "import fcntl\nfrom pwd import x\np.read_text()\np.write_text(t)\np.open('w')\nopen(p)"
    good = "import os\np.read_text('utf-8')\np.open('rb')\narchive.open(name)"
    assert (sorted(unportable(bad)), list(unportable(good))) == ([1, 2, 3, 4, 5, 6], [])


def test_the_package_is_portable():
    files = [ROOT / "app.py", *ROOT.glob("core/**/*.py"), *ROOT.glob("pages/*.py")]
    assert [f"{file}:{line}" for file in files for line in unportable(file.read_bytes())] == []


def test_the_command_for_each_shell():
    analysis = Analysis(Source("Al's $1.csv", b"")).changed("regression", x=["a", "b"], seed=2)
    assert reproduce.command(analysis, "regression", shell="powershell") == (
        "foldline regress 'Al''s $1.csv' '--x=a,b' --seed=2"
    )
    assert reproduce.command(analysis, "regression") == (
        """foldline regress 'Al'"'"'s $1.csv' --x=a,b --seed=2"""
    )


@pytest.mark.parametrize(("shell", "program"), [("posix", "sh"), ("powershell", "pwsh")])
def test_a_shell_passes_on_every_word_unchanged(shell, program):
    if not shutil.which(program):
        pytest.skip(f"needs {program}")
    words = [*AWKWARD, *(f"--x={word}" for word in AWKWARD), "--gamma=0.5", "./-d.csv"]
    echo = [sys.executable, "-c", "import json, sys; print(json.dumps(sys.argv[1:]))"]
    line = ("& " if shell == "powershell" else "") + reproduce.command_line(echo + words, shell)
    assert json.loads(subprocess.check_output([program, "-c", line])) == words


def test_the_versions_of_python_agree():
    first, beyond = map(
        int, re.fullmatch(r">=3\.(\d+),<3\.(\d+)", PROJECT["requires-python"]).groups()
    )
    versions = [f"3.{minor}" for minor in range(first, beyond)]
    assert re.findall(r"Python :: (3\.\d+)", str(PROJECT["classifiers"])) == versions
    assert f"PYTHONS := {' '.join(versions)}\n" in (ROOT / "Makefile").read_text("utf-8")


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_make_names_the_pythons_that_work(tmp_path):
    command = ["make", "-f", ROOT / "Makefile", ".venv/bin/python", f"PYTHON={sys.executable}"]
    run = subprocess.run(
        [*command, "PYTHONS=2.6 2.7"], cwd=tmp_path, capture_output=True, text=True
    )
    assert "Foldline needs one of Python 2.6 2.7" in run.stderr
    assert (run.returncode, list(tmp_path.iterdir())) == (2, [])
