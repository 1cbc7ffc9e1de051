"""A result as one HTML file that works offline."""

from dataclasses import dataclass, field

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
from core.present import (
    choice_words,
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
from core.present.charts import class_map
from core.present.text import cell
from core.present.two_classes import TwoClasses

MOST_ROWS = 1000


@dataclass(frozen=True)
class Report:
    headline: str
    paragraphs: list[str]
    findings: tuple[Finding, ...]
    sections: dict[str, Markup]
    tables: dict[str, pd.DataFrame]
    notes: dict[str, str] = field(default_factory=dict)
    """How to read a table, by its title."""


def html_report(analysis: Analysis, task: Task, memo: Memo) -> str:
    table, short = analysis.table(memo), concise(analysis, memo)
    if task == "regression":
        report = _regression(run_regression(analysis, memo))
    elif task == "classification":
        report = _classification(run_classification(analysis, memo))
    else:
        columns = {"Columns": data_tables.profile(table).drop(columns="Histogram")}
        report = Report(table.name, [], inspect_table(table, analysis.reading), {}, columns)
    return html.render(
        "report.html",
        file=table.name,
        report=report,
        tables={title: frame for title, frame in report.tables.items() if len(frame)},
        most_rows=MOST_ROWS,
        cell=cell,
        how_read=f"{plan_words.how_read(table)} {plan_words.lines_left_out(table.plan)}".strip(),
        command=reproduce.command(short, task, memo),
        snippet=reproduce.snippet(short, task),
        plotly=Markup(get_plotlyjs() if report.sections else ""),
    )


def _regression(result: Regression) -> Report:
    sections = {title: _embedded(chart) for title, chart in figures.of_regression(result).items()}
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
    sections = {"Trust": verdicts} | sections
    return Report(words.equation(result), paragraphs, result.findings, sections, tables, notes)


def _classification(result: Classification) -> Report:
    charts = {title: _embedded(chart) for title, chart in figures.beside_the_matrix(result).items()}
    table = html.confusion_table(result.evaluation)
    matrices = {"Each class against the rest": html.class_matrices(result.evaluation)}
    sections = {"Confusion": table} | matrices | charts
    caption = Markup("<p>{}</p>").format(class_map.caption(result))
    sections["Map of the classes"] = caption + sections["Map of the classes"]
    paragraphs = [
        f"{words.class_summary(result)} {choice_words.spread(result)}".strip(),
        f"{choice_words.choice_and_gain(result)} {words.yardsticks(result)}",
        f"{choice_words.method(result)} {words.evaluation_method(result)}",
    ]
    if test := TwoClasses.of(result):
        paragraphs[1:1] = filter(None, [test.summary(), test.equation()])
    tables = score_tables.every_table(result)
    notes = {
        "Reliability": choice_words.reliability(result),
        "Log-odds": choice_words.LOG_ODDS,
        "Kept features": choice_words.SHORTLIST,
        "Discriminant equations": choice_words.using_equations(result),
        "Preparing a row": choice_words.PREPARATION,
    }
    if sampled := words.from_a_sample(result):
        for title in ("Scores per class", "Two-class scores", "Thresholds", "Reliability"):
            notes[title] = f"{notes.get(title, '')} {sampled}".strip()
    return Report(
        words.class_headline(result), paragraphs, result.findings, sections, tables, notes
    )


def _embedded(figure: go.Figure) -> Markup:
    """Plotly escapes `<` in the JSON that it writes, so no text can close the script."""
    figure.update_layout(template=plotly.io.templates["plotly_white"])
    return Markup(
        figure.to_html(full_html=False, include_plotlyjs=False, config={"displaylogo": False})
    )
