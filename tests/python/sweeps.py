"""What the tests of sweeps share."""

import csv
import json
import re

SMALL = {
    "designs": [
        {"arch": ["gnb-dl-pipo", "pb-digit-serial"], "m": [11, 18], "d": {"from": 1, "to": 12}}
    ]
}


def one_entry(**keys):
    return {"designs": [{"arch": "pb-digit-serial", "m": 11, **keys}]}


class Sweeps:
    """Runs sweeps of `folder`/config.json into `folder`/NAME."""

    def __init__(self, gfsim, folder):
        self.gfsim = gfsim
        self.folder = folder
        self.config = folder / "config.json"

    def write(self, config):
        self.config.write_bytes(
            config if isinstance(config, bytes) else json.dumps(config).encode()
        )

    def arguments(self, out="out"):
        return ["sweep", self.config, "--out", self.folder / out, "--no-report"]

    def run(self, config, *options, out="out", status=0):
        self.write(config)
        finished = self.gfsim(*self.arguments(out), *options)
        assert finished.returncode == status, finished.stderr
        return finished

    def evaluated(self, config, *options, **keys):
        """How many points a run had to evaluate."""
        progress = self.run(config, *options, **keys).stderr
        return int(re.search(r"([\d,]+) to evaluate", progress)[1].replace(",", ""))

    def rows(self, out="out", name="results.csv"):
        with (self.folder / out / name).open(encoding="utf-8", newline="") as file:
            return list(csv.DictReader(file))

    def column(self, name, out="out"):
        return [row[name] for row in self.rows(out)]

    def tables(self, out="out"):
        return [(self.folder / out / name).read_bytes() for name in ("results.csv", "pareto.csv")]

    def files(self, out="out"):
        return {path.name: path.read_bytes() for path in (self.folder / out).iterdir()}
