"""Makes playground.png, and learning.gif: the first episode of `bricklearn demo`, and its last two.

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
from playwright.sync_api import Page, sync_playwright

from robot.runs.log_reader import open_log

BRICKLEARN = (sys.executable, "-m", "bricklearn")
CHROMIUM = "--disable-quic --no-first-run --disable-background-networking --disable-component-update"
HERE = Path(__file__).parent
MOST_OF_AN_EPISODE = 32  # pictures
STEP_MS, FOOD_MS = 130, 1300


def choose_steps(folder: str) -> list[dict[str, Any]]:
    steps = list(open_log(folder))
    rewarded = [step["episode"] for step in steps if step["reward"]]
    chosen = []
    for episode in (rewarded[0], *rewarded[-2:]):
        own = [step for step in steps if step["episode"] == episode]
        chosen += reversed(own[:: -1 - len(own) // MOST_OF_AN_EPISODE])
    return chosen


def photograph(page: Page) -> Image.Image:
    page.evaluate("document.activeElement.blur()")
    return Image.open(io.BytesIO(page.screenshot())).convert("RGB")


def film_robot(page: Page, url: str, steps: list[dict[str, Any]]) -> None:
    page.set_viewport_size({"width": 1000, "height": 610})
    page.goto(url)
    page.wait_for_selector(".run-view[data-step]")
    pictures = []
    for step in steps:
        page.get_by_label("Step", exact=True).fill(str(step["step"]))
        page.wait_for_selector(f".run-view[data-step='{step['step']}']")
        pictures.append(photograph(page))
    # One palette and no dithering, so that only what moves is stored again.
    palette = pictures[-1].quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=3)
    first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
    durations = [FOOD_MS if step["reward"] else STEP_MS for step in steps]
    first.save(
        HERE / "learning.gif", save_all=True, append_images=rest, duration=durations, loop=0, optimize=True
    )


def picture_playground(page: Page, url: str) -> None:
    page.set_viewport_size({"width": 1366, "height": 720})
    page.goto(url + "playground")
    page.wait_for_selector(".lane")
    page.get_by_label("Speed").fill("6")
    page.get_by_role("button", name="Run to the end").click()
    page.wait_for_selector(".lane[data-episodes='50']")
    for step in range(1, 6):
        page.get_by_role("button", name="One step").click()
        page.wait_for_selector(f".walker text:text-is('{step}')")
    photograph(page).quantize(255, Image.Quantize.MAXCOVERAGE, kmeans=3).save(
        HERE / "playground.png", optimize=True
    )


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        subprocess.run([*BRICKLEARN, "demo", "--yes"], cwd=scratch, check=True)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"), args=CHROMIUM.split())
        page = browser.new_page(reduced_motion="reduce")
        command = [*BRICKLEARN, "view", "--port", "0", "--json"]
        with subprocess.Popen(command, cwd=scratch, stdout=subprocess.PIPE) as server:
            assert server.stdout
            try:
                url = json.loads(server.stdout.readline())["url"]
                film_robot(page, url, choose_steps(str(Path(scratch, "runs", "forage-1"))))
                picture_playground(page, url)
            finally:
                server.terminate()


if __name__ == "__main__":
    main()
