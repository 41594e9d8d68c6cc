"""Drives Debian's Firefox, which Playwright cannot, by its Marionette protocol."""

import json
import socket
import subprocess
import time
from contextlib import contextmanager

ENTER, RIGHT, ESCAPE = "\ue007", "\ue014", "\ue00c"


def eventually(get):
    deadline = time.monotonic() + 120
    while not (value := get()):
        assert time.monotonic() < deadline, "Firefox did not get there"
        time.sleep(0.05)
    return value


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._receive()
        self.command("NewSession", timeouts={"implicit": 60_000})

    def _receive(self):
        length = b"".join(iter(lambda: self._stream.read(1).strip(b":"), b""))
        return json.loads(self._stream.read(int(length)))

    def command(self, name, **parameters):
        message = json.dumps([0, 1, f"WebDriver:{name}", parameters]).encode()
        self._stream.write(b"%d:%s" % (len(message), message))
        self._stream.flush()
        _, _, error, result = self._receive()
        assert error is None, error
        return result.get("value")

    def _find(self, selector):
        (element,) = self.command("FindElement", using="css selector", value=selector).values()
        return element

    def click(self, selector):
        self.command("ElementClick", id=self._find(selector))

    def type(self, selector, text):
        self.command("ElementSendKeys", id=self._find(selector), text=text)

    def evaluate(self, expression):
        return self.command("ExecuteScript", script=f"return {expression}", args=[])

    def texts(self, selector):
        return self.evaluate(
            f"[...document.querySelectorAll({selector!r})].map(e => e.textContent)"
        )


@contextmanager
def firefox(profile, downloads):
    preferences = {
        "marionette.port": 0,
        "browser.download.folderList": 2,
        "browser.download.dir": str(downloads),
        "browser.download.alwaysOpenPanel": False,
        "browser.download.viewableInternally.enabledTypes": "",
    }
    lines = (f'user_pref("{name}", {json.dumps(value)});\n' for name, value in preferences.items())
    profile.mkdir()
    (profile / "user.js").write_text("".join(lines))
    command = ["firefox-esr", "--headless", "--marionette", "--no-remote", "--profile", profile]
    with subprocess.Popen(command) as process:
        try:
            port_file = profile / "MarionetteActivePort"
            port = eventually(lambda: port_file.exists() and port_file.read_text())
            with socket.create_connection(("127.0.0.1", int(port)), timeout=300) as connection:
                yield Firefox(connection.makefile("rwb"))
        finally:
            process.terminate()
