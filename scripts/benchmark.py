"""Times whole processes, in alternation, against ctxlens. Prints the tables of docs/accuracy-and-speed.md.

python -m venv /tmp/ctxlens && /tmp/ctxlens/bin/pip install ctxlens-cli==0.1.1
python scripts/benchmark.py /tmp/ctxlens/bin/ctxlens [CLAUDE_CODE_LOG]
"""

import compileall
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import benchmark_inputs as inputs

import ctxlint

AUDIT = [str(Path(sys.executable).with_name("ctxlint")), "audit", "--format", "json"]
PARSE = [sys.executable, "-c", "import json, sys\nfor line in open(sys.argv[1], 'rb'): json.loads(line)"]
# A small process starts each run, because a child's peak memory starts from its parent's.
TIMER = """import os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=subprocess.DEVNULL).pid, 0)
print(time.perf_counter() - start, usage.ru_maxrss / 1024, os.waitstatus_to_exitcode(status))"""
SHAPES: dict[str, tuple[Callable[[int], str], int]] = {
    "bytes of distinct text": (inputs.request_of, 5_000_000),
    "calls in a log": (inputs.growing_log, 10_000),
    "tiny messages": (inputs.tiny_messages, 50_000),
    "characters in one result": (inputs.one_result, 50_000_000),
    "copies of one block": (inputs.repeated_block, 10_000),
    "conversations with one system prompt": (inputs.conversations, 10_000),
    "Chinese characters with no break": (inputs.unbroken_chinese, 2_000_000),
}


def run(command: list[str]) -> tuple[float, float]:
    """Seconds, and peak memory in MB."""
    seconds, memory, status = subprocess.check_output([sys.executable, "-c", TIMER, *command]).split()
    if int(status) > 1:
        sys.exit(f"{' '.join(command)} exited with {int(status)}")
    return float(seconds), float(memory)


def race(name: str, path: Path, other: list[str], rounds: int) -> None:
    results = [(run([*AUDIT, str(path)]), run(other)) for _ in range(rounds + 1)][
        1:
    ]  # the first warms the disk cache
    ours, theirs = (statistics.median(result[side][0] for result in results) for side in (0, 1))
    print(f"| {name} | {ours:.2f} s | {theirs:.2f} s | {ours / theirs:.2f} | {results[0][0][1]:.0f} MB |")


def scaling(name: str, small: Path, large: Path) -> None:
    (short, _), (long, memory) = run([*AUDIT, str(small)]), run([*AUDIT, str(large)])
    print(f"| {name} | {short:.2f} s | {long:.2f} s | {long / short:.1f} | {memory:.0f} MB |")


def warm_library() -> None:
    """Each request is new text, so that nothing is answered from a cache."""
    messages, times = inputs.agent_run(20 * 21, 4000), []
    for start in range(2, len(messages), 40):
        request = {"model": "gpt-4.1", "messages": [*messages[:2], *messages[start : start + 40]]}
        began = time.perf_counter()
        ctxlint.audit(request)
        times.append(time.perf_counter() - began)
    size = len(json.dumps(request)) // 1000
    print(f"\nctxlint.audit on a {size} KB request, once warm: {statistics.median(times[1:]) * 1000:.0f} ms")


def main(ctxlens: str, log: str | None = None) -> None:
    def write(name: str, text: str) -> Path:
        Path(name).write_text(text, "utf-8")
        return Path(name)

    # pip compiles what it installs, but an editable install may not be compiled.
    compileall.compile_dir(Path(ctxlint.__file__).parent, quiet=1)
    races = [("Claude Code log", Path(log).resolve())] if log else []
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for size in (70_000, 5_000_000):
            path = write(f"{size}.json", inputs.request_of(size))
            races.append((f"{path.stat().st_size // 1000:,} KB request", path))
        print("| Input | ctxlint | Other | Ratio | Memory |\n|---|--:|--:|--:|--:|")
        for name, path in races:
            race(f"{name}, against ctxlens", path, [ctxlens, "analyze", str(path), "--json"], 9)
        path = write("resent.jsonl", inputs.resending_log(200))
        race(
            f"200 calls that resend their history, {path.stat().st_size // 10**6} MB, against json.loads",
            path,
            [*PARSE, str(path)],
            5,
        )
        print("\n| Input | A tenth | Whole | Ratio | Memory |\n|---|--:|--:|--:|--:|")
        for name, (make, size) in SHAPES.items():
            scaling(
                f"{size:,} {name}", write("small.jsonl", make(size // 10)), write("large.jsonl", make(size))
            )
        lines = inputs.conversations(2000).splitlines()
        for name, count in (("few", 200), ("many", 2000)):
            Path(name).mkdir()
            for number, line in enumerate(lines[:count]):
                write(f"{name}/{number}.json", line)
        scaling("2,000 files", Path("few"), Path("many"))
        warm_library()


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) in (2, 3) else sys.exit(__doc__)
