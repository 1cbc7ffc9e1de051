"""The confusion matrix as an HTML table whose cells can be pressed."""

import streamlit as st

from core.analysis.evaluation import Evaluation
from core.present import html

_SCRIPT = """
export default ({ data, parentElement, setTriggerValue }) => {
  const holder = parentElement.querySelector("div");
  if (holder.drawn !== data.table) {
    const { scrollLeft, scrollTop } = holder.querySelector(".scroller") ?? {};
    holder.innerHTML = holder.drawn = data.table;
    holder.querySelector(".scroller").scrollTo(scrollLeft, scrollTop);
  }
  holder.onclick = ({ target }) => {
    const cell = target.closest("button")?.dataset;
    if (cell) setTriggerValue("pressed", [Number(cell.actual), Number(cell.predicted)]);
  };
};
"""


def pressed_cell(evaluation: Evaluation, percentages: bool, most: int) -> tuple[int, int] | None:
    """Draws the matrix. Just after a press, returns that cell's actual and predicted class."""
    draw = st.components.v2.component("confusion_matrix", html="<div></div>", js=_SCRIPT)
    table = html.confusion_table(evaluation, percentages, most, clickable=True)
    # With a key of their own, other classes never receive a press that was meant for these.
    key = f"confusion-{hash(evaluation.scored.classes)}"
    cell = draw(key=key, data={"table": str(table)}, on_pressed_change=lambda: None)["pressed"]
    return (cell[0], cell[1]) if cell else None
