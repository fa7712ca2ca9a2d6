"""Opens the HTML page in headless Chromium, without a network, and steps through it.

usage: page_test.py HYPERSAFE [FOLDER_FOR_SCREENSHOTS]
"""
import base64
import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM, *SCREENSHOTS = sys.argv[1:]


class Browser:
    """Chromium's DevTools protocol, over the two pipes that it expects as files 3 and 4."""

    def __init__(self, profile):
        (commands, self.to_browser), (self.from_browser, replies) = os.pipe(), os.pipe()
        self.process = subprocess.Popen(
            ["bash", "-c", f'exec "$@" 3<&{commands} 4>&{replies}', "-", "chromium", "--headless", "--no-sandbox",
             "--disable-gpu", "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
             "--remote-debugging-pipe", "--window-size=1366,900", f"--user-data-dir={profile}"],
            pass_fds=(commands, replies), stderr=subprocess.DEVNULL)
        os.close(replies)
        self.unread, self.events, self.session = b"", [], {}
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self.session = self.call("Target.attachToTarget", targetId=target, flatten=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")

    def receive(self):
        while b"\0" not in self.unread:
            chunk = os.read(self.from_browser, 1 << 20)
            assert chunk, "Chromium has ended"
            self.unread += chunk
        message, self.unread = self.unread.split(b"\0", 1)
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **params):
        os.write(self.to_browser, json.dumps({"id": 1, "method": method, "params": params, **self.session}).encode() + b"\0")
        while "id" not in (message := self.receive()):
            pass
        return message["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def value(self, expression):
        return self.call("Runtime.evaluate", expression=expression, returnByValue=True)["result"].get("value")


class Page(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        cls.addClassCleanup(folder.cleanup)
        cls.folder = Path(folder.name)
        cls.browser = Browser(cls.folder / "profile")
        cls.addClassCleanup(cls.browser.process.wait)
        cls.addClassCleanup(cls.browser.process.terminate)

    def write(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        return self.folder / name

    def open(self, *files):
        page = self.folder / f"{self._testMethodName}.html"
        subprocess.run([PROGRAM, "check", *files, "--html", page], cwd=ROOT, stdout=subprocess.DEVNULL, check=False)
        self.browser.events.clear()
        self.browser.call("Page.navigate", url=page.as_uri())
        while not self.browser.seen("Page.loadEventFired"):
            self.browser.receive()
        for folder in SCREENSHOTS:
            shot = self.browser.call("Page.captureScreenshot")["data"]
            Path(folder, f"{self._testMethodName}.png").write_bytes(base64.b64decode(shot))

    def tearDown(self):
        for trouble in ("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"):
            self.assertEqual(self.browser.seen(trouble), [])
        for sent in self.browser.seen("Network.requestWillBeSent"):
            self.assertRegex(sent["request"]["url"], "^(file|data):")

    def press(self, key):
        self.browser.call("Input.dispatchKeyEvent", type="keyDown", key=key)
        return self.step()

    def click(self, selector):
        x, y = self.browser.value(f"""{{ const part = document.querySelector({json.dumps(selector)});
            part.scrollIntoView({{block: "center"}}); const box = part.getBoundingClientRect(); [box.x + 5, box.y + 5] }}""")
        for kind in ("mousePressed", "mouseReleased"):
            self.browser.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)
        return self.step()

    def step(self):
        return self.browser.value("Number(document.querySelector('th.current').innerText)")

    def text(self):
        return self.browser.value("document.body.innerText")

    def state_of(self, trace):
        return self.browser.value(f"""[...document.querySelectorAll(".badge")]
            .find(badge => badge.textContent === "{trace}").parentNode.querySelector("text").textContent""")

    def test_two_traces(self):
        self.open("models/traffic_light.smv", "specs/earlier_press.hq")
        self.assertEqual((self.step(), self.state_of("B")), (3, "color = green"))
        self.assertEqual((self.press("ArrowLeft"), self.state_of("B")), (2, "color = red"))
        self.assertIn("traffic_light.smv:16", self.text())
        self.assertEqual([self.press("Home"), self.press("ArrowLeft"), self.press("End"), self.press("ArrowRight")], [0, 0, 3, 3])
        self.assertEqual([self.click("td[data-step='1']"), self.click("button[data-move='1']")], [1, 2])

    def test_three_traces(self):
        self.open("models/library/pin_higher_lower.smv", "specs/leak_bound.hq")
        self.assertRegex(self.text(), r"C\s+blank\s+higher")

    def test_lasso(self):
        model = self.write("m.smv", "MODULE main VAR x : 0..4; ASSIGN init(x) := 0; next(x) := x = 4 ? 2 : x + 1;")
        self.open(model, self.write("s.hq", "forall A. G F x[A] = 0"))
        self.assertEqual([self.press("End"), self.press("ArrowRight")], [4, 2])

    def test_long_trace(self):
        model = self.write("m.smv", "MODULE main IVAR up : boolean; VAR x : 0..199; "
                                    "ASSIGN init(x) := 0; next(x) := case up & x < 199 : x + 1; TRUE : x; esac;")
        self.open(model, self.write("s.hq", "forall A. forall B. G (x[A] = 199 -> x[B] = 199)"))
        self.assertEqual([self.step(), self.press("Home")], [199, 0])
        self.assertEqual([self.click("[data-go='199']"), self.click("[data-go='0']")], [199, 0])
        self.assertNotIn("198", self.browser.value("document.querySelector('.traces').innerText"))

    def test_many_variables(self):
        cells = "".join(f"VAR c{i} : 0..3; ASSIGN init(c{i}) := 0; next(c{i}) := {f'c{i - 1}' if i % 10 else 'in_'};\n" for i in range(50))
        self.open(self.write("m.smv", f"MODULE main IVAR in_ : 0..3;\n{cells}"), self.write("s.hq", "forall A. forall B. G same(c23)[A, B]"))
        rows = "[...document.querySelectorAll('th.name')].filter(name => name.offsetParent).length"
        self.assertLess(self.browser.value(rows), 13)
        self.click("input[type=checkbox]")
        self.assertEqual(self.browser.value(rows), 51)

    def test_names_stay_text(self):
        name = "</script><img src=x onerror='console.log(1)'>\\ 信号"
        self.open(self.write("c.aag", f"aag 2 1 1 0 0\n2\n4 2\nl0 {name}\n"), self.write("s.hq", f'forall A. G !"{name}"[A]'))
        self.assertEqual(self.browser.value("document.querySelectorAll('th.name')[1].innerText"), name)
        self.assertEqual(self.state_of("A"), name)

    def test_holds(self):
        self.open("models/traffic_light_fixed.smv", self.write("s.hq", "forall A. G color[A] = green -> G pressed[A]"))
        self.assertRegex(self.text(), "(?s)holds.*vacuously.*What was explored")


unittest.main(argv=sys.argv[:1])
