"""Ctrl-C for code that does not come up for air.

Python runs its signal handlers between a model's steps, which leaves the run whole. But one step may never end. So a
thread learns of each signal through Python's wake-up socket, and halts the engine if it has not stopped by itself.

Nobody can tell beforehand whether a handler of the user's own will raise, as one for a time limit does. While there is
such a handler, the work is done on another thread, and this one stays free to run it. That costs a thread for each call.
"""

import _signal  # type: ignore[import-not-found]
import contextlib
import os
import signal
import socket
from collections.abc import Callable
from threading import Thread, get_ident, main_thread
from time import monotonic, sleep
from typing import TypeVar, TypeVarTuple

from ._native import Engine, note_fork, with_handlers

GRACE = 1.0
"""Seconds that a step has to end in, after Ctrl-C."""

TRUST = 0.1
"""Seconds for which the wake-up socket is taken to be still ours. Asking costs more than a small step."""

NOBODY = -1

NAMES = ("SIGALRM", "SIGVTALRM", "SIGPROF", "SIGXCPU", "SIGTERM", "SIGHUP", "SIGQUIT", "SIGUSR1", "SIGUSR2", "SIGBREAK")
ENDING = [int(getattr(signal, name)) for name in NAMES if hasattr(signal, name)]
"""The signals, beside Ctrl-C, that are sent to end some work."""

Result = TypeVar("Result")
Inputs = TypeVarTuple("Inputs")


class Watcher:
    def __init__(self) -> None:
        self.reader, writer = socket.socketpair()
        writer.setblocking(False)
        # It stays open, since Python may write to it until the very end.
        self.socket = writer.detach()
        self.owner = NOBODY
        self.trusted_until = 0.0
        self.call: list[Engine] = []
        Thread(target=self.watch, name="starling-ctrl-c", daemon=True).start()

    def watch(self) -> None:
        while number := self.reader.recv(1):
            call = self.call
            with contextlib.suppress(OSError):
                if self.owner != NOBODY:
                    os.write(self.owner, number)
            if number[0] == signal.SIGINT and call:
                sleep(GRACE)
                for engine in call:
                    engine.halt()

    def claim(self) -> int:
        """Takes the wake-up socket, and tells whose it was. An event loop must get its own back."""
        owner = signal.set_wakeup_fd(self.socket, warn_on_full_buffer=False)
        self.owner = NOBODY if owner == self.socket else owner
        if self.owner == NOBODY:
            self.trusted_until = monotonic() + TRUST
        return self.owner


watcher: Watcher | None = None
main = main_thread().ident


def interruptibly(engine: Engine, work: Callable[[*Inputs], Result], *inputs: *Inputs) -> Result:
    """Calls a method of the engine that runs Logo."""
    global watcher
    if get_ident() != main:
        return work(*inputs)
    watcher = watcher or Watcher()
    owner = NOBODY if monotonic() < watcher.trusted_until else watcher.claim()
    outer = watcher.call
    call = watcher.call = [engine]
    try:
        # `signal.getsignal` makes an enum of each answer, which takes longer than a small step.
        if any(map(callable, map(_signal.getsignal, ENDING))):
            return with_handlers(lambda: work(*inputs), GRACE)
        return work(*inputs)
    finally:
        call.clear()
        watcher.call = outer
        if owner != NOBODY:
            signal.set_wakeup_fd(owner)


def after_fork() -> None:
    """A child has none of its parent's threads, and its signals are not the parent's."""
    global watcher, main
    note_fork()
    if watcher and (owner := signal.set_wakeup_fd(NOBODY)) != watcher.socket:
        signal.set_wakeup_fd(owner)
    watcher, main = None, get_ident()


if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=after_fork)
