"""Headless Chromium, driven over its debugging pipe, so that tests press real keys on the real page."""

import base64
import json
import os
import select
import shutil
import subprocess

FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --hide-scrollbars --remote-debugging-pipe"
)
KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27}
PATIENCE_SECONDS = 120


class Browser:
    def __init__(self, profile):
        flags = [*FLAGS.split(), f"--user-data-dir={profile}", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
        # Chromium reads commands from descriptor 3 and answers on 4.
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", shutil.which("chromium"), *flags],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            bufsize=0,
        )
        self.unread, self.events, self.sent, self.session = b"", [], 0, {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        for domain in ("Page", "Log", "Runtime", "Network"):
            self.call(f"{domain}.enable")
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)

    def call(self, method, **params):
        self.sent += 1
        self.send({"id": self.sent, "method": method, "params": params, **self.session})
        while (message := self.receive()).get("id") != self.sent:
            self.events.append(message)
        assert "error" not in message, message
        return message["result"]

    def send(self, message):
        self.process.stdin.write(json.dumps(message).encode() + b"\0")

    def receive(self):
        while b"\0" not in self.unread:
            assert select.select([self.process.stdout], [], [], PATIENCE_SECONDS)[0], "Chromium does not answer"
            chunk = self.process.stdout.read(1 << 20)
            assert chunk, "Chromium ended"
            self.unread += chunk
        message, self.unread = self.unread.split(b"\0", 1)
        return json.loads(message)

    def open(self, path, *, suffix="", scheme="light", width=1366, height=768):
        self.call("Emulation.setEmulatedMedia", features=[{"name": "prefers-color-scheme", "value": scheme}])
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)
        # By way of another page, since to go to the same address would keep its place in the history.
        self.load("Page.navigate", url="about:blank")
        self.load("Page.navigate", url=path.as_uri() + suffix)

    def reload(self):
        self.load("Page.reload")

    def load(self, method, **params):
        self.events.clear()
        self.call(method, **params)
        while not self.seen("Page.loadEventFired"):
            self.events.append(self.receive())

    def seen(self, method):
        return [event["params"] for event in self.events if event.get("method") == method]

    def evaluate(self, expression):
        answer = self.call("Runtime.evaluate", expression=expression, returnByValue=True, awaitPromise=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def texts(self, selector):
        """Of the matching elements that can be seen."""
        found = f"[...document.querySelectorAll({json.dumps(selector)})]"
        return self.evaluate(f"{found}.filter(each => each.checkVisibility()).map(each => each.innerText.trim())")

    def focus(self, selector):
        self.evaluate(f"document.querySelector({json.dumps(selector)}).focus()")

    def press(self, key):
        details = {"key": key, "code": key, "windowsVirtualKeyCode": KEY_CODES[key]}
        self.call("Input.dispatchKeyEvent", type="keyDown", text="\r" if key == "Enter" else "", **details)
        self.call("Input.dispatchKeyEvent", type="keyUp", **details)

    def activate(self, selector):
        self.focus(selector)
        self.press("Enter")

    def filter(self, text):
        """Types in the class page's filter, and returns the names that are left."""
        self.evaluate("document.getElementById('filter').select()")
        self.focus("#filter")
        self.call("Input.insertText", text=text)
        return self.texts("#results tbody a")

    def until_history_moves(self, action):
        self.evaluate("void (window.moved = new Promise(done => addEventListener('popstate', () => done())))")
        action()
        self.evaluate("window.moved")

    def go(self, distance):
        self.until_history_moves(lambda: self.evaluate(f"history.go({distance})"))

    def close_dialog(self):
        self.until_history_moves(lambda: self.press("Escape"))

    def complaints(self):
        """Script errors, breaches of the page's policy, and requests for anything outside the page."""
        addresses = [event["request"]["url"] for event in self.seen("Network.requestWillBeSent")][1:]
        fetched = [address for address in addresses if not address.startswith("data:")]
        return self.seen("Runtime.exceptionThrown") + self.seen("Log.entryAdded") + fetched

    def screenshot(self):
        return base64.b64decode(self.call("Page.captureScreenshot")["data"])

    def pdf(self):
        """On A4, with the print dialog's defaults."""
        return base64.b64decode(self.call("Page.printToPDF", paperWidth=8.27, paperHeight=11.69)["data"])

    def close(self):
        self.send({"id": 0, "method": "Browser.close"})
        try:
            self.process.communicate(timeout=PATIENCE_SECONDS)
        finally:
            self.process.kill()
