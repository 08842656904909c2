"""Makes the README's pictures from the fixtures. Needs Chromium on PATH.

python scripts/screenshots.py
"""

import io
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright
from rich.console import Console
from rich.terminal_theme import MONOKAI
from rich.text import Text

ROOT = Path(__file__).parent.parent
FIXTURE = "fixtures/support-bad.jsonl"
TERMINAL = """<meta charset="utf-8"><pre style="display: inline-block; margin: 0; padding: 16px;
font: 14px/1.25 'DejaVu Sans Mono', monospace; color: {foreground}; background: {background}">{code}</pre>"""


def ctxlint(*arguments: str, columns: int = 100) -> str:
    environment = os.environ | {"COLUMNS": str(columns), "FORCE_COLOR": "1", "NO_COLOR": ""}
    command = [sys.executable, "-m", "ctxlint", *arguments]
    return subprocess.run(
        command, cwd=ROOT, env=environment, capture_output=True, check=False
    ).stdout.decode()


def terminal_picture(browser: Browser, output: str, target: Path) -> None:
    console = Console(record=True, file=io.StringIO(), width=400)
    console.print(Text.from_ansi(output))
    page = browser.new_page(viewport={"width": 1400, "height": 400})
    page.set_content(console.export_html(theme=MONOKAI, code_format=TERMINAL, inline_styles=True))
    page.locator("pre").screenshot(path=target)


def page_picture(
    browser: Browser, recording: str, target: Path, *, dark: bool = False, height: int = 1392
) -> None:
    with tempfile.TemporaryDirectory() as folder:
        report = Path(folder, "report.html")
        ctxlint("audit", recording, "--format", "html", "-o", str(report))
        page = browser.new_page(
            viewport={"width": 1120, "height": height}, color_scheme="dark" if dark else "light"
        )
        page.goto(report.as_uri())
        page.screenshot(path=target)


def main() -> None:
    images = ROOT / "docs" / "images"
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        terminal_picture(browser, ctxlint("audit", FIXTURE), images / "terminal.png")
        page_picture(browser, FIXTURE, images / "report.png")


if __name__ == "__main__":
    main()
