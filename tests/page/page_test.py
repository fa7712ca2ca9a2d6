"""Opens the HTML page in headless Chromium, without a network, and steps through it.

usage: page_test.py HYPERSAFE [FOLDER_FOR_SCREENSHOTS]
"""
import base64
import json
import os
import re
import shutil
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
             "--disable-gpu", "--hide-scrollbars", "--disable-background-networking", "--host-resolver-rules=MAP * ~NOTFOUND",
             "--remote-debugging-pipe", "--disable-features=BackForwardCache", f"--user-data-dir={profile}"],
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


def luminance(colour):
    linear = [value / 255 / 12.92 if value <= 10 else ((value / 255 + 0.055) / 1.055) ** 2.4 for value in colour]
    return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2]


COUNTER = ("MODULE main IVAR up : boolean; VAR x : 0..{0};\n"
           "ASSIGN init(x) := 0; next(x) := case up & x < {0} : x + 1; TRUE : x; esac;\n")


class Page(unittest.TestCase):
    WIDTH = 1366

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

    def setUp(self):
        self.browser.call("Emulation.setEmulatedMedia")
        self.resize(self.WIDTH)

    def resize(self, width):
        self.browser.call("Emulation.setDeviceMetricsOverride", width=width, height=900, deviceScaleFactor=1, mobile=False)

    def open(self, *files):
        page = self.folder / f"{self._testMethodName}.html"
        subprocess.run([PROGRAM, "check", *files, "--html", page], cwd=ROOT, stdout=subprocess.DEVNULL, check=False)
        self.browser.events.clear()
        self.load("Page.navigate", url=page.as_uri())

    def load(self, method, **params):
        before = len(self.browser.seen("Page.loadEventFired"))
        self.browser.call(method, **params)
        while len(self.browser.seen("Page.loadEventFired")) == before:
            self.browser.receive()

    def tearDown(self):
        for folder in SCREENSHOTS:
            shot = self.browser.call("Page.captureScreenshot", captureBeyondViewport=True)["data"]
            Path(folder, f"{self._testMethodName}_{self.WIDTH}.png").write_bytes(base64.b64decode(shot))
        self.assertLessEqual(self.browser.value("document.documentElement.scrollWidth"), self.browser.value("innerWidth"))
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
        """Its column must be in view, beside the names."""
        self.assertTrue(self.browser.value("""[...document.querySelectorAll("th.current")].every(head => {
            const [column, names, frame] = [head, head.parentNode.firstChild, head.closest(".stave")].map(part => part.getBoundingClientRect());
            return column.left >= names.right - 1 && column.right <= frame.right + 1 && names.left >= frame.left - 1; })"""))
        return self.steps()[0]

    def steps(self):
        return self.each("th.current", "Number(part.innerText)")

    def each(self, selector, expression):
        return self.browser.value(f"[...document.querySelectorAll({json.dumps(selector)})].map(part => {expression})")

    def lines(self):
        return self.each(".why.current td:last-child", "part.innerText")

    def colours(self, selector, attribute):
        """As red, green and blue."""
        return [tuple(map(int, re.findall(r"\d+", colour)[:3])) for colour in self.each(selector, f"getComputedStyle(part).{attribute}")]

    def assert_nothing_is_hidden_below(self):
        self.assertEqual(self.each("pre, .stave, .picture", "part.scrollHeight - part.clientHeight > 1").count(True), 0)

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

    def test_the_path_of_a_lasso_closes_in_each_graph(self):
        model = self.write("m.smv", "MODULE main VAR x : 0..2; ASSIGN init(x) := 0; next(x) := x = 0 ? 1 : 3 - x;")
        for spec in ("G F x[A] = 0", "X X X X X F x[A] = 0", "G (x[A] = 2 -> F x[A] = 0)"):
            self.open(model, self.write("s.hq", f"forall A. {spec}"))
            for edges in self.each(".picture", """[...part.querySelectorAll(".edge:has([stroke-width='3']) title")]
                                                  .map(title => title.textContent.split("->"))"""):
                self.assertTrue(edges)
                self.assertLessEqual({target for _, target in edges}, {source for source, _ in edges}, spec)

    def test_the_graphs_follow_the_step_of_a_long_trace(self):
        self.open(self.write("m.smv", COUNTER.format(199)), self.write("s.hq", "forall A. G x[A] != 199"))
        for key, step in [("End", 199), ("Home", 0), *(("ArrowRight", step) for step in range(1, 9))]:
            self.assertEqual((self.press(key), self.state_of("A"), self.state_of("now")), (step, f"x = {step}", f"A: x = {step}"))
        self.assertEqual(self.each(".picture", "part.checkVisibility({visibilityProperty: true})").count(True), 2)

    def test_what_is_left_out_is_mentioned(self):
        cells = "".join(f"VAR c{i} : 0..3; ASSIGN init(c{i}) := 0; next(c{i}) := c{i};\n" for i in range(48))
        self.open(self.write("m.smv", COUNTER.format(1199) + cells), self.write("s.hq", "forall A. forall B. G (x[A] = 1199 -> x[B] = 1199)"))
        self.assertRegex(self.text(), "Left out, as the trace is long: 48 variables")
        self.open(self.write("m.smv", COUNTER.format(199)), self.write("s.hq", "forall A. exists B. G x[A] = x[B]"))
        self.assertRegex(self.text(), "(?s)The model has too many states.*The product is not drawn")

    def test_several_properties(self):
        spec = "".join(f"property {name}: forall A. G x[A] != {value};\n" for name, value in (("far", 9), ("two", 2), ("three", 3)))
        self.open(self.write("m.smv", COUNTER.format(4)), self.write("s.hq", spec))
        self.assertRegex(self.text(), "^3 properties: 2 violated, 1 holds\n+.*holds property far\n.*violated property two")
        self.click("#p2 td[data-step='2']")
        self.press("ArrowLeft")
        self.assertEqual(self.steps(), [2, 1])
        self.click("#p1 td[data-step='1']")
        self.press("ArrowLeft")
        self.assertEqual(self.steps(), [0, 1])

    def test_a_late_dead_end_and_a_long_formula_are_shown_whole(self):
        parts = " & ".join(f"x[A] != {100 + i}" for i in range(150))
        self.open(self.write("m.smv", "MODULE main VAR x : 0..12; INIT x = 0 TRANS next(x) = x + 1 | x = 0 & next(x) = 0"),
                  self.write("s.hq", f"forall A. G ({parts})"))
        self.assertRegex(self.text(), r"(?s)x\[A\] != 249.*A dead end.*dead end\s+▼")
        self.assertEqual((self.step(), self.each("td.current", "part.innerText")), (12, ["12"]))
        self.assert_nothing_is_hidden_below()

    def test_a_formula_row_has_its_whole_condition(self):
        condition = "(x[A] + 1 != 3 | x[A] * 2 != 4 | x[A] - 7 = 11)"
        self.open(self.write("m.smv", COUNTER.format(4)), self.write("s.hq", f"forall A. G {condition}"))
        self.assertEqual(self.each(".truth th", "part.innerText"), [condition])
        self.assertEqual(self.step(), 2)

    def test_a_line_of_smv_says_what_it_assigns(self):
        self.open("models/traffic_light_fixed.smv", self.write("s.hq", "forall A. G color[A] = red"))
        self.assertIn("next(color) := waited ? green", self.lines())
        self.press("ArrowLeft")
        self.assertLessEqual({"next(color) := waited ? green : red", "next(pressed) := … pressed : TRUE"}, set(self.lines()))

    @unittest.skipUnless(shutil.which("slang"), "slang is not on PATH")
    def test_a_design_shows_words_and_the_assignments_that_ran(self):
        design = self.write("d.v", """module d(input clk, input rst, input go, output reg [11:0] count = 0, output reg [1:0] mode = 0);
              localparam IDLE = 0, RUN = 1, DONE = 2;
              always @(posedge clk or posedge rst)
                if (rst) begin count <= 0; mode <= IDLE; end
                else begin
                  count <= count + 12'h400;
                  case (mode)
                    IDLE: if (go) mode <= RUN;
                    RUN: begin count <= {count[11:10], 10'd3}; mode <= DONE; end
                    DONE: mode <= 3;
                  endcase
                end
            endmodule""")
        self.open(design, self.write("s.hq", "forall A. G (mode[A] != 3 | count[A] = 0)"))
        self.assertEqual(self.lines(), ["count <= count + 12'h400", "DONE: mode <= 3"])
        self.press("ArrowLeft")
        self.assertRegex(" / ".join(self.lines()), r"^RUN: begin count <= \{count\[11:10\], 10'd3\} / .*mode <= DONE$")
        self.assertEqual(self.state_of("A"), "count = 0x403")
        self.press("ArrowLeft")
        self.assertEqual(self.lines(), ["count <= count + 12'h400", "IDLE: if (go) mode <= RUN"])

    def test_states_that_are_cut_short_get_different_labels(self):
        still = "".join(f"VAR c{i} : boolean; ASSIGN init(c{i}) := FALSE; next(c{i}) := c{i};\n" for i in range(11))
        self.open(self.write("m.smv", COUNTER.format(3).replace("MODULE main", f"MODULE main {still}")), self.write("s.hq", "forall A. G x[A] != 3"))
        labels = self.each("figure:first-of-type .node[id^=p]:has(path)", """[...part.querySelectorAll(":scope > text")].map(text => text.textContent).join()""")
        self.assertEqual((len(labels), len(set(labels))), (4, 4))

    def test_print_has_all_steps_of_all_variables(self):
        wide = "".join(f"VAR c{i} : {{a_rather_long_value, another_long_value}}; ASSIGN next(c{i}) := c{i};\n" for i in range(12))
        self.open(self.write("m.smv", COUNTER.format(15) + wide), self.write("s.hq", "forall A. G x[A] != 15"))
        self.browser.call("Emulation.setEmulatedMedia", media="print")
        self.assertIn("Left out: 12 variables", self.text())
        self.browser.call("Emulation.setEmulatedMedia")
        self.click("input[type=checkbox]")
        self.browser.call("Emulation.setEmulatedMedia", media="print")
        self.assertNotIn("Left out", self.text())
        self.resize(718)
        self.assertLessEqual(max(self.each("td[data-step]", "part.getBoundingClientRect().right")), 718)
        shrinking = self.each(".picture svg", "part.getBoundingClientRect().width / part.width.baseVal.value")
        self.assertGreater(min(ratio for ratio in shrinking if ratio != 0), 0.55)

    def test_an_example_is_not_red(self):
        self.open("models/traffic_light.smv", self.write("s.hq", "exists A. F color[A] = green"))
        colours = self.colours("svg [stroke-width='3']", "stroke") + self.colours("td.decisive", "outlineColor")
        self.assertEqual({green > red for red, green, _ in colours}, {True})

    def test_dark_theme(self):
        self.browser.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": "dark"}])
        self.open("models/traffic_light.smv", "specs/earlier_press.hq")
        self.assertLess(max(self.colours("body", "backgroundColor")[0]), 60)
        self.assertGreater(min(map(min, self.colours("td:not(.current)", "color") + self.colours(".node > text", "fill"))), 150)

    def test_long_trace(self):
        self.open(self.write("m.smv", COUNTER.format(199)), self.write("s.hq", "forall A. forall B. G (x[A] = 199 -> x[B] = 199)"))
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
        history = self.browser.call("Page.getNavigationHistory")
        self.load("Page.navigate", url="data:text/html,elsewhere")
        self.load("Page.navigateToHistoryEntry", entryId=history["entries"][history["currentIndex"]]["id"])
        for _ in range(2):
            self.assertEqual(self.browser.value(f"({rows} === 51) === document.querySelector('input[type=checkbox]').checked"), True)
            self.click("input[type=checkbox]")

    def test_names_stay_text(self):
        name = "</script><img src=x onerror='console.log(1)'>\\ 信号"
        self.open(self.write("c.aag", f"aag 2 1 1 0 0\n2\n4 2\nl0 {name}\n"), self.write("s.hq", f'forall A. G !"{name}"[A]'))
        self.assertEqual(self.browser.value("document.querySelectorAll('th.name')[1].innerText"), name)
        self.assertEqual(self.state_of("A"), name)

    def test_the_keys_follow_a_link_in_the_summary(self):
        spec = "".join(f"property p{value}: forall A. G x[A] != {value};\n" for value in (3, 2, 1)) + "property last: forall A. TRUE;"
        self.open(self.write("m.smv", COUNTER.format(4)), self.write("s.hq", spec))
        self.browser.call("Emulation.setDeviceMetricsOverride", width=self.WIDTH, height=4000, deviceScaleFactor=1, mobile=False)
        for target in ("#p2", "#p3"):
            self.click(f"nav a[href='{target}']")
            self.press("ArrowLeft")
            self.assertEqual(self.steps(), [3, 2, 0])

    def test_the_summary_tells_a_vacuous_proof_from_a_real_one(self):
        spec = "property empty: forall A. G (x[A] = 9 -> up[A]); property real: forall A. G x[A] < 9;"
        self.open(self.write("m.smv", COUNTER.format(4)), self.write("s.hq", spec))
        self.assertEqual(self.each("nav .verdict", "part.innerText"), ["! holds vacuously", "✓ holds"])
        self.assertEqual(len(set(self.colours("nav .verdict", "backgroundColor"))), 2)

    def test_a_fault_has_a_page(self):
        self.open(self.write("m.smv", "MODULE main VAR x : 0..2; ASSIGN init(x) := 0; next(x) := x + 1; INVARSPEC x < 9"))
        self.assertRegex(self.text(), "(?s)A fault can be reached.*cannot take the value 3.*m.smv:1:59.*the fault")
        self.assertEqual([self.step(), self.press("ArrowLeft")], [2, 1])

    def test_a_run_that_waits_takes_no_step_and_silent_steps_can_be_read(self):
        model = "MODULE main FROZENVAR gap : 1..3; VAR x : 0..3; ASSIGN init(x) := 0; next(x) := x < gap ? x + 1 : 0;"
        self.open(self.write("m.smv", model), self.write("s.hq", "forall A at (x = gap). forall B at (x = gap). G x[A] != x[B] + 2"))
        self.assertIn("this run takes no step", self.text())
        for source, target in self.each(".edge title", "part.textContent.split('->')"):
            self.assertNotEqual(source, target)
        self.assertTrue(self.each("td.silent.changed", "1") and self.each("td.waits", "1"))
        self.assertEqual(set(self.each("td.silent", "getComputedStyle(part).opacity")), {"1"})
        for ink, paper in zip(self.colours("td.silent", "color"), self.colours("td.silent", "backgroundColor")):
            self.assertGreater((luminance(paper) + 0.05) / (luminance(ink) + 0.05), 4.5)

    def test_a_model_without_a_run_does_not_claim_to_follow_the_step(self):
        for size, says in ((3, "None of the runs that are shown"), (99, "other.smv has too many states")):
            other = self.write("other.smv", COUNTER.format(size).replace("init(x) := 0", "init(x) := 1"))
            self.open(self.write("m.smv", COUNTER.format(2)), other, self.write("s.hq", "forall A. exists B. G x[A] = x[B]"))
            self.assertIn(says, self.text())
            self.assertNotIn("other.smv, around", self.text())

    def test_states_show_the_variables_that_matter_and_the_layout_stays(self):
        still = "".join(f"VAR c{i} : boolean; ASSIGN init(c{i}) := FALSE; next(c{i}) := c{i};\n" for i in range(49))
        model = self.write("m.smv", COUNTER.format(45).replace("MODULE main", f"MODULE main {still}"))
        for last in (45, 14):
            self.open(model, self.write("s.hq", f"forall A. G x[A] != {last}"))
            places = set()
            for key in ("End", "Home", *["ArrowRight"] * 14):
                step = self.press(key)
                self.assertEqual(self.state_of("A"), f"x = {step}")
                places.add(str(self.each("input[type=range]", "part.offsetTop") + self.each("input[type=range], figure", "[part.offsetLeft, part.offsetWidth]")))
                self.assertEqual(set(self.each(".badge", """{
                    const [own, frame] = [part, part.closest(".picture")].map(box => box.getBoundingClientRect());
                    return own.top >= frame.top && own.bottom <= frame.bottom && frame.height <= innerHeight; }""")), {True})
            self.assertEqual(len(places), 1, places)

    def test_wide_values_mark_the_part_that_differs(self):
        model = """MODULE main FROZENVAR s : boolean; VAR w : unsigned word[32]; a : array 0..2 of 0..3;
                   ASSIGN w := s ? 0ud32_1234567 : 0ud32_1239567; a[0] := 1; a[1] := s ? 2 : 3; a[2] := 0; HYPERSPEC forall A. forall B. G same(w, a)[A, B]"""
        self.open(self.write("m.smv", model))
        self.assertEqual(sorted(self.each("td u", "part.innerText")), ["2", "3", "4", "9"])

    def test_a_graph_with_hundreds_of_labels_is_cut_down(self):
        spec = self.write("s.hq", "forall A. forall B. G (same(low_in)[A, B] -> same(low_out)[A, B])")
        self.open("models/library/register_wiped.smv", spec)
        self.assertRegex(self.text(), "The product with the monitor, around")
        self.assertLess(max(self.each(".picture", "part.querySelectorAll('.edge text').length")), 100)

    def test_holds(self):
        self.open("models/traffic_light_fixed.smv", self.write("s.hq", "forall A. G color[A] = green -> G pressed[A]"))
        self.assertRegex(self.text(), "(?s)holds.*vacuously.*What was explored")


class OnAPhone(Page):
    WIDTH = 390


unittest.main(argv=sys.argv[:1])
