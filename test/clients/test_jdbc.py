"""Runs Client.java. The test cluster has only a Unix socket, which junixsocket opens for the driver."""

import os
import subprocess
from pathlib import Path
from urllib.parse import urlencode

from support import TIMEOUT, Database

JARS = "/usr/share/java/postgresql.jar:/usr/share/java/junixsocket-common.jar"


def test_bound_parameters(trained: Database) -> None:
    settings = {
        "user": os.environ["PGUSER"],
        "sslmode": "disable",
        "socketFactory": "org.newsclub.net.unix.AFUNIXSocketFactory$FactoryArg",
        "socketFactoryArg": f"{os.environ['PGHOST']}/.s.PGSQL.{os.environ['PGPORT']}",
    }
    url = f"jdbc:postgresql://localhost/{trained.name}?{urlencode(settings)}"
    source = Path(__file__).with_name("Client.java")
    output = subprocess.check_output(["java", "-cp", JARS, source, url], text=True, timeout=TIMEOUT)
    dimensions = trained.run("SELECT dim FROM kgp.models WHERE model = 'films'")
    assert output.splitlines() == [
        *["rosa_quilan true", "chile true"] * 6,
        "dim 8",
        f"floats {dimensions} apart 0.0",
        "marked true",
        "relevant 1",
        "error 42704",
    ]
