"""Drives a headless browser by WebDriver BiDi, for tests/helpers/browser.c.

Usage: browse.py chromium|firefox
Each line of input is a JSON list: the name of a method of Tab, then its arguments. Each gets a
line of output, a JSON object with a "value" or an "error". An exception in the page, a dialog, or
a request for anything but a page that was opened is an error. The browser can resolve no names.
"""
import base64
import json
import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import websocket  # type: ignore[import]

TIME_LIMIT = 120
NO_DESKTOP = {"DBUS_SYSTEM_BUS_ADDRESS": "disabled:", "DBUS_SESSION_BUS_ADDRESS": "disabled:"}
CHROMIUM_FLAGS = [
    "--headless", "--disable-gpu", "--disable-dev-shm-usage", "--disable-quic", "--no-first-run",
    "--disable-background-networking", "--disable-component-update", "--disable-sync",
    "--disable-extensions", "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND"]
FIREFOX_PREFERENCES = {
    "network.dns.disabled": True, "network.proxy.type": 0, "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False, "network.connectivity-service.enabled": False,
    "dom.ipc.processPrelaunch.enabled": False, "browser.newtab.preload": False}
EVENTS = ["log.entryAdded", "network.beforeRequestSent", "browsingContext.userPromptOpened"]
# WebDriver's code points for keys that type nothing.
KEYS = {"Backspace": "\ue003", "Tab": "\ue004", "Enter": "\ue006", "Control": "\ue009",
        "Escape": "\ue00c", "End": "\ue010", "Home": "\ue011", "ArrowLeft": "\ue012",
        "ArrowUp": "\ue013", "ArrowRight": "\ue014", "ArrowDown": "\ue015"}


class Browser:
    """Its process, and a session with it on a port of the loopback interface."""

    def __init__(self, name: str, home: Path) -> None:
        capabilities: dict[str, Any] = {}
        if name == "firefox":
            (home / "user.js").write_text("".join(
                f"user_pref({json.dumps(key)}, {json.dumps(value)});\n"
                for key, value in FIREFOX_PREFERENCES.items()))
            command = ["firefox-esr", "--headless", "--profile", str(home),
                       "--remote-debugging-port=0", "about:blank"]
        else:
            # Chromium's sandbox refuses to run as root.
            flags = CHROMIUM_FLAGS + (["--no-sandbox"] if os.geteuid() == 0 else [])
            capabilities["goog:chromeOptions"] = {"binary": shutil.which("chromium"), "args": flags}
            command = ["chromedriver", "--port=0"]
        self.log = home / "log"
        with self.log.open("w") as log:
            self.process = subprocess.Popen(
                command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True,
                env={"PATH": os.environ["PATH"], "HOME": str(home), "TMPDIR": str(home), **NO_DESKTOP})
        self.capabilities = capabilities
        self.pages = {"about:blank"}
        self.last_id = 0

    def connect(self) -> None:
        deadline = time.monotonic() + TIME_LIMIT
        announcement = r"(?:ws://127.0.0.1:|successfully on port )(\d+)\D"
        while not (port := re.search(announcement, self.log.read_text())):
            assert self.process.poll() is None and time.monotonic() < deadline, self.log.read_text()
            time.sleep(0.05)
        self.socket = websocket.create_connection(
            f"ws://127.0.0.1:{port[1]}/session", timeout=TIME_LIMIT, suppress_origin=True,
            skip_utf8_validation=True, http_no_proxy=["127.0.0.1"])
        self.call("session.new", capabilities={"alwaysMatch": self.capabilities})

    def call(self, method: str, **params: Any) -> Any:
        self.last_id += 1
        self.socket.send(json.dumps({"id": self.last_id, "method": method, "params": params}))
        while (message := json.loads(self.socket.recv())).get("id") != self.last_id:
            if message["type"] == "event":
                url = message["params"].get("request", {}).get("url", "")
                assert url.partition("#")[0] in self.pages or url.startswith("data:"), message
        assert message["type"] == "success", message
        return message["result"]

    def close(self) -> None:
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


class Tab:
    """What a user can do."""

    def __init__(self, browser: Browser) -> None:
        self.browser = browser
        self.context = ""
        self.change_tab()

    def call(self, method: str, **params: Any) -> Any:
        return self.browser.call(method, context=self.context, **params)

    def change_tab(self) -> None:
        context = self.browser.call("browsingContext.create", type="tab")["context"]
        if self.context:
            self.call("browsingContext.close")
        self.context = context
        self.browser.call("session.subscribe", contexts=[context], events=EVENTS)

    def open(self, url: str) -> None:
        self.navigate("about:blank")
        self.resize("1400")
        self.navigate(url)

    def navigate(self, url: str) -> None:
        self.browser.pages.add(url.partition("#")[0])
        self.call("browsingContext.navigate", url=url, wait="complete")

    def reload(self) -> None:
        self.call("browsingContext.reload", wait="complete")

    def back(self) -> None:
        self.evaluate("new Promise(done => { onpopstate = done; history.back(); }).then(() => '')")

    def resize(self, width: str) -> None:
        self.call("browsingContext.setViewport", viewport={"width": int(width), "height": 850})

    def evaluate(self, script: str) -> str:
        """Runs once the page has dealt with the events before it."""
        result = self.browser.call(
            "script.evaluate", target={"context": self.context}, awaitPromise=True,
            expression=f"new Promise(done => requestAnimationFrame(() => setTimeout(done)))"
                       f".then(() => ({script})).then(String)")
        assert result["type"] == "success", result["exceptionDetails"]["text"]
        return str(result["result"]["value"])

    def read(self, selector: str) -> str:
        return self.evaluate(f"""[...document.querySelectorAll({json.dumps(selector)})]
            .filter(element => element.checkVisibility())
            .map(element => element.innerText.trim().replace(/\\s+/g, " ")).join("\\n")""")

    def press(self, keys: str) -> None:
        """Keys with spaces between them, such as "n ArrowDown Control+v"."""
        for chord in keys.split():
            values = [KEYS.get(key, key) for key in chord.split("+")]
            actions = [{"type": "keyDown", "value": value} for value in values]
            actions += [{"type": "keyUp", "value": value} for value in reversed(values)]
            self.call("input.performActions", actions=[{"type": "key", "id": "keys", "actions": actions}])

    def click(self, selector: str, text: str) -> None:
        """On the first element that has the text."""
        x, y = self.evaluate(f"""(element => {{
            element.scrollIntoView({{block: "center"}});
            const [box] = element.getClientRects();
            return [box.x + box.width / 2, box.y + box.height / 2].map(Math.round);
        }})([...document.querySelectorAll({json.dumps(selector)})]
            .find(element => element.textContent.includes({json.dumps(text)})))""").split(",")
        self.call("input.performActions", actions=[{"type": "pointer", "id": "mouse", "actions": [
            {"type": "pointerMove", "x": int(x), "y": int(y)},
            {"type": "pointerDown", "button": 0}, {"type": "pointerUp", "button": 0}]}])

    def screenshot(self, path: str) -> None:
        Path(path).write_bytes(base64.b64decode(self.call("browsingContext.captureScreenshot")["data"]))


def serve(tab: Tab) -> None:
    for line in sys.stdin:
        method, *arguments = json.loads(line)
        try:
            reply = {"value": getattr(tab, method)(*arguments) or ""}
        except AssertionError as error:
            reply = {"error": str(error)}
        print(json.dumps(reply), flush=True)


def main() -> None:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        browser = Browser(sys.argv[1], Path(home))
        try:
            browser.connect()
            serve(Tab(browser))
        finally:
            browser.close()


if __name__ == "__main__":
    main()
