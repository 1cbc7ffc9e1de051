"""`read_table`, and the table that it returns."""

from typing import Any

from core.api.keywords import takes
from core.api.subclassing import recast
from core.findings import counted, named
from core.reading import table
from core.reading.files import open_table
from core.reading.source import Readable, open_source
from core.settings.reading import PlanSettings


class Table(table.Table):
    """A table as it was read: its data `frame`, the `plan` that it followed, and `findings`."""

    def __repr__(self) -> str:
        names = named(column.name for column in self.columns)
        return f"<Table {self.title}: {counted(self.rows, 'row')} of {names}>"


@takes(PlanSettings)
def read_table(file: Readable, **settings: Any) -> Table:
    """Read a table as the analyses do. The keywords override what is guessed.

    Parameters
    ----------
    file : a path, bytes or a data frame
        A frame's types are obeyed, and a named index is a column.
    """
    return recast(Table, open_table(open_source(file), PlanSettings(**settings)))
