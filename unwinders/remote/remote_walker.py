"""What the scripts that run inside debuggers share: the protocol of docs/unwinders.md."""
import os
from typing import NoReturn
from urllib.parse import unquote

Fields = dict[str, str]

# A debugger finds an unsaved register by going back to frame 0, so asking in every frame of a deep
# stack takes quadratic time, which would be our hang and not the debugger's.
REGISTER_DEPTH = 64
FRAMES_PER_REPLY = 32


def has_zstd() -> bool:
    with open("/proc/self/maps", encoding="utf-8", errors="replace") as maps:
        return "/libzstd." in maps.read()


def leave(last_words: str) -> NoReturn:
    os.write(2, f"{last_words}\n".encode())
    os._exit(1)


class RemoteWalker:
    """A subclass answers the request NAME with the method on_NAME."""

    def __init__(self) -> None:
        self.requests = open(0, encoding="ascii")
        self.answers = os.dup(1)
        os.dup2(2, 1)  # What the debugger itself prints is no part of the protocol.
        os.environ.pop("DEBUGINFOD_URLS", None)

    def report(self, fields: str, depth: int) -> bool:
        """At once, as the debugger may die at the next frame. False means that a limit is passed."""
        if (depth + 1) % FRAMES_PER_REPLY:
            os.write(self.answers, f"&report {fields}\n".encode())
            return True
        os.write(self.answers, f"report {fields}\n".encode())
        return self.requests.readline() == "ok\n"

    def serve(self) -> NoReturn:
        try:
            for line in self.requests:
                request, *words = line.split()
                pairs = (word.partition("=") for word in words)
                fields = {key: unquote(value) for key, _, value in pairs}
                handler = getattr(self, f"on_{request}", lambda _: "ok")
                os.write(self.answers, handler(fields).replace("\n", " ").encode() + b"\n")
        except Exception as error:
            leave(f"the adapter's script failed, not the debugger's unwinder: {error!r}")
        os._exit(0)  # There is no process to detach from, and nothing to save.
