"""`python -m pegwright.runs.node`: `ray start`, without Ray's calls to the outside world.

It takes the options of `ray start`, and runs until it is interrupted.
"""

import argparse
import os
import site
import sys
import tempfile
from pathlib import Path

from pegwright.errors import InputError
from pegwright.runs.cluster import quiet_ray


def main() -> None:
    parser = argparse.ArgumentParser("python -m pegwright.runs.node", description=__doc__)
    role = parser.add_mutually_exclusive_group(required=True)
    role.add_argument("--head", action="store_true", help="Begin a cluster.")
    role.add_argument("--address", metavar="HOST:PORT", help="Join the cluster with this head.")
    parser.add_argument(
        "--node-ip-address",
        default="127.0.0.1",
        metavar="IP",
        help="Where other nodes reach this one. By default no other machine does.",
    )
    given, others = parser.parse_known_args()
    options = (
        ["--head", "--include-dashboard=false"] if given.head else ["--address", given.address]
    )
    with tempfile.TemporaryDirectory(prefix="pegwright-node-") as home:
        _move_home(Path(home))
        _start(given.node_ip_address, [*options, *others])


def _move_home(home: Path) -> None:
    """Unless it finds this file at home, a head asks cloud metadata services where it runs."""
    (home / "ray_bootstrap_config.yaml").write_text("max_workers: 0\n", encoding="utf-8")
    token = Path.home() / ".ray" / "auth_token"
    if token.exists():
        os.environ.setdefault("RAY_AUTH_TOKEN_PATH", str(token))
    os.environ.update(PYTHONUSERBASE=site.getuserbase(), HOME=str(home), USERPROFILE=str(home))


def _start(ip: str, options: list[str]) -> None:
    ray = quiet_ray()
    from ray.scripts.scripts import start

    # `ray start` joins a cluster only if it may also look for its own address, so it is told that.
    ray._private.ray_constants.ENABLE_RAY_CLUSTER = True
    ray._private.services.get_node_ip_address = lambda *_: ip
    start(["--block", "--disable-usage-stats", "--node-ip-address", ip, *options])


if __name__ == "__main__":
    try:
        main()
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(2)
