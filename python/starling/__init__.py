"""Starling, a Logo for agent-based models: run a `Model` step by step, or `sweep` a program over many settings."""

from importlib import import_module
from typing import TYPE_CHECKING

from ._errors import StarlingError, StarlingWarning
from ._native import VERSION

__all__ = ["Model", "StarlingError", "StarlingWarning", "sweep"]
__version__ = VERSION

if TYPE_CHECKING:
    from ._model import Model
    from ._sweep import sweep
else:
    # These import pandas, which would make the command wait half a second for nothing.
    _LATER = {"Model": "._model", "sweep": "._sweep"}

    def __getattr__(name: str) -> object:
        if name not in _LATER:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        globals()[name] = getattr(import_module(_LATER[name], __name__), name)
        return globals()[name]

    def __dir__() -> list[str]:
        return [*__all__, "__version__"]
