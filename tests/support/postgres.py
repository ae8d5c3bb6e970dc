"""A throw-away Postgres server, and PgBouncer in front of one, on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

PASSWORD = "s3cret-Pa55"
_USER = "nobody" if os.geteuid() == 0 else None  # neither program runs as root


def find_programs():
    """The folder with initdb. Debian keeps it off the PATH."""
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
    initdb = shutil.which("initdb") or (debian and debian[-1])
    return initdb and Path(initdb).resolve().parent


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def running_server(programs, *, durable=False):
    """Gives the server's URL, without a database name."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "password").write_text(PASSWORD)
        for path in (folder, f"{folder}/password") if _USER else ():
            shutil.chown(path, _USER)

        def run(program, *arguments):
            command = [programs / program, "-D", f"{folder}/data", *arguments]
            subprocess.run(command, user=_USER, cwd=folder, check=True, stdout=subprocess.DEVNULL)

        port = free_port()
        run(
            "initdb", "-N", "-Uetl", "-EUTF8", "--no-locale", "-Ascram-sha-256", "--pwfile=password"
        )
        settings = f"-h 127.0.0.1 -p {port} -k {folder} -c timezone=GMT" + (
            "" if durable else " -F"
        )
        run("pg_ctl", "-w", "-l", "log", "-o", settings, "start")
        try:
            yield f"postgresql://etl:{PASSWORD}@127.0.0.1:{port}"
        finally:
            run("pg_ctl", "-w", "-m", "immediate", "stop")


@contextmanager
def running_pgbouncer(program, url):
    """Gives the URL of a pool in transaction mode, whose clients all share one connection."""
    place, name = url.rsplit("/", 1)
    port = free_port()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        Path(folder, "users").write_text(f'"etl" "{PASSWORD}"\n')
        Path(folder, "pool.ini").write_text(
            f"[databases]\n{name} = host=127.0.0.1 port={place.rpartition(':')[2]}\n"
            f"[pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n"
            "auth_file = users\npool_mode = transaction\ndefault_pool_size = 1\n"
        )
        with subprocess.Popen([program, "-q", "pool.ini"], user=_USER, cwd=folder) as pool:
            try:
                while not _is_listening(port):
                    assert pool.poll() is None
                    time.sleep(0.01)
                yield f"postgresql://etl:{PASSWORD}@127.0.0.1:{port}/{name}"
            finally:
                pool.kill()


def _is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
