"""Reads the text of a PTX module: its variables, and one kernel's statements."""

import re
from collections.abc import Iterator
from dataclasses import dataclass


class UntranslatableError(Exception):
    """PTX that the emulator does not know how to run."""


@dataclass(frozen=True)
class Instruction:
    """Such as `@!%p1 add.s32 %r3, %r1, 4;`, whose guard is `!%p1`."""

    guard: str | None
    opcode: str
    operands: tuple[str, ...]


@dataclass(frozen=True)
class Registers:
    """A `.reg` directive."""

    type: str
    names: tuple[str, ...]


@dataclass(frozen=True)
class Variable:
    """An array or scalar in the `shared`, `global` or `const` state space."""

    space: str
    alignment: int
    type: str
    name: str
    length: int
    values: tuple[str, ...]


@dataclass(frozen=True)
class Label:
    name: str


@dataclass(frozen=True)
class Brace:
    """Opens or closes a scope for registers."""

    text: str


Statement = Instruction | Registers | Variable | Label | Brace


@dataclass(frozen=True)
class Kernel:
    """Lines count from 0 at `.entry`, so that a change to one kernel does not move the others'."""

    first_line: int
    parameters: list[str]
    statements: list[tuple[int, str]]
    module_variables: list[Variable]


_STATEMENT = re.compile(r"\s*([{}]|[$\w]+:(?!:)|[^;]+;?)")
_INSTRUCTION = re.compile(r"(?:@(!?%?\w+)\s+)?([a-z][\w.:]*)\s*([^;]*);")
_OPERAND = re.compile(r"\{[^}]*\}|[^,]+")
_REGISTERS = re.compile(r"\.reg\s+\.(\w+)\s+(%?\w+)(?:<(\d+)>)?;")
_VARIABLE = re.compile(
    r"\.(shared|global|const) \.align (\d+) \.(\w+) ([$\w]+)(?:\[(\d+)\])?(?: = \{?([^;}]*)\}?)?;"
)


def find_kernel(module: str, name: str) -> Kernel:
    """Cuts one kernel out of a module, and splits it into statements that are not yet parsed."""
    text = re.sub(r"//.*", "", module)
    entry = re.search(rf"\.entry {name}\(([^)]*)\)[^{{]*\{{(.*?)^\}}", text, re.S | re.M)
    if entry is None:
        raise UntranslatableError(f"there is no kernel {name}")
    return Kernel(
        first_line=text.count("\n", 0, entry.start()) + 1,
        parameters=re.findall(r"\.param \.\w+ (\w+)", entry[1]),
        statements=list(_split(entry[2], text.count("\n", entry.start(), entry.start(2)))),
        module_variables=[
            _variable(match) for line in text.splitlines() if (match := _VARIABLE.fullmatch(line))
        ],
    )


def parse(text: str) -> Statement:
    """Parses one statement of a kernel."""
    if text in ("{", "}"):
        return Brace(text)
    if text.endswith(":"):
        return Label(text[:-1])
    if match := _INSTRUCTION.fullmatch(text):
        operands = _OPERAND.findall("".join(match[3].split()))
        return Instruction(match[1], match[2], tuple(operands))
    if match := _REGISTERS.fullmatch(text):
        names = [f"{match[2]}{n}" for n in range(int(match[3]))] if match[3] else [match[2]]
        return Registers(match[1], tuple(names))
    if match := _VARIABLE.fullmatch(text):
        return _variable(match)
    raise UntranslatableError("unknown directive")


def _split(body: str, line: int) -> Iterator[tuple[int, str]]:
    position = 0
    for match in _STATEMENT.finditer(body.rstrip()):
        line += body.count("\n", position, match.start(1))
        position = match.start(1)
        if not match[1].startswith(".pragma"):
            yield line, match[1]


def _variable(match: re.Match[str]) -> Variable:
    space, alignment, type_, name, length, values = match.groups()
    return Variable(
        space,
        int(alignment),
        type_,
        name,
        int(length or 1),
        tuple(re.findall(r"[-\w]+", values or "")),
    )
