"""Instructions that change which code, or which thread, runs next."""

import re

from operands import Scope, identifier
from syntax import Instruction, UntranslatableError

_VOTES = {
    "vote.sync.ballot.b32": ("b32", "{}"),
    "vote.sync.any.pred": ("pred", "{} != 0"),
    "vote.sync.all.pred": ("pred", "{} == ~0u"),
}
_REDUCTIONS = {"add": "{} + {}", "min": "minimum({}, {})", "max": "maximum({}, {})"}


def transfer(instruction: Instruction, scope: Scope) -> str:
    """Translates branches, barriers and the ends of a thread."""
    match instruction.opcode, instruction.operands:
        case "bra" | "bra.uni", (label,):
            return f"goto {identifier(label)};"
        case "ret" | "exit", ():
            return "return executed;"
        case "trap", ():
            return "emulator::fault(emulator::TRAP, __LINE__);"
        case "bar.sync", ("0",):
            return "emulator::meetBlock(__LINE__, executed);"
        case "bar.warp.sync", (mask,):
            return f"{_meeting('0', mask, scope)};"
    raise UntranslatableError("unknown instruction")


def shuffle(instruction: Instruction, scope: Scope) -> str:
    """Translates `shfl.sync`."""
    match = re.fullmatch(r"shfl\.sync\.(up|down|bfly|idx)\.b32", instruction.opcode)
    if match is None:
        raise UntranslatableError("unknown instruction")
    targets, value, lane, bounds, mask = instruction.operands
    target, _, in_range = targets.partition("|")
    source = (
        f"sourceLane({match[1].upper()}, {scope.read(lane, 'u32')}, {scope.read(bounds, 'u32')})"
    )
    steps = [
        f"const u32* values = {_meeting(scope.read(value, 'b32'), mask, scope)};",
        f"SourceLane source = {source};",
        scope.write(target, "b32", "values[source.lane]"),
    ]
    if in_range:
        steps.append(scope.write(in_range, "pred", "source.inRange"))
    return f"{{ {' '.join(steps)} }}"


def vote(instruction: Instruction, scope: Scope) -> str:
    """Translates `vote.sync`."""
    if instruction.opcode not in _VOTES:
        raise UntranslatableError("unknown instruction")
    type_, outcome = _VOTES[instruction.opcode]
    target, predicate, mask = instruction.operands
    ballot = f"ballot({_meeting(scope.read(predicate, 'pred'), mask, scope)})"
    return scope.write(target, type_, outcome.format(ballot))


def reduce(instruction: Instruction, scope: Scope) -> str:
    """Translates `redux.sync`."""
    match = re.fullmatch(r"redux\.sync\.(add|min|max)\.([us]32)", instruction.opcode)
    if match is None:
        raise UntranslatableError("unknown instruction")
    operation, type_ = match.groups()
    target, value, mask = instruction.operands
    combined = _REDUCTIONS[operation].format("result", f"({type_})values[lane]")
    steps = [
        f"const u32* values = {_meeting(scope.read(value, 'b32'), mask, scope)};",
        f"{type_} result = values[0];",
        f"for (int lane = 1; lane < 32; lane++) result = {combined};",
        scope.write(target, type_, "result"),
    ]
    return f"{{ {' '.join(steps)} }}"


def _meeting(value: str, mask: str, scope: Scope) -> str:
    return f"emulator::meetWarp({scope.read(mask, 'u32')}, {value}, __LINE__, executed)"
