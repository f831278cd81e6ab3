import os
import socket
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec

import pytest

from spacy_defx.cli import run

pytestmark = pytest.mark.skipif(find_spec("ray") is None, reason="needs the ray extra")

OFFLINE = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # on Linux too: use loopback, and look for no route to the outside
    "RAY_AUTH_MODE": "disabled",
    "RAY_worker_niceness": "0",  # by default, any other work on the machine starves the workers
}
# Prints its address, and then kills one of its own workers for each line that it reads.
CLUSTER = """
import os, signal, sys
import ray
from ray._private import node, state

# Even with the dashboard and usage reporting off, this server asks cloud metadata addresses and sends one report.
assert node.Node.start_api_server
node.Node.start_api_server = lambda *_, **__: None
context = ray.init(
    "local", num_cpus=2, include_dashboard=False, object_store_memory=100_000_000, log_to_driver=False,
    _node_ip_address="127.0.0.1", _temp_dir=sys.argv[1],
)
print(context.address_info["gcs_address"], flush=True)
for _ in sys.stdin:
    workers = [a for a in state.actors().values() if "MapWorker" in a["ActorClassName"] and a["State"] == "ALIVE"]
    os.kill(max(workers, key=lambda actor: actor["Pid"])["Pid"], signal.SIGKILL)
    print("killed", flush=True)
ray.shutdown()
"""


@pytest.fixture
def cluster():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:  # a socket's path must be short
        command, pipe = [sys.executable, "-c", CLUSTER, folder], subprocess.PIPE
        with subprocess.Popen(
            command, env=os.environ | OFFLINE, cwd=folder, stdin=pipe, stdout=pipe, text=True
        ) as head:
            yield head


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_an_address_where_nothing_listens_gets_one_line(tmp_path, capsys):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{unused.getsockname()[1]}"
        assert run(["extract", str(tmp_path), "--output", str(tmp_path / "out"), "--ray", address]) == 1
    assert capsys.readouterr().err == f"error: --ray {address}: no cluster answers: Connection refused\n"


def test_a_cluster_that_loses_a_worker_gives_the_local_results(cluster, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in").mkdir()
    for number in range(60):
        (tmp_path / f"in/{number}.md").write_text(f"Wall {number} loses heat, where $q$ is the heat flux.")
    (tmp_path / "in/c.jsonl").write_text('{"id": "one", "text": "Here $q$ is the heat flux."}\n[]\n')
    (tmp_path / "in/d.txt").write_bytes(b"\xff")
    address = cluster.stdout.readline().strip()
    assert address.startswith("127.0.0.1:")

    command = [sys.executable, "-m", "spacy_defx", "extract", "in", "--output", "out", "--ray", address]
    driver = subprocess.Popen(
        command, env=os.environ | OFFLINE, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    try:
        deadline = time.monotonic() + 300
        while driver.poll() is None and time.monotonic() < deadline and len(list(tmp_path.glob("out/*.jsonl"))) < 3:
            time.sleep(0.01)
        assert driver.poll() is None, driver.stdout.read()
        print(file=cluster.stdin, flush=True)
        assert cluster.stdout.readline() == "killed\n"
        assert len(list(tmp_path.glob("out/*.jsonl"))) < 61
        errors = driver.communicate(timeout=300)[0].splitlines()
    finally:
        driver.kill()

    assert run(["extract", "in", "--output", "local", "--workers", "1"]) == 1
    assert contents(tmp_path / "out") == contents(tmp_path / "local")
    assert (driver.returncode, [line.split(": ")[0] for line in errors]) == (1, ["error", "error", "out"]), errors
