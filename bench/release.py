"""gfsim beside its last release, which is built from this repository's history."""

import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from measure import GFSIM, ROOT, ROUNDS, figure, in_turns, measure, print_table, times

RELEASE = "8ac4dae2708d689b970354000057d5465ab9f891"
SWEEP = ROOT / "configs" / "sweeps" / "nist-multipliers.json"
PROOFS = [
    "gnb-dl-pipo m=191 d=7",
    "gnb-dl-pipo m=571 d=32",
    "gnb-systolic-2d m=409 d=16",
    "onb2-hybrid m=233 d=59",
    "pb-digit-serial m=409 d=8",
    "pb-karatsuba m=233",
]


def build_release(work: Path) -> Path:
    folder = work / RELEASE
    if not folder.exists():
        archive = work / "release.tar"
        measure("git", "archive", f"--prefix={RELEASE}/", "-o", archive, RELEASE, folder=ROOT)
        measure("tar", "-xf", archive, folder=work)
    measure("cmake", "--preset", "release", "-DGFSIM_TESTS=OFF", folder=folder)
    measure("ninja", "-C", "build", "gfsim", folder=folder)
    return folder / "build" / "bin" / "gfsim"


def compare(work: Path) -> None:
    programs = build_release(work), GFSIM
    peaks_mb: dict[Path, float] = {}

    def seconds(program: Path, words: list[str]) -> float:
        with tempfile.TemporaryDirectory() as folder:
            run = measure(program, *words, folder=Path(folder))
        peaks_mb[program] = run.peak_mb
        return run.wall_seconds

    def rows() -> Iterator[list[str]]:
        sweep = ["sweep", str(SWEEP), "--out", "out", "--jobs", "2", "--no-report"]
        commands = {f"sweep {SWEEP.stem}": sweep}
        commands |= {f"prove {design}": ["prove", *design.split()] for design in PROOFS}
        for name, words in commands.items():
            then, now = in_turns(*(partial(seconds, program, words) for program in programs))
            figures = (then, now, *(peaks_mb[program] for program in programs))
            yield [f"`{name}`", *map(figure, figures), times(then / now)]

    heading = ["gfsim ...", "Release, s", "Now, s", "Release, MB", "Now, MB", "Times as fast"]
    print_table(f"Against the last release, as medians of {ROUNDS}", heading, rows())
