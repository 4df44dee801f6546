#!/usr/bin/env python3
"""How soon the window answers while a large flock flies.

    xvfb-run -s '-screen 0 1400x900x24' benches/window_latency.py target/release/starling 100000

Times run from an X event to a changed pixel on the screen, or to a line that the program prints.
"""

import ctypes
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

TRIALS = 40
PAUSE_BUTTON = (126, 22)
SLIDER_RAIL = [(100, 92), (230, 92)]
BETWEEN_THEM = (165, 92)
BLUE = 0x3070DC

x11, xtest = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libXtst.so.6")
x11.XOpenDisplay.restype = x11.XGetImage.restype = ctypes.c_void_p
display = ctypes.c_void_p(x11.XOpenDisplay(None))


def is_blue(place: tuple[int, int]) -> bool:
    all_planes, z_pixmap = ctypes.c_ulong(-1), 2
    root = x11.XDefaultRootWindow(display)
    image = ctypes.c_void_p(x11.XGetImage(display, root, *place, 1, 1, all_planes, z_pixmap))
    pixel: int = x11.XGetPixel(image, 0, 0)
    x11.XDestroyImage(image)
    return pixel & 0xFFFFFF == BLUE


def tap(key: str) -> None:
    code = x11.XKeysymToKeycode(display, ord(key)) & 0xFF
    for is_down in (1, 0):
        xtest.XTestFakeKeyEvent(display, code, is_down, 0)
    x11.XFlush(display)


def set_button(is_down: bool) -> None:
    xtest.XTestFakeButtonEvent(display, 1, is_down, 0)
    x11.XFlush(display)


def move(place: tuple[int, int]) -> None:
    xtest.XTestFakeMotionEvent(display, 0, *place, 0)
    x11.XFlush(display)


def until(test: Callable[[], bool]) -> None:
    deadline = time.monotonic() + 120
    while not test():
        if time.monotonic() > deadline:
            sys.exit("the window did not answer")
        time.sleep(0.002)


def measure(name: str, act: Callable[[int], object], undo: Callable[[], object] = lambda: None) -> None:
    times = []
    for trial in range(TRIALS):
        time.sleep(random.uniform(0.3, 0.5))
        began = time.perf_counter()
        act(trial)
        times.append(1000 * (time.perf_counter() - began))
        undo()
    print(f"{name}: median {statistics.median(times):.0f} ms, worst {max(times):.0f} ms")


def toggle_pause(is_paused: bool) -> None:
    tap(" ")
    until(lambda: is_blue(PAUSE_BUTTON) == is_paused)


def drag(trial: int) -> None:
    move(SLIDER_RAIL[1 - trial % 2])
    until(lambda: is_blue(BETWEEN_THEM) == (trial % 2 == 0))


def main(starling: str, birds: int, folder: Path) -> None:
    (folder / "key.logo").write_text('key "k" [print ticks]')
    side = round(51 * (birds / 50) ** 0.5)
    arguments = ["--seed", "1", "--world", f"{side}x{side}", "--set", f"numbirds={birds}"]
    # An offer to recover the user's unsaved work would move the controls.
    os.environ["XDG_STATE_HOME"] = str(folder)
    with subprocess.Popen([starling, "run", "boid", folder / "key.logo", *arguments], stdout=subprocess.PIPE) as run:

        def ticks(_: int = 0) -> int:
            assert run.stdout
            tap("k")
            return int(run.stdout.readline())

        try:
            search = ["search", "--sync", "--onlyvisible", "--name", "Starling"]
            subprocess.run(["xdotool", *search, "windowmove", "0", "0", "windowfocus", "sleep", "2"], check=True)
            until(lambda: ticks() > 3)
            began, first = time.perf_counter(), ticks()
            measure("a key, to its code's output", ticks)
            print(f"steps a second: {(ticks() - first) / (time.perf_counter() - began):.1f}")
            measure("pause, to its button", lambda _: toggle_pause(True), lambda: toggle_pause(False))
            move(SLIDER_RAIL[0])
            set_button(True)
            measure("a slider, to its rail", drag)
            set_button(False)
        finally:
            run.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], int(sys.argv[2]), Path(scratch))
