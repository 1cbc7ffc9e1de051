"""Real servers on loopback, each in a folder of its own and stopped by its own handle."""

import os
import shutil
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.data import lacking

FOLDLINE = [sys.executable, "-c", "from core.cli.commands import main; main()"]


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


@contextmanager
def listening(command, port, **options):
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, stdout=log, stderr=log, **options)
        try:
            for _ in range(600):
                with socket.socket() as probe:
                    if probe.connect_ex(("127.0.0.1", port)) == 0 or process.poll() is not None:
                        break
                time.sleep(0.1)
            log.seek(0)
            assert process.poll() is None, log.read().decode()
            yield process
        finally:
            process.terminate()
            process.wait(60)


@contextmanager
def dashboard(database_url, command=None, port=None, **environment):
    """The address of a fresh dashboard. `command` may hold {port}."""
    port = port or free_port()
    command = command or [*FOLDLINE, "--no-browser", "--port", "{port}"]
    environment = os.environ | {"FOLDLINE_DATABASE_URL": database_url} | environment
    with (
        tempfile.TemporaryDirectory() as folder,
        listening(
            [str(part).format(port=port) for part in command], port, env=environment, cwd=folder
        ),
    ):
        yield f"http://127.0.0.1:{port}"


def program(name, *folders):
    places = [os.environ["PATH"], *map(str, folders)]
    return shutil.which(name, path=os.pathsep.join(places)) or lacking(name)


def postgresql_program(name):
    initdb = program("initdb", *sorted(Path("/usr/lib/postgresql").glob("*/bin")))
    return Path(initdb).resolve().with_name(name)


@contextmanager
def postgresql():
    initdb = postgresql_program("initdb")
    port, user = free_port(), "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory() as folder:
        if user:
            shutil.chown(folder, user)

        def run(*command):
            subprocess.run(command, user=user, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        run(initdb, "--auth=trust", "--username=foldline", "--encoding=UTF8", "--no-sync", "db")
        control = initdb.with_name("pg_ctl"), "-D", "db"
        run(*control, "-l", "log", "-o", f"-h 127.0.0.1 -p {port} -k {folder}", "start")
        try:
            yield f"postgresql://foldline@127.0.0.1:{port}/postgres"
        finally:
            run(*control, "-m", "immediate", "stop")


@contextmanager
def nginx(site, port):
    """Serve `site`, the text of an nginx site file. Gives the log of requests and errors."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        scratch = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in kinds)
        config = Path(folder, "nginx.conf")
        log = Path(folder, "log")
        config.write_text(
            f"daemon off; pid {folder}/pid; error_log {log}; events {{}} "
            f"http {{ access_log {log}; {scratch} {site} }}"
        )
        with listening([program("nginx", "/usr/sbin"), "-e", "stderr", "-c", config], port):
            yield log


@contextmanager
def proxy(port, target):
    """The address of a way to `target`. Leaving the block cuts every connection through it."""
    site = f"""server {{ listen 127.0.0.1:{port}; location / {{
        proxy_pass {target}; proxy_http_version 1.1; proxy_set_header Host $http_host;
        proxy_set_header Upgrade $http_upgrade; proxy_set_header Connection $http_connection;
    }} }}"""
    with nginx(site, port):
        yield f"http://127.0.0.1:{port}"
