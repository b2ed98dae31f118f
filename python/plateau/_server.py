"""The worker's side of the protocol: one JSON object a line. core/worker/protocol.h has the fields."""

import json
import os
import platform
import resource
import runpy
import select
import signal
import sys
import threading
import traceback
from pathlib import Path
from typing import Any, NoReturn

from plateau._bench import Bench, Subject
from plateau._files import LoadedFiles, follow_revision
from plateau._parts import SetupError

PROTOCOL = 2
Message = dict[str, Any]


class Channel:
    """The standard streams, moved out of the reach of code that prints or reads."""

    def __init__(self) -> None:
        self.files = LoadedFiles()
        self.requests = os.fdopen(os.dup(0), "rb")
        self._replies = os.fdopen(os.dup(1), "w")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        threading.Thread(target=self._outlive_nothing, daemon=True).start()

    def send(self, kind: str, fields: Message) -> None:
        sys.stdout.flush()
        print(json.dumps({**fields, "type": kind}, allow_nan=False), file=self._replies, flush=True)

    def _outlive_nothing(self) -> None:
        """Nobody reads the replies once the runner is gone, and a kernel may be hanging just then."""
        watch = select.poll()
        watch.register(self._replies, 0)
        watch.poll()
        leave()


CHANNEL: Channel | None = None


def leave() -> NoReturn:
    """Ends at once, with all that the script started: a poisoned context could hang an orderly exit."""
    if os.getpgid(0) == os.getpid():
        os.killpg(0, signal.SIGKILL)
    os._exit(0)


def users_traceback(error: BaseException) -> str:
    """The innermost line of the user's own, and the error."""
    own = str(Path(__file__).parent)
    frames = [f for f in traceback.extract_tb(error.__traceback__) if not f.filename.startswith((own, "<"))]
    place = next((f for f in reversed(frames) if "-packages/" not in f.filename), None)
    said = " ".join(line.strip() for line in traceback.format_exception_only(error))
    return f"{Path(place.filename).name}:{place.lineno}: {said}" if place else said


class Server:
    def __init__(self, channel: Channel, subject: Subject) -> None:
        self._channel = channel
        self._subject = subject
        self._bench: Bench | None = None

    def answer(self, request: Message) -> tuple[str, Message]:
        kind = request["type"]
        if kind == "hello":
            return "hello", {"protocol": PROTOCOL}
        if kind == "findCompiler":
            return "compilerFacts", {"version": versions()}
        if kind == "openDevice":
            self._bench = Bench(self._subject, request["index"], self._announce)
            return "deviceFacts", self._bench.facts() | {"inputs": self._channel.files.take()}
        if self._bench is None:
            raise SetupError("no device is open")
        if kind == "prepare":
            return "outcome", self._bench.prepare(request["problem"]) | {"inputs": self._channel.files.take()}
        if kind == "check":
            outcome = self._bench.check(request["launch"], request["explain"], request["compare"])
            return "outcome", outcome | {"inputs": self._channel.files.take()}
        if kind == "sample":
            return "outcome", self._bench.sample(request["launch"]["unit"]) | {"inputs": self._channel.files.take()}
        raise SetupError(f"a script cannot answer the request '{kind}'")

    def _announce(self, running: bool) -> None:
        self._channel.send("running", {"running": running})


def versions() -> str:
    libraries = {"triton": "Triton", "torch": "PyTorch", "numpy": "NumPy"}
    used = [f"{title} {sys.modules[name].__version__}" for name, title in libraries.items() if name in sys.modules]
    return ", ".join([*used, f"Python {platform.python_version()}"])


def serve(channel: Channel, subject: Subject) -> NoReturn:
    server = Server(channel, subject)
    for line in channel.requests:
        try:
            channel.send(*server.answer(json.loads(line)))
        except SetupError as error:
            cause = f": {users_traceback(error.__cause__)}" if error.__cause__ else ""
            channel.send("failure", {"message": f"{error}{cause}"})
        except SystemExit as error:
            os._exit(error.code if isinstance(error.code, int) else 1)
        except Exception as error:
            channel.send("failure", {"message": users_traceback(error)})
    leave()


def main(script: str, repository: str, checkout: str) -> NoReturn:
    """Runs the script as Python would, but with the channel set aside before its first line can print."""
    global CHANNEL
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    CHANNEL = Channel()
    sys.path[0] = str(Path(script).parent)
    if checkout:
        follow_revision(repository, checkout)
    sys.argv = [script]
    try:
        runpy.run_path(script, run_name="__main__")
        problem = f"{Path(script).name} ended without calling plateau.serve()"
    except BaseException as error:
        problem = f"the script failed before calling plateau.serve(): {users_traceback(error)}"
    CHANNEL.send("failure", {"message": problem})
    CHANNEL.requests.read()
    leave()
