"""Makes learning.gif: the live view replaying the first episode of `bricklearn demo`, and its last two.

python docs/images/animate.py

It needs Playwright, and chromium on PATH.
"""

import io
import json
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

from PIL import Image
from playwright.sync_api import sync_playwright

from robot.log_reader import open_log

BRICKLEARN = (sys.executable, "-m", "bricklearn")
CHROMIUM = "--disable-quic --no-first-run --disable-background-networking --disable-component-update"
TARGET = Path(__file__).with_name("learning.gif")
MOST_OF_AN_EPISODE = 45  # pictures
STEP_MS, FOOD_MS = 130, 1300


def choose_steps(folder: str) -> list[dict[str, Any]]:
    steps = list(open_log(folder))
    rewarded = [step["episode"] for step in steps if step["reward"]]
    chosen = []
    for episode in (rewarded[0], *rewarded[-2:]):
        own = [step for step in steps if step["episode"] == episode]
        chosen += reversed(own[:: -1 - len(own) // MOST_OF_AN_EPISODE])
    return chosen


def photograph(url: str, steps: list[dict[str, Any]]) -> list[Image.Image]:
    pictures = []
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM.split())
        page = browser.new_page(viewport={"width": 1000, "height": 610}, reduced_motion="reduce")
        page.goto(url)
        page.wait_for_selector(".stage[data-step]")
        for step in steps:
            page.get_by_label("Step", exact=True).fill(str(step["step"]))
            page.wait_for_selector(f".stage[data-step='{step['step']}']")
            page.evaluate("document.activeElement.blur()")
            pictures.append(Image.open(io.BytesIO(page.screenshot())).convert("RGB"))
    return pictures


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        subprocess.run([*BRICKLEARN, "demo", "--out", "demo", "--yes"], cwd=scratch, check=True)
        steps = choose_steps(str(Path(scratch, "demo")))
        command = [*BRICKLEARN, "view", "demo", "--port", "0", "--json"]
        with subprocess.Popen(command, cwd=scratch, stdout=subprocess.PIPE) as server:
            assert server.stdout
            try:
                pictures = photograph(json.loads(server.stdout.readline())["url"], steps)
            finally:
                server.terminate()
    # One palette and no dithering, so that only what moves is stored again.
    palette = pictures[-1].quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=3)
    first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
    durations = [FOOD_MS if step["reward"] else STEP_MS for step in steps]
    first.save(TARGET, save_all=True, append_images=rest, duration=durations, loop=0, optimize=True)
    print(f"Wrote {TARGET}: {len(pictures)} pictures, {TARGET.stat().st_size / 1e3:.0f} kB")


if __name__ == "__main__":
    main()
