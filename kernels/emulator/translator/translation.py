"""Turns one kernel into C++: a function that runs one thread, a statement for each instruction."""

import re
from collections.abc import Callable

import arithmetic
import control
import memory
from operands import BYTES, VALUES, Scope, bits_of, constant, identifier
from syntax import (
    Brace,
    Instruction,
    Kernel,
    Label,
    Registers,
    UntranslatableError,
    Variable,
    parse,
)

_TRANSFERS = ("bra", "ret", "exit", "trap", "bar")
_TRANSLATORS: dict[str, Callable[[Instruction, Scope], str]] = {
    "mov": memory.move,
    "cvta": memory.convert_address,
    "ld": memory.load,
    "st": memory.store,
    "atom": memory.atomic,
    "cvt": arithmetic.convert,
    "shfl": control.shuffle,
    "vote": control.vote,
    "redux": control.reduce,
    **dict.fromkeys(_TRANSFERS, control.transfer),
}

# A thread may leave or wait at these, so its count of instructions must be up to date.
_STOPS = (*_TRANSFERS, "shfl", "vote", "redux")

# The assembler makes these vanish into other instructions' operands, so they are not counted.
_FREE = ("mov", "cvta", "ld.param")


def translate(kernel: Kernel) -> str:
    """Returns a C++ file, whose line numbers are the kernel's."""
    translation = _Translation(kernel.parameters)
    names = set(re.findall(r"[$\w]+", " ".join(text for _, text in kernel.statements)))
    for variable in kernel.module_variables:
        if variable.name in names:
            translation.declare(variable)
    for line, text in kernel.statements:
        try:
            translation.add(line, text)
        except UntranslatableError as error:
            statement = " ".join(text.split())
            raise UntranslatableError(
                f"line {kernel.first_line + line}: {error}: {statement}"
            ) from None
    return translation.source()


class _Translation:
    def __init__(self, parameters: list[str]) -> None:
        self._scope = Scope(parameters)
        self._tables: list[str] = []
        self._shared_sizes: list[int] = []
        self._body: list[str] = []
        self._uncounted = 0

    def add(self, line: int, text: str) -> None:
        match parse(text):
            case Instruction() as instruction:
                self._add_instruction(line, instruction)
            case Label(name):
                self._count()
                self._body.append(f"{identifier(name)}:;")
            case Registers(type_, names):
                self._scope.register_types.update(dict.fromkeys(names, _known(type_)))
                self._body.append(f"{type_} {', '.join(identifier(n) + '{}' for n in names)};")
            case Variable() as variable:
                self.declare(variable)
            case Brace(brace):
                self._body.append(brace)

    def declare(self, variable: Variable) -> None:
        """Gives a variable its address: a slot of shared memory, or a read-only table."""
        type_, name = _known(variable.type), identifier(variable.name)
        if variable.space == "shared":
            address = f"sharedAddress({len(self._shared_sizes)})"
            self._shared_sizes.append(variable.length * bits_of(type_) // 8)
        else:
            address = name
            values = ", ".join(constant(value, type_) for value in variable.values)
            table = f"const {type_} {name}[{variable.length}] = {{{values}}};"
            self._tables.append(f"alignas({variable.alignment}) {table}")
        self._scope.addresses[variable.name] = address

    def source(self) -> str:
        self._count()
        return "\n".join(
            [
                f"#define SHARED_SIZES {''.join(f'{size}, ' for size in self._shared_sizes)}",
                '#include "runtime/thread.h"',
                *self._tables,
                "long runThread(void** arguments) {",
                "long executed = 0;",
                *self._body,
                "return executed;",
                "}\n",
            ]
        )

    def _add_instruction(self, line: int, instruction: Instruction) -> None:
        family = instruction.opcode.partition(".")[0]
        code = _TRANSLATORS.get(family, arithmetic.compute)(instruction, self._scope)
        if instruction.guard:
            code = f"if ({self._scope.read(instruction.guard, 'pred')}) {{ {code} }}"
        if not instruction.opcode.startswith(_FREE):
            self._uncounted += 1
        if family in _STOPS:
            self._count()
        self._body += [f"#line {line}", code]

    def _count(self) -> None:
        """Adds the instructions of a straight run all at once."""
        if self._uncounted:
            self._body.append(f"executed += {self._uncounted};")
            self._uncounted = 0


def _known(type_: str) -> str:
    if type_ not in VALUES | BYTES | {"pred"}:
        raise UntranslatableError(f"unknown type {type_}")
    return type_
