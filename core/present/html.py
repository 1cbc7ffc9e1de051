"""HTML from templates, which escape every value."""

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from core.analysis.evaluation import Evaluation
from core.present.charts.style import colour
from core.present.words import percent

_templates = Environment(
    loader=PackageLoader("core.present"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
)
_templates.filters |= {"percent": percent, "colour": colour, "count": "{:,}".format}


def render(template: str, **values: object) -> Markup:
    return Markup(_templates.get_template(template).render(**values))


def class_matrices(evaluation: Evaluation) -> Markup:
    """Each class's 2×2 matrix. As plain HTML, 200 of them paint faster than one chart."""
    return render("class_matrices.html", per_class=evaluation.per_class)
