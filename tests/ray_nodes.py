"""A real Ray cluster of two nodes, which speaks to nothing but 127.0.0.1 and ends when its input closes."""

import os
import secrets
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from pathlib import Path

from playproof.base.installation import cache_root

LOOPBACK = "127.0.0.1"
SETTINGS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_AUTH_MODE": "token",
    "RAY_AUTH_TOKEN": secrets.token_hex(32),
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # or else Ray finds its own address by the route to a public DNS server
}


@contextmanager
def two_nodes():
    """Yields the address. A process that joins must have had `SETTINGS` when it imported Ray."""
    with tempfile.TemporaryDirectory(prefix="ray-", ignore_cleanup_errors=True) as home:  # short: it holds sockets
        # Where this file is missing, Ray asks the clouds' metadata services where it runs, even with reporting off.
        Path(home, "ray_bootstrap_config.yaml").write_text("{}")
        places = dict.fromkeys(["HOME", "TMPDIR", "RAY_TMPDIR"], home) | {"PLAYPROOF_CACHE": str(cache_root())}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        command, settings = [sys.executable, __file__], os.environ | SETTINGS | places
        with subprocess.Popen(command, cwd=home, env=settings, text=True, **pipes) as head:
            address = head.stdout.readline().strip()
            assert address.startswith(LOOPBACK), "Ray did not start"
            yield address


def _serve():
    from ray._private.node import Node
    from ray.cluster_utils import Cluster

    Node.start_api_server = lambda *_, **__: None  # the process that reports usage, which starts even with no dashboard
    node = {"node_ip_address": LOOPBACK, "num_cpus": 1, "resources": {"TPU": 0}, "include_log_monitor": False}
    cluster = Cluster()
    try:
        lean = {"enable_worker_prestart": False, "memory_monitor_refresh_ms": 0, "enable_metrics_collection": False}
        cluster.add_node(**node, include_dashboard=False, no_monitor=True, _system_config=lean)
        cluster.add_node(**node)
        print(cluster.address, flush=True)
        sys.stdin.read()
    finally:
        cluster.shutdown()


if __name__ == "__main__":
    _serve()
