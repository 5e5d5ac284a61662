"""Errors that are the input's fault. Their messages are written for users."""

import shlex
from collections.abc import Sequence
from typing import Any, NamedTuple

from hatspace import limits


class InputError(ValueError):
    """The message names the cause and, where there is one, the next step."""


class NoRoomError(InputError):
    def __str__(self) -> str:
        return (
            f"The server holds at most {limits.STORED_BYTES // limits.MEGABYTE:,} MB in "
            f"{limits.STORED_TABLES} uploaded tables, and this one does not fit. "
            "Start the app on the file instead: hatspace serve FILE."
        )


class Answer(NamedTuple):
    """A reading option, by its name in Python, with the value that gives one reading."""

    option: str
    value: str
    meaning: str

    @property
    def flag(self) -> str:
        """As it is typed in a shell.

        >>> Answer("decimal", "point", "").flag, Answer("not_missing", "-99", "").flag
        ('--decimal point', '--not-missing=-99')
        """
        joint = "=" if self.value.startswith("-") else " "
        return f"--{self.option.replace('_', '-')}{joint}{shlex.quote(self.value)}"


class AmbiguousError(InputError):
    """A file can be read in more than one way, and a reading option settles which."""

    def __init__(self, cause: str, answers: Sequence[Answer]) -> None:
        self.cause = cause
        self.answers = tuple(answers)
        offers = " or ".join(f"{answer.flag} ({answer.meaning})" for answer in answers)
        super().__init__(f"{cause} Choose {offers}.")

    @classmethod
    def between(cls, cause: str, option: str, choices: dict[str, str]) -> AmbiguousError:
        return cls(cause, [Answer(option, *choice) for choice in choices.items()])

    @property
    def option(self) -> str:
        """The first answer's."""
        return self.answers[0].option

    @property
    def choices(self) -> dict[str, str]:
        """The values of `option`, with their meanings."""
        return {value: meaning for option, value, meaning in self.answers if option == self.option}

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.cause, self.answers)
