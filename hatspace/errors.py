"""Errors that are the input's fault. Their messages are written for users."""


class InputError(ValueError):
    """The message names the cause and, where there is one, the next step."""


class AmbiguousError(InputError):
    """A file can be read in more than one way, and a reading option settles which."""

    def __init__(self, cause: str, option: str, choices: dict[str, str]) -> None:
        self.cause, self.option, self.choices = cause, option, choices
        offers = " or ".join(f"--{option} {value} ({means})" for value, means in choices.items())
        super().__init__(f"{cause} Choose {offers}.")
