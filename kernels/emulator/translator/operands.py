"""Reads and writes operands in C++, where each PTX type is a type of the same name."""

import re

from syntax import UntranslatableError

UNSIGNED = frozenset({"u16", "u32", "u64"})
SIGNED = frozenset({"s16", "s32", "s64"})
INTEGERS = UNSIGNED | SIGNED
BITS = frozenset({"b16", "b32", "b64"})
FLOATS = frozenset({"f32", "f64"})
BYTES = frozenset({"u8", "s8", "b8"})
VALUES = INTEGERS | BITS | FLOATS

# The emulator's blocks have one dimension and its grids two; the others read as they would.
_SPECIAL_REGISTERS = {"%laneid": "(threadIdx.x % 32)"} | {
    f"%{register}.{axis}": f"{variable}.{axis}"
    for register, variable in [
        ("tid", "threadIdx"),
        ("ntid", "blockDim"),
        ("ctaid", "blockIdx"),
        ("nctaid", "gridDim"),
    ]
    for axis in "xyz"
}


def bits_of(type_: str) -> int:
    return int(type_[1:])


def identifier(name: str) -> str:
    """Returns the C++ name of a register, label or variable."""
    return "ptx_" + re.sub(r"\W", "_", name)


def elements(operand: str) -> list[str]:
    """Returns the parts of a vector such as `{%f1,%f2}`, or a scalar by itself."""
    return operand.strip("{}").split(",")


def constant(text: str, type_: str) -> str:
    """Returns a literal as a value of a type."""
    if match := re.fullmatch(r"0([fd])([0-9A-F]+)", text):
        return _convert(f"0x{match[2]}u", "b32" if match[1] == "f" else "b64", type_)
    if re.fullmatch(r"-?(0x[0-9A-Fa-f]+|\d+)U?", text) and type_ not in FLOATS:
        return f"({type_}){int(text.rstrip('U'), 0) % 2**64}ull"
    raise UntranslatableError(f"unknown operand {text}")


class Scope:
    """What the names in a kernel stand for."""

    def __init__(self, parameters: list[str]) -> None:
        self.parameters = parameters
        self.register_types: dict[str, str] = {}
        self.addresses: dict[str, str] = {}

    def read(self, operand: str, type_: str) -> str:
        """Returns an expression for an operand as a value of a type."""
        if operand.startswith("!"):
            return "!" + self.read(operand[1:], "pred")
        if operand in self.register_types:
            return _convert(identifier(operand), self.register_types[operand], type_)
        if known := self.addresses.get(operand) or _SPECIAL_REGISTERS.get(operand):
            return f"({type_}){known}"
        return constant(operand, type_)

    def write(self, register: str, type_: str, value: str) -> str:
        """Returns a statement that stores a value; its type extends it to a wider register."""
        if register not in self.register_types:
            raise UntranslatableError(f"{register} is not a register")
        stored = _convert(f"({type_})({value})", type_, self.register_types[register])
        return f"{identifier(register)} = {stored};"

    def address(self, operand: str) -> str:
        """Returns an expression for `[base]` or `[base+offset]`."""
        base, _, offset = operand.strip("[]").partition("+")
        return f"{self.read(base, 'u64')} + {constant(offset or '0', 'u64')}"


def _convert(value: str, source: str, target: str) -> str:
    """Keeps the bits between floats and integers, and extends or cuts between integers."""
    if source == target:
        return value
    if target in FLOATS:
        return f"bitCast<{target}>((b{bits_of(target)}){value})"
    if source in FLOATS:
        return f"({target})bitCast<b{bits_of(source)}>({value})"
    return f"({target}){value}"
