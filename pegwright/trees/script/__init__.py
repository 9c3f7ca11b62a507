"""BehaviorTree.CPP's script language. Scripts reach the blackboard and nothing of Python."""

from pegwright.trees.script.program import Program, ScriptError

__all__ = ["Program", "ScriptError"]
