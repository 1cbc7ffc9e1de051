"""The commands and their arguments."""

import shlex
import sys
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import Any

import click

from core.analysis.api import request
from core.analysis.memo import LastResults
from core.analysis.request import Task
from core.batches.request import in_batches, require_small
from core.cli import terminal
from core.cli.options import given, options_of
from core.cli.results import Outputs, answer
from core.findings import Finding, InputError, quoted
from core.reading.source import Source, open_source
from core.settings.classification import ClassificationSettings
from core.settings.reading import ReadSettings
from core.settings.regression import RegressionSettings
from core.storage import writing
from core.storage.model_file import is_model_file
from core.storage.signature import is_analysis_file

FILE = click.Path(path_type=Path, readable=False)

json_option = click.option("--json", "as_json", is_flag=True, help="Print the result as JSON.")
report_option = click.option("--report", type=FILE, help="Write a self-contained HTML report.")
save_option = click.option("--save", type=FILE, help="Write an analysis file, data included.")
model_option = click.option(
    "--save-model", type=FILE, help="Write the fitted model, without the data, as JSON."
)
predict_option = click.option("--predict", type=FILE, help="A file of new rows to predict.")
cluster_option = click.option(
    "--cluster", metavar="tcp://HOST:PORT", help="Read the table in batches on this Dask cluster."
)


def server_options(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--no-browser", is_flag=True, help="Do not open a browser."),
        click.option("--host", default="127.0.0.1", show_default=True, help="Address to serve on."),
        click.option(
            "--port", type=click.IntRange(1, 65535), help="[default: 8501, if it is free]"
        ),
    ):
        command = option(command)
    return command


def printing_option(
    *names: str, text: Callable[[click.Context], str], summary: str
) -> click.Option:
    """An option that prints and exits. Click's own fail on a full disk or a narrow encoding."""

    def show(context: click.Context, _: click.Parameter, asked: bool) -> None:
        if asked and not context.resilient_parsing:
            terminal.say(text(context))
            context.exit()

    return click.Option(
        names, is_flag=True, is_eager=True, expose_value=False, callback=show, help=summary
    )


HELP = printing_option(
    "-h", "--help", text=click.Context.get_help, summary="Show this message and exit."
)
VERSION = printing_option(
    "--version",
    text=lambda _: f"foldline, version {version('foldline')}",
    summary="Show the version and exit.",
)


class Command(click.Command):
    def get_help_option(self, ctx: click.Context) -> click.Option:
        return HELP


class Group(Command, click.Group):
    command_class = Command


@click.group(cls=Group, invoke_without_command=True, params=[VERSION])
@server_options
@click.pass_context
def foldline(context: click.Context, /, **server: Any) -> None:
    """What line fits? Which class is this? With no command, open the dashboard."""
    if context.invoked_subcommand is None:
        context.invoke(app, **server)


@foldline.command()
@server_options
def app(port: int | None, host: str, no_browser: bool) -> None:
    """Open the dashboard."""
    from core.ui.server import serve

    serve(port, host, no_browser)


@options_of(ReadSettings)
@foldline.command()
@click.argument("data", type=FILE)
@json_option
@cluster_option
def inspect(data: Path, as_json: bool, **settings: Any) -> None:
    """Show how a file is read."""
    _analyse("data", Outputs(as_json), settings, data)


@options_of(RegressionSettings, ReadSettings)
@foldline.command()
@click.argument("data", type=FILE)
@click.argument("parameters", type=FILE, required=False)
@predict_option
@json_option
@report_option
@save_option
@model_option
@cluster_option
def regress(data: Path, parameters: Path | None, predict: Path | None, **options: Any) -> None:
    """Fit y = a·x + b, and measure its k-fold errors.

    For the assignment's files the defaults are its own (fixed, 50 iterations, 3 folds in file
    order), and so is the output. Options override the parameter file.
    """
    _analyse("regression", _outputs(options), options, data, parameters, None, predict)


@options_of(ClassificationSettings, ReadSettings)
@foldline.command()
@click.argument("data", type=FILE)
@click.option("--test", type=FILE, help="Score on this file, not by nested folds.")
@predict_option
@json_option
@report_option
@save_option
@model_option
@cluster_option
def classify(data: Path, test: Path | None, predict: Path | None, **options: Any) -> None:
    """Tune and score a regularized discriminant analysis."""
    _analyse("classification", _outputs(options), options, data, None, test, predict)


@options_of(ReadSettings, but="missing")
@foldline.command()
@click.argument("model", type=FILE)
@click.argument("new", type=FILE)
@click.option("--out", type=FILE, help="Write the answers and the file's own columns as CSV.")
@json_option
@cluster_option
def predict(
    model: Path, new: Path, out: Path | None, as_json: bool, cluster: str | None, **settings: Any
) -> None:
    """Apply a saved model to new rows.

    MODEL is a file that --save-model wrote. The reading options describe NEW, whose cells
    otherwise mean what they did in training.
    """
    from core.cli import predicting

    Outputs(as_json, out=out).check(model, new)
    saved, settings = open_source(model), given(settings)
    with terminal.progress_bar():
        if in_batches(cluster, new):
            answered = predicting.predict_large(saved, new, settings, out, as_json, cluster)
        else:
            answered = predicting.predict(saved, _table(new), settings, out, as_json)
    _show(*answered)


@options_of(RegressionSettings, ReadSettings, but="inverse")
@foldline.command()
@click.argument("outputs", metavar="OUTPUT...", type=FILE, nargs=-1, required=True)
@click.option("--data", type=FILE, required=True, help="The data that the programs were given.")
@click.option("--parameters", type=FILE, help="The parameter file, if it is a separate one.")
@click.option("--out", type=FILE, help="Write the gradebook as CSV.")
@json_option
def check(
    outputs: tuple[Path, ...],
    data: Path,
    parameters: Path | None,
    out: Path | None,
    as_json: bool,
    **settings: Any,
) -> None:
    """Mark what students' programs printed.

    Each OUTPUT is read as text and never run. Its numbers must be right to --precision decimals.
    The exit status is 0 whatever the marks.
    """
    from core.cli import checking

    if out:
        writing.check(out, "gradebook", [data, parameters, *outputs])
    source, second, memo = _table(data), _table(parameters) if parameters else None, LastResults()
    with terminal.progress_bar():
        analysis = request("regression", memo, source, second, None, None, given(settings))
        answered = checking.check(analysis, memo, outputs, out, as_json)
    _show(*answered)


@foldline.command("open")
@click.argument("analysis", type=FILE)
@json_option
@report_option
@model_option
def open_analysis(
    analysis: Path, as_json: bool, report: Path | None, save_model: Path | None
) -> None:
    """Recompute a saved analysis."""
    from core.storage.analysis_file import from_file

    outputs = Outputs(as_json, report, save_model=save_model)
    outputs.check(analysis)
    source = open_source(analysis)
    if is_model_file(source):
        raise _is_a_model(analysis, "an analysis")
    if not is_analysis_file(source) and not source.data.startswith(b"PK"):
        raise InputError(
            f"{source.title} is not a Foldline analysis.",
            "For a table, use foldline inspect, foldline regress or foldline classify.",
        )
    memo = LastResults()
    with terminal.progress_bar():
        stored = from_file(source, memo, time_limit=False)
        answered = answer(stored.analysis, stored.page, memo, outputs, stored.findings)
    _show(*answered)


def _outputs(options: dict[str, Any]) -> Outputs:
    """Take the output options out, which leaves the settings."""
    return Outputs(*map(options.pop, ("as_json", "report", "save", "save_model")))


def _analyse(
    task: Task,
    outputs: Outputs,
    settings: dict[str, Any],
    data: Path,
    parameters: Path | None = None,
    test: Path | None = None,
    predict: Path | None = None,
) -> None:
    outputs.check(data, parameters, test, predict)
    if in_batches(cluster := settings.pop("cluster"), data, test):
        from core.cli import large

        with terminal.progress_bar():
            files = data, parameters, test, predict
            answered = large.answer(task, outputs, given(settings), cluster, *files)
        _show(*answered)
        return
    require_small(predict)
    source, memo = _table(data), LastResults()
    second, scored, new = (_table(path) if path else None for path in (parameters, test, predict))
    with terminal.progress_bar():
        analysis = request(task, memo, source, second, scored, new, given(settings))
        answered = answer(analysis, task, memo, outputs)
    _show(*answered)


def _table(path: Path) -> Source:
    """The file, unless it is for another command."""
    source = open_source(path)
    if is_model_file(source):
        raise _is_a_model(path, "a table")
    if is_analysis_file(source):
        raise InputError(
            f"{source.title} is a saved analysis, not a table.",
            f"Open it with: {shlex.join(['foldline', 'open', str(path)])}",
        )
    return source


def _is_a_model(path: Path, wanted: str) -> InputError:
    return InputError(
        f"{quoted(path.name)} is a saved model, not {wanted}.",
        f"Apply it with: {shlex.join(['foldline', 'predict', str(path), 'NEW.csv'])}",
    )


def _show(text: str, findings: tuple[Finding, ...]) -> None:
    if text:
        terminal.say(text)
    terminal.say_findings(findings)


def main() -> None:
    try:
        foldline(prog_name="foldline")
    except InputError as error:
        terminal.say_error(error)
        sys.exit(2)
    except MemoryError:
        terminal.say_error(InputError("This computer ran out of memory.", "Use a smaller file."))
        sys.exit(2)
