"""Thirty visitors on one server, each changing a control every five seconds. All on loopback."""

import asyncio
import tempfile
import time
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.measure import Row, duration, megabytes
from core.analysis.samples import SAMPLES
from tests import servers

VISITORS, CHANGES, PAUSE = 30, 18, 5.0


@dataclass
class Record:
    waits: list[float] = field(default_factory=list)
    errors: int = 0


def thirty_visitors() -> Iterator[Row]:
    for heavy in (False, True):
        with (
            tempfile.TemporaryDirectory() as folder,
            servers.dashboard(f"sqlite:///{folder}/links.sqlite") as site,
        ):
            server = max(psutil.Process().children(), key=psutil.Process.create_time)
            record, memory = asyncio.run(_lesson(site, server, heavy))
        yield {
            "Class": "with one more running 40 million steps" if heavy else "on the samples",
            "Changes": str(len(record.waits)),
            "Median": duration(np.median(record.waits)),
            "95th percentile": duration(np.quantile(record.waits, 0.95)),
            "Errors": str(record.errors),
            "Memory at 30, 60, 90 s": ", ".join(map(megabytes, memory)),
        }


async def _lesson(site: str, server: psutil.Process, heavy: bool) -> tuple[Record, list[int]]:
    record, memory, names = Record(), [], list(SAMPLES)
    starts = np.random.default_rng(0).uniform(0, PAUSE, VISITORS)
    async with asyncio.timeout(CHANGES * PAUSE + 200), asyncio.TaskGroup() as tasks:
        for i, start in enumerate(starts):
            folds = [3 + (i + turn) % 8 for turn in range(CHANGES)]
            tasks.create_task(_visit(site, names[i % len(names)], "Folds", folds, start, record))
        if heavy:
            steps = [10_000_000, 10_000_001, 10_000_002]
            tasks.create_task(_visit(site, "heights", "Iterations", steps, 0, Record()))
        for _ in range(3):
            await asyncio.sleep(CHANGES * PAUSE / 3)
            memory.append(server.memory_info().rss)
    return record, memory


async def _visit(
    site: str, sample: str, label: str, values: list[int], start: float, record: Record
) -> None:
    await asyncio.sleep(start)
    request = BackMsg()
    request.rerun_script.page_name = SAMPLES[sample].page
    request.rerun_script.query_string = f"sample={sample}"
    async with connect(
        f"{site.replace('http', 'ws')}/_stcore/stream", max_size=None, proxy=None
    ) as socket:
        control = request.rerun_script.widget_states.widgets
        control.add(id=(await _rerun(socket, request, record))[label])
        wait = 0.0
        for value in values:
            await asyncio.sleep(max(PAUSE - wait, 0))
            control[0].double_value, asked = value, time.perf_counter()
            await _rerun(socket, request, record)
            record.waits.append(wait := time.perf_counter() - asked)


async def _rerun(socket: ClientConnection, request: BackMsg, record: Record) -> dict[str, str]:
    """Wait for the whole page. Returns the identifiers of its number fields, by label."""
    await socket.send(request.SerializeToString())
    fields, answers = {}, 0
    while (message := ForwardMsg.FromString(await socket.recv())).WhichOneof(
        "type"
    ) != "script_finished":
        element = message.delta.new_element
        fields[element.number_input.label] = element.number_input.id
        answers += element.HasField("plotly_chart") or element.HasField("metric")
        record.errors += element.HasField("exception")
    record.errors += not answers
    return fields
