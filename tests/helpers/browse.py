"""Opens a local page in headless Chromium, with no network, and takes steps in it.

Usage: browse.py PAGE STEP...
  key:NAME      presses a key         click:SELECTOR  clicks with the mouse
  print:SCRIPT  prints its value      shot:FILE       saves a screenshot
An exception, a dialog or a request for anything but the page is a failure.
"""
import base64
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

KEY_CODES = {"Tab": 9, "Enter": 13, "Escape": 27, "End": 35, "Home": 36,
             "ArrowLeft": 37, "ArrowUp": 38, "ArrowRight": 39, "ArrowDown": 40}
FLAGS = ["--headless", "--remote-debugging-pipe", "--disable-gpu", "--disable-dev-shm-usage",
         "--no-first-run", "--disable-background-networking", "--disable-component-update",
         "--disable-sync", "--disable-extensions", "--no-proxy-server",
         "--host-resolver-rules=MAP * ~NOTFOUND"]
NO_DESKTOP = {"DBUS_SYSTEM_BUS_ADDRESS": "disabled:", "DBUS_SESSION_BUS_ADDRESS": "disabled:"}


class Browser:
    """Speaks the DevTools protocol, on descriptors 3 and 4 of Chromium's."""

    def __init__(self, profile: str, url: str) -> None:
        # Chromium's sandbox refuses to run as root.
        flags = FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else [])
        self.process = subprocess.Popen(
            ["sh", "-c", 'exec chromium "$@" 3<&0 4>&1 </dev/null >&2', "sh", *flags,
             f"--user-data-dir={profile}"], stdin=subprocess.PIPE, stdout=subprocess.PIPE,
            env={"PATH": os.environ["PATH"], "HOME": profile, **NO_DESKTOP})
        self.url = url
        self.pending = b""
        self.last_id = 0
        self.has_loaded = False
        self.session: dict[str, str] = {}

    def receive(self) -> Any:
        assert self.process.stdout
        while b"\0" not in self.pending:
            more = os.read(self.process.stdout.fileno(), 1 << 20)
            assert more, "Chromium ended"
            self.pending += more
        text, self.pending = self.pending.split(b"\0", 1)
        message = json.loads(text)
        method = message.get("method")
        assert method not in ("Runtime.exceptionThrown", "Page.javascriptDialogOpening"), message
        if method == "Network.requestWillBeSent":
            assert message["params"]["request"]["url"] == self.url, message
        self.has_loaded |= method == "Page.loadEventFired"
        return message

    def call(self, method: str, **params: Any) -> Any:
        assert self.process.stdin
        self.last_id += 1
        request = {"id": self.last_id, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(request).encode() + b"\0")
        self.process.stdin.flush()
        while (message := self.receive()).get("id") != self.last_id:
            pass
        assert "error" not in message, message
        return message["result"]

    def open(self) -> None:
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)
        self.evaluate("document.readyState")
        for domain in "Page", "Runtime", "Network":
            self.call(f"{domain}.enable")
        self.call("Emulation.setDeviceMetricsOverride", width=1280, height=760,
                  deviceScaleFactor=1, mobile=False)
        self.call("Emulation.setFocusEmulationEnabled", enabled=True)
        self.has_loaded = False
        self.call("Page.navigate", url=self.url)
        while not self.has_loaded:
            self.receive()

    def evaluate(self, script: str) -> Any:
        result = self.call("Runtime.evaluate", expression=script, returnByValue=True)
        assert "exceptionDetails" not in result, result
        return result["result"].get("value")

    def press(self, key: str) -> None:
        text = "\r" if key == "Enter" else key if len(key) == 1 else ""
        for kind in "keyDown", "keyUp":
            self.call("Input.dispatchKeyEvent", type=kind, key=key, text=text,
                      windowsVirtualKeyCode=KEY_CODES.get(key) or ord(key.upper()))

    def click(self, selector: str) -> None:
        x, y = self.evaluate(f"""{{
            const element = document.querySelector({json.dumps(selector)});
            element.scrollIntoView({{block: "nearest"}});
            const box = element.getBoundingClientRect();
            [box.x + box.width / 2, box.y + box.height / 2]; }}""")
        for kind in "mousePressed", "mouseReleased":
            self.call("Input.dispatchMouseEvent", type=kind, x=x, y=y, button="left", clickCount=1)

    def take(self, step: str) -> None:
        kind, argument = step.split(":", 1)
        if kind == "key":
            self.press(argument)
        elif kind == "click":
            self.click(argument)
        elif kind == "shot":
            image = self.call("Page.captureScreenshot")["data"]
            Path(argument).write_bytes(base64.b64decode(image))
        else:
            assert kind == "print", step
            print(self.evaluate(argument))

    def close(self) -> None:
        """Chromium ends when its pipe is closed."""
        self.process.communicate()


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        browser = Browser(profile, Path(sys.argv[1]).resolve().as_uri())
        try:
            browser.open()
            for step in sys.argv[2:]:
                browser.take(step)
        finally:
            browser.close()


main()
