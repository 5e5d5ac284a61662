"""The page as a user meets it: real pointer, touch and key events, and what is shown."""

import io
import json
import time

import numpy as np
from PIL import Image
from selenium.webdriver import ActionChains

IDLE = """window.hatspace?.lastAction() && !store.getState().isLoading
    && dash_component_api.getLayout('receipt').props.data?.number === hatspace.lastAction()
    && hatspace.isDrawn() && document.documentElement.dataset.python !== 'starting'"""


class Page:
    def __init__(self, driver, url):
        self.driver, self.url = driver, url

    def resize(self, width, height, density=1, touch=False):
        metrics = {"width": width, "height": height, "deviceScaleFactor": density, "mobile": touch}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", metrics)
        self.driver.execute_cdp_cmd("Emulation.setTouchEmulationEnabled", {"enabled": touch})
        return self

    def open(self, path="", url=None):
        self.driver.get("about:blank")
        self.driver.get(url or self.url + path)
        return self.settle()

    def run(self, script, *arguments):
        return self.driver.execute_script(script, *arguments)

    def wait(self, condition, seconds=20):
        """For a function, or a JavaScript expression, to be true."""
        check = condition if callable(condition) else lambda: self.run(f"return {condition}")
        deadline = time.monotonic() + seconds
        while not (found := check()):
            assert time.monotonic() < deadline, f"Timed out on {condition}; {self.errors()}"
            time.sleep(0.02)
        return found

    def settle(self):
        """One callback leads to another, so the page must be idle for two frames running."""
        script = f"""const done = arguments[0];
            const frame = () => new Promise(requestAnimationFrame);
            const idle = () => Boolean({IDLE});
            (async () => done(idle() && await frame() && idle() && await frame() && idle()))()"""
        # A published site has Python to start first.
        self.wait(lambda: self.driver.execute_async_script(script), seconds=60)
        return self

    def find(self, selector):
        return self.wait(lambda: self.run("return document.querySelector(arguments[0])", selector))

    def text(self, selector):
        return self.run("return document.querySelector(arguments[0])?.textContent ?? ''", selector)

    def says(self, selector, words):
        self.wait(lambda: words in self.text(selector))
        return self

    def press(self, label, within="body"):
        """Clicks the visible button or link whose words start so."""
        script = """return [...document.querySelectorAll(`${arguments[1]} :is(button, a)`)].find(
            (each) => (each.ariaLabel ?? each.textContent).trim().startsWith(arguments[0])
                && each.getClientRects().length
                && getComputedStyle(each).visibility === 'visible')"""
        found = self.wait(lambda: self.run(script, label, within))
        # Unlike the driver's own scrolling, this allows for a table's fixed heading.
        self.run("arguments[0].scrollIntoView({block: 'nearest'})", found)
        found.click()
        return self.settle()

    def choose(self, label, option):
        """From the visible dropdown with this label, the option whose words start so."""
        self.press("", f".choice[aria-label='{label}']")
        script = """return [...document.querySelectorAll('.dash-dropdown-content [role=option]')]
            .findLast((each) => each.textContent.startsWith(arguments[0]))"""
        self.wait(lambda: self.run(script, option)).click()
        return self.settle()

    def keys(self, *names, holding=None):
        chain = ActionChains(self.driver)
        if holding:
            chain.key_down(holding).send_keys(*names).key_up(holding).perform()
        else:
            chain.send_keys(*names).perform()
        return self.settle()

    def cell(self, column, row):
        return self.find(f'[aria-label="{column} of sample {row}"]')

    def reload(self):
        self.driver.refresh()
        return self.settle()

    def act(self, **action):
        self.run("hatspace.send(arguments[0])", action)
        return self.settle()

    def centre(self, selector):
        box = self.run("return arguments[0].getBoundingClientRect()", self.find(selector))
        return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])

    def handle(self, name):
        return self.centre(f'[data-handle="{name}"]')

    def mouse(self, kind, point, **more):
        event = {"type": kind, "x": float(point[0]), "y": float(point[1]), "button": "left"}
        self.driver.execute_cdp_cmd(
            "Input.dispatchMouseEvent", {**event, "buttons": 1, "clickCount": 1, **more}
        )

    def hover(self, point):
        self.mouse("mouseMoved", point, button="none", buttons=0)

    def drag(self, start, offset, steps=4, release=True, **more):
        start = self.handle(start) if isinstance(start, str) else np.asarray(start)
        self.mouse("mousePressed", start)
        for share in np.linspace(0, 1, steps + 1)[1:]:
            self.mouse("mouseMoved", start + share * np.asarray(offset), **more)
        if release:
            self.mouse("mouseReleased", start + offset, **more)
        self.settle()
        return start + offset

    def touch(self, starts, offsets, steps=4):
        def send(kind, points):
            touches = [{"x": float(x), "y": float(y), "id": at} for at, (x, y) in enumerate(points)]
            self.driver.execute_cdp_cmd(
                "Input.dispatchTouchEvent", {"type": kind, "touchPoints": touches}
            )

        send("touchStart", starts)
        for share in np.linspace(0, 1, steps + 1)[1:]:
            send("touchMove", np.asarray(starts) + share * np.asarray(offsets))
        send("touchEnd", [])
        return self.settle()

    def upload(self, path):
        self.press("Data:")
        self.find("input[type=file]").send_keys(str(path))
        self.wait("document.querySelector('#reading').textContent")
        return self.settle()

    @property
    def scene(self):
        # As text, since the driver would sort the columns.
        stored = "dash_component_api.getLayout('scene').props.data"
        return json.loads(self.run(f"return JSON.stringify({stored})"))

    @property
    def camera(self):
        return self.run("return hatspace.stages.space.camera")

    @property
    def rss(self):
        return float(self.find('[data-readout="rss"]').get_attribute("data-value"))

    def darkest_near(self, point, radius=4):
        picture = Image.open(io.BytesIO(self.driver.get_screenshot_as_png()))
        x, y = np.rint(point).astype(int)
        return np.array(picture.convert("L"))[
            y - radius : y + radius, x - radius : x + radius
        ].min()

    def holds(self, check):
        return self.find(f'[data-check="{check}"]').get_attribute("data-holds") == "true"

    def errors(self):
        return [
            entry["message"]
            for entry in self.driver.get_log("browser")
            if entry["level"] == "SEVERE"
        ]
