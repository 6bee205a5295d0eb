"""Sending a game's functions to a new process, which executes the game's module again.

cloudpickle alone would copy a function's global variables, so all processes would share one random
generator, or one ordering of a set. Here, those variables are sent by name instead.
"""

import dis
import importlib.util
import io
import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import reduce
from pathlib import Path
from types import BuiltinFunctionType, CellType, CodeType, FunctionType, ModuleType
from typing import Any, NamedTuple

import cloudpickle

from civtools.common.errors import CivError

Namespace = dict[str, Any]
_CHILD_PROGRAM = """
import pickle, sys
with open(sys.argv[1], "rb") as file:
    sys.path[:] = pickle.load(file)
    child = pickle.load(file)
child.run(*sys.argv[2:])
"""
# The name for calling code that is not in a module, such as code run by `exec`.
_CALLER = "__caller__"
_CONSTANTS = (type(None), int, float, complex, str, bytes, range, os.PathLike)
_FUNCTION_ATTRIBUTES = ("__defaults__", "__kwdefaults__", "__qualname__", "__module__", "__dict__")

# The failure message of each check in this process so far, or None where it passed.
outcomes: list[str | None] = []
# In a child: what to do once the game's module reaches the check that started the child.
_resume: Callable[[], None] | None = None


class _Module(NamedTuple):
    """How a child executes a module.

    source: the code of `python -c`, which has no file.
    runs_main: whether a script's `if __name__ == "__main__"` block is executed too.
    """

    name: str
    file: str | None = None
    package: str | None = None
    source: str = ""
    runs_main: bool = False

    def code(self) -> CodeType:
        """Return the compiled module."""
        source = Path(self.file).read_bytes() if self.file else self.source
        return compile(source, self.file or "<string>", "exec")

    def namespace(self) -> Namespace:
        """Return the module's globals, executing it unless this process already has."""
        name = "__mp_main__" if self.name == "__main__" else self.name
        with suppress(ModuleNotFoundError):
            if name in sys.modules or importlib.util.find_spec(name):
                return vars(importlib.import_module(name))
        module = sys.modules[name] = sys.modules[self.name] = ModuleType(
            self.name if self.runs_main else name
        )
        vars(module).update(__file__=self.file, __package__=self.package)
        exec(self.code(), vars(module))
        return vars(module)

    def write_names(self, file: str) -> None:
        """Write the names that executing the module defines."""
        Path(file).write_bytes(pickle.dumps(set(self.namespace())))


class _Child(NamedTuple):
    """What a child needs. The payload holds an object, followed by the globals to copy."""

    argv: list[str]
    outcomes: list[str | None]
    modules: list[_Module]
    payload: bytes

    def run(self, method: str, *arguments: str) -> None:
        """Execute the modules, and call a method of the object."""
        global _resume
        _resume = lambda: self._call(method, arguments)  # noqa: E731
        sys.argv = self.argv
        outcomes[:] = self.outcomes
        for module in self.modules:
            module.namespace()
        self._call(method, arguments)

    def _call(self, method: str, arguments: tuple[str, ...]) -> None:
        global _resume
        _resume = None
        unpickler = _Unpickler(io.BytesIO(self.payload))
        target = unpickler.load()
        for namespace, copies in iter(unpickler.load, None):
            namespace.update(copies)
        try:
            getattr(target, method)(*arguments)
        except NameError as error:
            sys.exit(
                f"{error}. Each run executes the game's module again, and this code has no file. "
                "Move it to a file, or create that value in the start function."
            )

    def command(self, file: Path) -> list[str]:
        """Write the child to a file. Return the command that takes a method and its arguments."""
        file.write_bytes(pickle.dumps(sys.path) + pickle.dumps(self))
        return [sys.executable, "-c", _CHILD_PROGRAM, str(file)]


def child_command(target: object, caller: Namespace, folder: Path) -> list[str]:
    """Return a command that calls a method of an object in a new process.

    The method's name and its arguments follow the command. `caller` is the calling code's globals.
    """
    payload = io.BytesIO()
    pickler = _Pickler(payload, folder)
    # Their functions are methods of a hidden generator, which must not be copied.
    for name in sys.modules.keys() & {"random", "numpy.random"}:
        pickler.add_module(vars(sys.modules[name]))
    pickler.add_module(caller)
    pickler.dump(target)
    while used := pickler.copies.keys() & pickler.used:
        pickler.dump(pickler.copies.pop(used.pop()))
    pickler.dump(None)
    child = _Child(sys.argv, outcomes, sorted(pickler.used, key=str), payload.getvalue())
    return child.command(folder / "game.pickle")


def replay_check() -> bool:
    """Handle a check that a child meets while executing a module. Return False in any other case.

    Earlier checks repeat their outcome. The child's own check ends the process.
    """
    if _resume is None:
        return False
    if not outcomes:
        # The script must neither catch an error nor go on to its next statement.
        try:
            _resume()
        except BaseException as error:
            sys.excepthook(type(error), error, error.__traceback__)
            os._exit(1)
        os._exit(0)
    if failure := outcomes.pop(0):
        raise AssertionError(failure)
    return True


class _Unpickler(pickle.Unpickler):
    def persistent_load(self, reference: tuple[Any, ...]) -> Any:
        name, *module = reference
        namespace = _Module(*module).namespace()
        return namespace if name is None else namespace[name]


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Pickles the globals of a function's module by name, and binds the function to that module.

    used: the modules that a child must execute.
    copies: for each module, its namespace and the globals that executing it does not define.
    """

    def __init__(self, file: io.BytesIO, folder: Path) -> None:
        super().__init__(file)
        self._folder = folder
        # By the `id` of a value: its module, and its name there or None for the namespace itself.
        self._references: dict[int, tuple[_Module, str | None]] = {}
        self.used: set[_Module] = set()
        self.copies: dict[_Module, tuple[Namespace, Namespace]] = {}

    def add_module(self, namespace: Namespace) -> None:
        """Send a module's globals by name from now on."""
        if id(namespace) in self._references:
            return
        module = _describe(namespace)
        defined = set(namespace)
        if module.name in ("__main__", _CALLER):
            defined = self._names_defined_by(module)
            withheld = {
                name for name in namespace.keys() - defined if not self._can_copy(namespace[name])
            }
            if defined and not withheld.isdisjoint(_globals_read_by(module.code())):
                module, defined = module._replace(runs_main=True), set(namespace)
        self._references[id(namespace)] = (module, None)
        copies = {}
        for name, value in namespace.items():
            if name.startswith("__"):
                continue
            if name not in defined and self._can_copy(value):
                copies[name] = value
            elif name in defined and _has_state(value, module):
                self._references.setdefault(id(value), (module, name))
        self.copies[module] = (namespace, copies)

    def _can_copy(self, value: object) -> bool:
        """Return whether a global is code or a constant. Copying any other could hide a desync."""
        code = (ModuleType, FunctionType, BuiltinFunctionType, type)
        return isinstance(value, _CONSTANTS + code) or id(value) in self._references

    def _names_defined_by(self, module: _Module) -> set[str]:
        if not (module.file or module.source):
            return set()
        names = self._folder / "names.pickle"
        probe = _Child(sys.argv, outcomes, [module], pickle.dumps(module) + pickle.dumps(None))
        command = [*probe.command(self._folder / "probe.pickle"), "write_names", str(names)]
        done = subprocess.run(command, stdin=subprocess.DEVNULL, capture_output=True)
        if not names.exists():
            output = done.stderr.decode(errors="replace").strip()[-300:]
            raise CivError(f"the script cannot be executed again: {output}", "bad-argument")
        return set(pickle.loads(names.read_bytes()))

    def persistent_id(self, value: object) -> tuple[object, ...] | None:
        """Return the reference to a module's namespace, or to one of its globals."""
        if isinstance(value, FunctionType) and _is_module(value.__globals__):
            self.add_module(value.__globals__)
        elif isinstance(value, type) and value.__module__ == "__main__":
            self.add_module(vars(sys.modules["__main__"]))
        if id(value) not in self._references:
            return None
        module, name = self._references[id(value)]
        self.used.add(module)
        return (name, *module)

    def reducer_override(self, value: Any) -> Any:
        """Return how to rebuild a function that has no name of its own, or one of its cells."""
        attributes: Namespace = {}
        if isinstance(value, CellType):
            with suppress(ValueError):
                attributes["cell_contents"] = value.cell_contents
            return CellType, (), attributes, None, None, _set_attributes
        is_bound = isinstance(value, FunctionType) and id(value.__globals__) in self._references
        if not is_bound or _is_importable(value):
            return super().reducer_override(value)
        arguments = (value.__code__, value.__globals__, value.__name__, None, value.__closure__)
        attributes = {name: getattr(value, name) for name in _FUNCTION_ATTRIBUTES}
        return FunctionType, arguments, attributes, None, None, _set_attributes


def _set_attributes(target: object, attributes: Namespace) -> None:
    for name, value in attributes.items():
        setattr(target, name, value)


def _is_module(namespace: Namespace) -> bool:
    return getattr(sys.modules.get(namespace.get("__name__", "")), "__dict__", None) is namespace


def _describe(namespace: Namespace) -> _Module:
    if not _is_module(namespace):
        return _Module(_CALLER)
    name = namespace["__name__"]
    if name == "__main__" and sys.argv[:1] == ["-c"]:
        return _Module(name, source=sys.orig_argv[-len(sys.argv)])
    file = namespace.get("__file__") or ""
    path = os.path.abspath(file) if os.path.isfile(file) else None
    return _Module(name, path, namespace.get("__package__"))


def _is_importable(value: Any) -> bool:
    """Return whether a function or class can be found by its name, outside the main script."""
    module = sys.modules.get(value.__module__) if value.__module__ != "__main__" else None
    steps = value.__qualname__.split(".")
    return reduce(lambda found, step: getattr(found, step, None), steps, module) is value


def _has_state(value: object, module: _Module) -> bool:
    """Return whether a global must come from a new execution of its module, not from a copy."""
    if isinstance(value, FunctionType | type):
        return value.__module__ == module.name or not _is_importable(value)
    is_empty_tuple = isinstance(value, tuple) and not value
    return not (is_empty_tuple or isinstance(value, (*_CONSTANTS, ModuleType)))


def _globals_read_by(code: CodeType) -> Iterator[str]:
    """Yield the global names that the functions in some code read."""
    for inner in code.co_consts:
        if isinstance(inner, CodeType):
            yield from (each.argval for each in dis.Bytecode(inner) if each.opname == "LOAD_GLOBAL")
            yield from _globals_read_by(inner)
