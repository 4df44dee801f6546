"""What Starling has to say about a program."""


class _Report(Exception):
    """It reads as the command would show it, with the line of the program and a hint."""

    message: str
    """The cause alone."""
    file: str | None
    line: int | None
    column: int | None

    def __init__(self, text: str, message: str | None = None, place: tuple[str, int, int] | None = None) -> None:
        super().__init__(text)
        self.message = message or text
        self.file, self.line, self.column = place or (None, None, None)


class StarlingError(_Report):
    """A mistake in a program, its data or its settings, or a failure while it runs."""

    __module__ = "starling"


class StarlingWarning(_Report, UserWarning):
    """A likely mistake, such as `starling check` finds."""

    __module__ = "starling"
