"""Instructions that move data: between registers, and to and from memory."""

import re

from operands import BITS, BYTES, INTEGERS, VALUES, Scope, bits_of, elements
from syntax import Instruction, UntranslatableError

# The function of runtime/access.h that checks an address in each state space.
_SPACES = {None: "inAnySpace", "global": "inGlobal", "const": "inGlobal", "shared": "inShared"}

_ACCESS = re.compile(
    r"(?:ld|st)(?:\.volatile)?(?:\.(global|const|shared))?(?:\.nc)?(?:\.v[24])?\.(\w+)"
)
_ATOMIC = re.compile(r"atom(?:\.(global|shared))?\.(\w+)\.(\w+)")

# Threads take turns, so these need no lock. Floats are left out, since their sums would depend on
# the order in which a card happened to run the threads.
_ATOMIC_UPDATES = {
    "add": "old + {0}",
    "min": "minimum(old, {0})",
    "max": "maximum(old, {0})",
    "and": "old & {0}",
    "or": "old | {0}",
    "xor": "old ^ {0}",
    "exch": "{0}",
    "cas": "old == {0} ? {1} : old",
    "inc": "old >= {0} ? 0 : old + 1",
}


def move(instruction: Instruction, scope: Scope) -> str:
    """Translates `mov`, which can also pack two halves or unpack them."""
    type_ = instruction.opcode.removeprefix("mov.")
    target, source = instruction.operands
    match elements(target), elements(source):
        case [_], [_] if type_ in VALUES | {"pred"}:
            return scope.write(target, type_, scope.read(source, type_))
        case [low, high], [_] if type_ in ("b32", "b64"):
            whole, half = scope.read(source, type_), bits_of(type_) // 2
            return scope.write(low, f"b{half}", whole) + scope.write(
                high, f"b{half}", f"{whole} >> {half}"
            )
        case [_], [low, high] if type_ in ("b32", "b64"):
            half = bits_of(type_) // 2
            low, high = scope.read(low, f"b{half}"), scope.read(high, f"b{half}")
            return scope.write(target, type_, f"({type_}){high} << {half} | {low}")
    raise UntranslatableError("unknown instruction")


def convert_address(instruction: Instruction, scope: Scope) -> str:
    """Translates `cvta`. Only a shared address differs from its generic form."""
    match = re.fullmatch(r"cvta(\.to)?\.(global|const|shared)\.u64", instruction.opcode)
    if match is None:
        raise UntranslatableError("unknown instruction")
    target, source = instruction.operands
    address = scope.read(source, "u64")
    if match[2] == "shared":
        address += " - SHARED_WINDOW" if match[1] else " + SHARED_WINDOW"
    return scope.write(target, "u64", address)


def load(instruction: Instruction, scope: Scope) -> str:
    """Translates `ld`."""
    targets, address = instruction.operands
    type_ = instruction.opcode.removeprefix("ld.param.")
    if type_ in VALUES | BYTES and address.strip("[]") in scope.parameters:
        index = scope.parameters.index(address.strip("[]"))
        return scope.write(targets, type_, f"*({type_}*)arguments[{index}]")
    type_, pointer = _accessed(instruction.opcode, address, len(elements(targets)), scope)
    loads = (scope.write(target, type_, f"at[{i}]") for i, target in enumerate(elements(targets)))
    return f"{{ {pointer} {' '.join(loads)} }}"


def store(instruction: Instruction, scope: Scope) -> str:
    """Translates `st`."""
    address, sources = instruction.operands
    type_, pointer = _accessed(instruction.opcode, address, len(elements(sources)), scope)
    stores = (
        f"at[{i}] = {scope.read(source, type_)};" for i, source in enumerate(elements(sources))
    )
    return f"{{ {pointer} {' '.join(stores)} }}"


def atomic(instruction: Instruction, scope: Scope) -> str:
    """Translates `atom`."""
    match = _ATOMIC.fullmatch(instruction.opcode)
    if match is None or match[2] not in _ATOMIC_UPDATES or match[3] not in INTEGERS | BITS:
        raise UntranslatableError("unknown instruction")
    space, operation, type_ = match.groups()
    target, address, *sources = instruction.operands
    update = _ATOMIC_UPDATES[operation].format(*(scope.read(source, type_) for source in sources))
    pointer = _pointer(space, type_, 1, scope.address(address))
    return f"{{ {pointer} {type_} old = *at; *at = {update}; {scope.write(target, type_, 'old')} }}"


def _accessed(opcode: str, address: str, count: int, scope: Scope) -> tuple[str, str]:
    """Returns the type of a load or store, and the declaration of its pointer."""
    match = _ACCESS.fullmatch(opcode)
    if match is None or match[2] not in VALUES | BYTES:
        raise UntranslatableError("unknown instruction")
    return match[2], _pointer(match[1], match[2], count, scope.address(address))


def _pointer(space: str | None, type_: str, count: int, address: str) -> str:
    size = count * bits_of(type_) // 8
    return f"auto at = ({type_}*){_SPACES[space]}({address}, {size}, __LINE__);"
