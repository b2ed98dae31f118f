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

from plateau import _triton
from plateau._bench import Bench, Message, Workshop
from plateau._card import show_only
from plateau._files import LoadedFiles, cache_only_installed_code, follow_revision
from plateau._parts import SetupError
from plateau._program import LaunchBench, Program
from plateau._script import ScriptBench, Subject

PROTOCOL = 5


class Channel:
    """The standard streams, moved out of the reach of code that prints or reads."""

    def __init__(self) -> None:
        self._requests = os.fdopen(os.dup(0), "rb")
        self._replies = os.fdopen(os.dup(1), "w")
        os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
        os.dup2(2, 1)
        sys.stdout.reconfigure(line_buffering=True)  # type: ignore[union-attr]
        threading.Thread(target=self._outlive_nothing, daemon=True).start()

    def receive(self) -> Message:
        return dict(json.loads(self._requests.readline() or leave()))

    def send(self, kind: str, fields: Message) -> None:
        sys.stdout.flush()
        print(json.dumps({**fields, "type": kind}, allow_nan=False), file=self._replies, flush=True)

    def fail(self, message: str) -> NoReturn:
        self.send("failure", {"message": message})
        self._requests.read()
        leave()

    def _outlive_nothing(self) -> None:
        """Nobody reads the replies once the runner is gone, and a kernel may be hanging just then."""
        watch = select.poll()
        watch.register(self._replies, 0)
        watch.poll()
        leave()


def leave() -> NoReturn:
    """Ends at once, with all that the script started: a poisoned context could hang an orderly exit."""
    if os.getpgid(0) == os.getpid():
        os.killpg(0, signal.SIGKILL)
    os._exit(0)


def is_own(file: str) -> bool:
    return file.startswith((str(Path(__file__).parent), "<", runpy.__file__))


def users_traceback(error: BaseException) -> str:
    """The innermost line of the user's own, and the error."""
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if not is_own(frame.filename)]
    place = next((frame for frame in reversed(frames) if "-packages/" not in frame.filename), None)
    said = " ".join(line.strip() for line in traceback.format_exception_only(error))
    return f"{Path(place.filename).name}:{place.lineno}: {said}" if place else said


def versions() -> str:
    libraries = {"triton": "Triton", "torch": "PyTorch", "cupy": "CuPy", "jax": "JAX", "numpy": "NumPy"}
    used = [f"{title} {sys.modules[name].__version__}" for name, title in libraries.items() if name in sys.modules]
    return ", ".join([*used, f"Python {platform.python_version()}"])


class Server:
    def __init__(self, channel: Channel, script: str, order: Message) -> None:
        """`order` is the request to run the script."""
        self._channel = channel
        self._script = script
        self._order = order
        self._files = LoadedFiles()
        expected = order["autotuned"] or b"triton" in Path(script).read_bytes()
        self._compiling = _triton.Compiling(order["jobs"], order["compileSeconds"], expected)
        self._workshop = Workshop(lambda running: channel.send("running", {"running": running}), self._compiling)
        try:
            self._cards = None if order["device"] is None else show_only(order["device"])
        except SetupError as error:
            channel.fail(str(error))

    def run_script(self) -> NoReturn:
        try:
            runpy.run_path(self._script, run_name="__main__")
            problem = f"{Path(self._script).name} ended without calling plateau.serve()"
        except BaseException as error:
            problem = f"the script failed before calling plateau.serve(): {users_traceback(error)}"
        self._channel.fail(problem)

    def serve(self, subject: Subject) -> NoReturn:
        if self._order["autotuned"]:
            self._channel.fail(
                f"{Path(self._script).name}:1: the script does not say what to sweep. Begin it with the comment lines "
                "`# /// script`, `# [tool.plateau]`, `# axes.bm = [32, 64]` and `# ///`; `plateau init python` writes "
                "an example"
            )
        self._channel.send("done", {})
        self._answer_until_told_to_go_on(ScriptBench(self._workshop, subject))
        leave()

    def run_program(self) -> None:
        """It ends as it would by itself, and the runner learns how from the exit status."""
        program = Program(self._workshop, self._hold)

        def take_hold() -> None:
            try:
                program.take_hold()
            except SetupError as error:
                self._channel.fail(str(error))

        _triton.after_import("triton", take_hold)
        try:
            runpy.run_path(self._script, run_name="__main__")
        except Exception as error:
            frame = error.__traceback__
            while frame and is_own(frame.tb_frame.f_code.co_filename):
                frame = frame.tb_next
            sys.excepthook(type(error), error.with_traceback(frame), frame)
            sys.exit(1)

    def _hold(self, reached: Message, bench: LaunchBench) -> Message:
        self._channel.send("reached", reached)
        request = self._answer_until_told_to_go_on(bench)
        bench.close()
        if self._compiling.pool:
            self._compiling.pool.rest()
        return request

    def _answer_until_told_to_go_on(self, bench: Bench) -> Message:
        while (request := self._channel.receive())["type"] != "goOn":
            try:
                kind, reply = self._answer(request, bench)
                told_files = kind in ("deviceFacts", "outcome") and request["type"] != "rehearse"
                self._channel.send(kind, reply | {"inputs": self._files.take()} if told_files else reply)
            except SetupError as error:
                cause = f": {users_traceback(error.__cause__)}" if error.__cause__ else ""
                self._channel.send("failure", {"message": f"{error}{cause}"})
            except SystemExit as error:
                os._exit(error.code if isinstance(error.code, int) else 1)
            except Exception as error:
                self._channel.send("failure", {"message": users_traceback(error)})
        return request

    def _answer(self, request: Message, bench: Bench) -> tuple[str, Message]:
        kind, pool = request["type"], self._compiling.pool
        if kind == "findCompiler":
            return "compilerFacts", {"version": versions()}
        if kind == "openDevice":
            if self._cards not in (None, os.environ.get("CUDA_VISIBLE_DEVICES")):
                raise SetupError("the script sets CUDA_VISIBLE_DEVICES itself, so --device cannot choose its card")
            return "deviceFacts", bench.open_device() | {"compilesAhead": pool is not None}
        if kind == "prepare":
            return "outcome", bench.prepare(request["problem"])
        if kind == "rehearse":
            return "outcome", bench.rehearse(request["launch"]["unit"], request["shape"])
        if kind == "awaitCompilers" and pool is not None:
            jobs = pool.take(request["ms"] / 1e3)
            ended: list[Any] = [{"number": job.number, "cached": job.cached, "seconds": job.seconds} for job in jobs]
            return "compilersDone", {"jobs": ended}
        if kind == "check":
            return "outcome", bench.check(request["launch"]["unit"], request["explain"], request["compare"])
        if kind == "sample":
            return "outcome", bench.sample(request["launch"]["unit"])
        if kind == "profile":
            return "outcome", bench.profile(request["launch"]["unit"], request["counters"])
        if kind == "endProfile":
            bench.device.release_counters()
            return "done", {}
        if kind == "trace":
            return "outcome", bench.trace(request["launch"]["unit"])
        if kind == "burst":
            return "outcome", bench.burst(request["launch"]["unit"], request["seconds"])
        if kind == "prune" and isinstance(bench, LaunchBench):
            cells = [dict(zip(request["axes"], texts, strict=True)) for texts in request["cells"]]
            return "pruned", {"allowed": bench.configurations.allows(cells)}
        raise SetupError(f"a script cannot answer the request '{kind}'")


#: None unless the runner started this interpreter.
SERVER: Server | None = None


def main(script: str, repository: str, checkout: str) -> None:
    """Runs the script as Python would, but with the channel set aside before its first line can print."""
    global SERVER
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    channel = Channel()
    channel.receive()
    channel.send("hello", {"protocol": PROTOCOL})
    order = channel.receive()
    SERVER = Server(channel, script, order)
    sys.path[0] = str(Path(script).parent)
    if os.path.isdir(order["folder"]):
        os.chdir(order["folder"])
    if checkout:
        follow_revision(repository, checkout)
    cache_only_installed_code()
    sys.argv = [script, *order["arguments"]]
    if order["autotuned"]:
        SERVER.run_program()
    else:
        SERVER.run_script()
