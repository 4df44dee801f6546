"""A model that another thread, an output or a signal's handler uses meanwhile."""

import signal
import sys
import threading

import pytest
from starling import Model, _signals
from test_threads import Output, signal_on_print


def test_a_record_goes_on_while_another_thread_steers():
    model = Model(text='switch done? false  monitor "t" [ticks]  to go if done? [stop] end')
    recorder = threading.Thread(target=model.record, args=(None,), daemon=True)
    recorder.start()
    while model.ticks == 0:
        pass
    model["done?"] = True
    recorder.join(60)
    assert not model.running


class Meddling(dict):
    """Values that give another thread the time for a step, while they are being read."""

    def __init__(self, values, model):
        super().__init__(values)
        self.stepper = threading.Thread(target=model.step)

    def keys(self):
        if self.stepper.ident is None:
            self.stepper.start()
            self.stepper.join(0.2)
        return super().keys()


def test_a_value_reaches_the_turtle_that_it_names_while_another_thread_steps():
    model = Model(text="turtles-own [a] to setup crt 3 end  to go kill 0 crt 1 end")
    values = Meddling({1: 7}, model)
    model["a"] = values
    values.stepper.join(60)
    assert model.turtles("a")["a"].to_dict() == {1: 7, 2: 0, 3: 0}


def test_a_record_is_labelled_rightly_while_another_thread_steps():
    model = Model(text='switch done? false  monitor "t" [ticks]  to go if done? [stop] end')
    stepper = threading.Thread(target=model.step, args=(None,), daemon=True)
    stepper.start()
    while model.ticks == 0:
        pass
    table = model.record(6, every=2, measures={"again": "ticks"})
    model["done?"] = True
    stepper.join(60)
    assert list(table.index) == list(table["t"]) == list(table["again"]) == [table.index[0] + n for n in (0, 2, 4, 6)]


def test_an_output_that_touches_the_model_is_refused(monkeypatch):
    model = Model(text="to go print 1 end")
    monkeypatch.setattr(sys, "stdout", Output(lambda: model.ticks))
    with pytest.raises(RuntimeError, match="while that model prints"):
        model.step()
    assert model.step() == 1


@pytest.fixture
def handle():
    """Sets the handler of SIGUSR1 for one test."""
    yield lambda handler: signal.signal(signal.SIGUSR1, lambda *_: handler())
    signal.signal(signal.SIGUSR1, signal.SIG_DFL)


@pytest.mark.filterwarnings("ignore:this goes on for ever")
@pytest.mark.parametrize("hang", [Model.step, lambda model: model.run("print 1 loop []")])
def test_a_handler_that_raises_ends_code_that_never_would(monkeypatch, handle, hang):
    monkeypatch.setattr(_signals, "GRACE", 0.01)
    model = Model(text="to for-ever while [true] [] output 1 end  to go print 1 ignore for-ever end")
    handle(lambda: 1 / 0)
    signal_on_print(monkeypatch, signal.SIGUSR1)
    with pytest.raises(ZeroDivisionError):
        hang(model)
    assert model.evaluate("1 + 1") == 2


def test_a_handler_that_returns_may_steer_the_model(monkeypatch, handle):
    monkeypatch.setattr(_signals, "GRACE", 0.01)
    model = Model(text="switch done? false  to go if ticks = 0 [print 1] if done? [stop] end")
    handle(lambda: model.run("setdone? true"))
    signal_on_print(monkeypatch, signal.SIGUSR1)
    assert model.step(None) == model.ticks
