"""A result as one HTML file that works offline."""

import shlex
from dataclasses import dataclass, field
from datetime import date

import pandas as pd
import plotly.graph_objects as go
import plotly.io
from markupsafe import Markup
from plotly.offline import get_plotlyjs

from core.analysis.classification import Classification, run_classification
from core.analysis.inspection import inspect_table
from core.analysis.memo import Memo
from core.analysis.regression import Regression, run_regression
from core.analysis.request import Analysis, Task
from core.analysis.resolved import concise
from core.course.output import assignment_output
from core.findings import Finding
from core.models.classes import ClassPredictions
from core.present import (
    choice_words,
    class_tables,
    data_tables,
    figures,
    html,
    line_tables,
    plan_words,
    reproduce,
    score_tables,
    trust_words,
    words,
)
from core.present.charts import class_map, style
from core.present.charts.line_fit import MOST_FOLDS
from core.present.methods import Methods, software
from core.present.printed import MOST_COLUMNS, WIDEST, PrintedTable
from core.present.two_classes import TwoClasses
from core.reading.table import Table

TALLEST_FIGURE = 860
"""In pixels: with its heading and caption, it fits on a page of A4 or US Letter."""
LONGEST_LEGEND = 15
SCROLLING_LEGEND = "Every class is drawn, but on paper a legend this long may be cut short."


@dataclass(frozen=True)
class Report:
    headline: str
    paragraphs: list[str]
    findings: tuple[Finding, ...]
    sections: dict[str, Markup]
    tables: dict[str, pd.DataFrame]
    notes: dict[str, str] = field(default_factory=dict)
    """How to read a section or a table, by its title."""
    methods: Methods | None = None
    seed: int | None = None


def html_report(analysis: Analysis, task: Task, memo: Memo) -> str:
    short = concise(analysis, memo)
    code = reproduce.command(short, task, memo), reproduce.snippet(short, task)
    if task == "regression":
        return result_report(run_regression(analysis, memo), *code)
    if task == "classification":
        return result_report(run_classification(analysis, memo), *code)
    table = analysis.table(memo)
    columns = {"Columns": data_tables.profile(table).drop(columns="Histogram")}
    report = Report(table.name, [], inspect_table(table, analysis.reading), {}, columns)
    return _page(report, table, *code)


def result_report(result: Classification | Regression, command: str, snippet: str) -> str:
    """`command` and `snippet` give the result again."""
    if isinstance(result, Regression):
        return _page(_regression(result), result.line.data.design.table, command, snippet)
    return _page(_classification(result), result.data.design.table, command, snippet)


def _page(report: Report, table: Table, command: str, snippet: str) -> str:
    return html.render(
        "report.html",
        file=table.name,
        software=software(),
        today=date.today(),
        report=report,
        tables={
            title: PrintedTable.of(title, frame)
            for title, frame in report.tables.items()
            if len(frame)
        },
        widest=WIDEST,
        how_read=f"{plan_words.how_read(table)} {plan_words.lines_left_out(table.plan)}".strip(),
        command=command,
        powershell=reproduce.command_line(shlex.split(command), "powershell"),
        snippet=snippet,
        toolbar=Markup(style.TOOLBAR),
        plotly=Markup(get_plotlyjs() if report.sections else ""),
    )


def _regression(result: Regression) -> Report:
    sections = _embedded(figures.of_regression(result))
    if result.is_assignment:
        sections["The assignment's output"] = Markup("<pre>{}</pre>").format(
            assignment_output(result)
        )
    paragraphs = [words.line_summary(result), words.line_method(result), words.r_squared(result)]
    tables = line_tables.every_table(result)
    verdicts = Markup().join(
        Markup("<p><b>{}: {}.</b> {}</p>").format(topic, mark.lower(), sentence)
        for topic, mark, sentence in tables.pop("Trust").itertuples(index=False)
    )
    notes = {
        "Least squares": trust_words.coefficients(result),
        "Influential rows": trust_words.influential(result),
        "Inverse predictions": trust_words.inverse(result),
    }
    if result.predictions:
        notes["Predictions"] = trust_words.predictions(result.predictions)
    if (folds := len(result.fit.folds)) > MOST_FOLDS:
        notes["Each fold's errors"] = f"The first {MOST_FOLDS} of {folds:,} histograms."
        notes["The descent"] = f"All rows, and the first {MOST_FOLDS} of {folds:,} folds."
    if result.line.is_sampled:
        for title in figures.OF_A_LINES_ROWS:
            notes[title] = f"The points are a sample of the {result.rows_used:,} rows."
    return Report(
        words.equation(result),
        paragraphs,
        result.findings,
        {"Trust": verdicts} | sections,
        tables,
        notes,
        Methods.of(result),
        result.settings.seed,
    )


def _classification(result: Classification) -> Report:
    charts = _embedded(figures.beside_the_matrix(result))
    table = html.confusion_table(result.evaluation)
    matrices = {"Each class against the rest": html.class_matrices(result.evaluation)}
    sections = {"Confusion": table} | matrices | charts
    paragraphs = [
        f"{words.class_summary(result)} {choice_words.spread(result)}".strip(),
        f"{choice_words.choice_and_gain(result)} {words.yardsticks(result)}",
        f"{choice_words.method(result)} {words.evaluation_method(result)}",
    ]
    if test := TwoClasses.of(result):
        paragraphs[1:1] = filter(None, [test.summary(), test.equation()])
    tables = score_tables.every_table(result)
    notes = {
        "Map of the classes": class_map.caption(result),
        "Reliability": choice_words.reliability(result),
        "Log-odds": choice_words.LOG_ODDS,
        "Kept features": choice_words.SHORTLIST,
        "Discriminant equations": choice_words.using_equations(result),
        "Preparing a row": choice_words.PREPARATION,
    }
    if len(result.classes) > LONGEST_LEGEND:
        for title in ("ROC curves", "Map of the classes"):
            notes[title] = f"{notes.get(title, '')} {SCROLLING_LEGEND}".strip()
    if new := result.predictions:
        tables["Predictions"], notes["Predictions"] = _predictions(new)
    if sampled := words.from_a_sample(result):
        for title in ("Scores per class", "Two-class scores", "Thresholds", "Reliability"):
            notes[title] = f"{notes.get(title, '')} {sampled}".strip()
    return Report(
        words.class_headline(result),
        paragraphs,
        result.findings,
        sections,
        tables,
        notes,
        Methods.of(result),
        result.settings.seed,
    )


def _predictions(new: ClassPredictions) -> tuple[pd.DataFrame, str]:
    """The answers, without the file's own columns if those would swamp them, and a note."""
    table = class_tables.predictions_by_id(new)
    if table.shape[1] <= MOST_COLUMNS:
        return table, ""
    # The class, its probability, the row's ID or else its line, and each class's probability.
    answers = table.iloc[:, : 3 + len(new.model.classes)]
    return answers, (
        "The other columns of the file predicted are left out. "
        'The code at the end gives them in result.tables["Predictions"].'
    )


def _embedded(charts: dict[str, go.Figure]) -> dict[str, Markup]:
    return {title: _figure(chart) for title, chart in charts.items()}


def _figure(figure: go.Figure) -> Markup:
    """Plotly escapes `<` in the JSON that it writes, so no text can close the script."""
    height = min(figure.layout.height, TALLEST_FIGURE)
    figure.update_layout(template=plotly.io.templates["plotly_white"], height=height)
    chart = figure.to_html(full_html=False, include_plotlyjs=False, config=style.CONFIG)
    return Markup("<figure>{}</figure>").format(Markup(chart))
