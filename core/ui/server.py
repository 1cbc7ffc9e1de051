"""Start the dashboard."""

import math
import os
import re
import sys
import tomllib

from streamlit.web import cli

from core import limits, paths
from core.ui import internals

LOOPBACK = ("127.0.0.1", "localhost", "::1")


def apply_privacy_settings() -> None:
    """They go through the environment, for an ASGI server that cannot find their file."""
    internals.stop_address_lookups()
    config = tomllib.loads(paths.CONFIG.read_text("utf-8"))
    for section in ("browser", "client"):
        for key, value in config[section].items():
            name = re.sub("(?=[A-Z])", "_", key)
            os.environ.setdefault(f"streamlit_{section}_{name}".upper(), str(value).lower())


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
    internals.stop_address_lookups()  # the addresses are printed before app.py is imported
    sys.setswitchinterval(0.0005)  # so that one visitor's long descent holds up the others less
    cli.main(["run", str(paths.APP), *flags], prog_name="streamlit")
