"""What the tests of imported designs share."""

import json
import shutil
from pathlib import Path

RTL = Path(__file__).resolve().parents[1] / "data" / "rtl"


class Bench:
    """Runs gfsim in a folder with a copy of the tests' RTL."""

    def __init__(self, gfsim, folder):
        self.gfsim = gfsim
        self.folder = folder
        shutil.copytree(RTL, folder, dirs_exist_ok=True)

    def run(self, line, *more, status=0, **keys):
        finished = self.gfsim(*line.split(), *more, cwd=self.folder, **keys)
        assert finished.returncode == status, finished.stderr + finished.stdout
        return finished

    def json(self, line, *more, status=0):
        return json.loads(self.run(line, *more, "--json", status=status).stdout)

    def imported(self, line, *more, out="mine.json"):
        """The design file, of a design in which the import sees no fault."""
        assert self.json(f"import {line} --out {out}", *more)["fault"] is None
        return json.loads((self.folder / out).read_text())

    def refusal(self, line, *more, **keys):
        finished = self.run(line, *more, status=2, **keys)
        assert finished.stderr.startswith("gfsim: ")
        assert finished.stderr.count("\n") == 1
        return finished.stderr

    def write(self, name, text):
        (self.folder / name).write_text(text if isinstance(text, str) else json.dumps(text))

    def edit(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text
        self.write(name, text.replace(old, new))
