"""Start the dashboard."""

import math
import os

from streamlit.web import cli

from core import limits, paths

LOOPBACK = ("127.0.0.1", "localhost", "::1")


def serve(port: int | None, host: str, no_browser: bool) -> None:
    """Do `streamlit run app.py`, which finds the theme and the safe defaults beside that file."""
    flags = [
        f"--server.address={host}",
        f"--server.maxUploadSize={math.ceil(limits.FILE_SIZE.value)}",
        *([] if port is None else [f"--server.port={port}"]),
        *(["--server.headless=true"] if no_browser else []),
    ]
    if host not in LOOPBACK:  # others will reach it under names that cannot be known here
        os.environ.setdefault("STREAMLIT_SERVER_ALLOWED_HOSTS", "*")
    cli.main(["run", str(paths.APP), *flags], prog_name="streamlit")
