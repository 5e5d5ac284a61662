import subprocess
import sys

from tests.browser.driver import ROOT


def test_every_page_runs_on_what_a_browser_can_have():
    """If this fails on an import, a published site would fail too. Use numpy there."""
    tour = [sys.executable, "-m", "tests.publishing.tour"]
    ended = subprocess.run(tour, cwd=ROOT, capture_output=True, text=True, check=False)
    assert (ended.returncode, ended.stderr) == (0, "")
