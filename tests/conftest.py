import json

import pytest
from hypothesis import settings

from hatspace.cli import main
from tests.browser.driver import chrome_options

settings.register_profile("seeded", derandomize=True, max_examples=30, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def cli(capsys):
    """Runs the command, and gives its exit code, standard output and standard error."""

    def run(*arguments):
        with pytest.raises(SystemExit) as ending:
            main([str(argument) for argument in arguments])
        return (ending.value.code, *capsys.readouterr())

    return run


@pytest.fixture
def diagnose_json(cli):
    def reject(constant):
        raise AssertionError(f"{constant} is not strict JSON")

    def run(*arguments):
        code, output, errors = cli("diagnose", *arguments, "--json")
        assert code == 0, errors
        return json.loads(output, parse_constant=reject)

    return run


def pytest_setup_options():
    return chrome_options()
