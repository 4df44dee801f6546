"""Other threads, other processes and Ctrl-C."""

import asyncio
import multiprocessing
import os
import signal
import sys
import threading

import joblib
import pytest
from starling import Model, _signals


class Output:
    """Acts when a model first prints, which is surely within its step."""

    def __init__(self, act):
        self.acts = [act]

    def write(self, _text):
        while self.acts:
            self.acts.pop()()

    def flush(self):
        pass


def signal_on_print(monkeypatch, number=signal.SIGINT):
    """Another thread sends it, which it can do only while the model leaves the interpreter's lock free."""
    sender = threading.Timer(0.05, os.kill, (os.getpid(), number))
    monkeypatch.setattr(sys, "stdout", Output(sender.start))


def test_ctrl_c_comes_between_steps_and_leaves_the_run_whole(monkeypatch):
    monkeypatch.setattr(_signals, "GRACE", 60)
    monkeypatch.setattr(_signals, "watcher", None)
    text = "to setup crt 50 end  to go ask-turtles [rt random 9] if ticks = 0 [print 1] ask-turtles [fd 1] end"
    model, unbroken = Model(text=text, seed=1), Model(text=text, seed=1)
    signal_on_print(monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        model.step(None)
    model.step(3)
    unbroken.step(model.ticks)
    assert model.turtles().equals(unbroken.turtles())


@pytest.mark.parametrize(
    "hang",
    [
        lambda model: model.step(),
        lambda model: model.run("print 1 loop []"),
        lambda model: (print(1), model.evaluate("for-ever")),
        lambda _: Model(text="to setup print 1 while [1 = 1] [] end"),
    ],
)
def test_ctrl_c_halts_code_that_never_ends(monkeypatch, hang):
    monkeypatch.setattr(_signals, "GRACE", 0.01)
    model = Model(text="to for-ever while [1 = 1] [] output 1 end  to go print 1 ignore for-ever end")
    signal_on_print(monkeypatch)
    with pytest.raises(KeyboardInterrupt):
        hang(model)
    model.run("to go end")
    assert model.step(2) == 2


def test_an_event_loop_still_gets_its_signals(monkeypatch):
    monkeypatch.setattr(_signals, "TRUST", 0)
    monkeypatch.setattr(_signals, "watcher", None)
    model = Model(text="to go print 1 end")
    monkeypatch.setattr(sys, "stdout", Output(lambda: signal.raise_signal(signal.SIGUSR1)))

    async def main():
        signals = asyncio.Queue()
        asyncio.get_running_loop().add_signal_handler(signal.SIGUSR1, signals.put_nowait, True)
        model.step()
        during = await asyncio.wait_for(signals.get(), 30)
        signal.raise_signal(signal.SIGUSR1)
        return during and await asyncio.wait_for(signals.get(), 30)

    assert asyncio.run(main())


def test_a_failure_to_print_stops_the_model(monkeypatch):
    monkeypatch.setattr(sys, "stdout", Output(lambda: 1 / 0))
    with pytest.raises(ZeroDivisionError):
        Model(text="loop [print 1]")


def test_one_thread_steers_a_model_that_another_steps():
    model = Model(text="switch done? false  to go if done? [stop] end")
    stepper = threading.Thread(target=model.step, args=(None,), daemon=True)
    stepper.start()
    while model.ticks == 0:
        pass
    model["done?"] = True
    stepper.join(60)
    assert not model.running


def headings_after(model, steps):
    model.step(steps)
    return model["heading"].tolist()


def test_joblib_spreads_models():
    models = [Model("boid", seed=seed) for seed in range(2)]
    spread = joblib.Parallel(2)(joblib.delayed(headings_after)(model, 5) for model in models)
    assert spread == [headings_after(model, 5) for model in models]


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_process_does_not_wait_for_its_parents_threads():
    crowd = Model(text="to setup crt 100000 end  to go ask-turtles [rt random 9  fd 1] end", seed=1)
    crowd.step()
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(headings_after, (crowd, 1)).get(60) == headings_after(crowd, 1)
