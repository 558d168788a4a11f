"""Lets compiled code loop over an empty tuple.

Such a tuple has no item whose type Numba could learn, so what the loop does to an item cannot be compiled.
It need not be: to take an item can only raise, and the rest is dropped.
"""

from typing import Any

from numba.core import compiler, ir, ir_utils
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.compiler_machinery import FunctionPass, register_pass
from numba.core.untyped_passes import FixupArgs

from sim.compiler.layout import EMPTY, Layout


def _kind(state: Any, variable: Any) -> Any:
    """What an argument, or a chain of attributes from one, refers to. None if that is not plain to see."""
    source = ir_utils.guard(ir_utils.get_definition, state.func_ir, variable)
    if isinstance(source, ir.Arg):
        return getattr(state.args[source.index], "layout", None)
    if isinstance(source, ir.Expr) and source.op == "getattr":
        owner = _kind(state, source.value)
        return owner.fields.get(source.attr) if isinstance(owner, Layout) else None
    return None


def _takes_from_empty(state: Any, statement: Any) -> bool:
    value = statement.value if isinstance(statement, ir.Assign) else None
    return isinstance(value, ir.Expr) and value.op == "getitem" and _kind(state, value.value) == EMPTY


@register_pass(mutates_CFG=True, analysis_only=False)
class RaiseAtEmptyTuples(FunctionPass):
    _name = "raise_at_empty_tuples"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        blocks = state.func_ir.blocks
        for block in blocks.values():
            for place, statement in enumerate(block.body):
                if _takes_from_empty(state, statement):
                    block.body[place:] = [ir.StaticRaise(IndexError, ("The tuple is empty.",), statement.loc)]
                    break
        for label in compute_cfg_from_blocks(blocks).dead_nodes():
            del blocks[label]
        state.func_ir._definitions = ir_utils.build_definitions(blocks)
        return True


class Pipeline(compiler.CompilerBase):
    """Numba's usual passes, and that one."""

    def define_pipelines(self) -> list[Any]:
        passes = compiler.DefaultPassBuilder.define_nopython_pipeline(self.state)
        passes.add_pass_after(RaiseAtEmptyTuples, FixupArgs)
        passes.finalize()
        return [passes]
