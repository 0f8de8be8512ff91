"""L-systems: rules that rewrite a word, and turtles that walk the result in two or three dimensions."""

from tussock.motion.lsystem.rules import Module, spell
from tussock.motion.lsystem.system import LSystem, RuleStage
from tussock.motion.lsystem.turtle import Drawing, Turtle

__all__ = ["Drawing", "LSystem", "Module", "RuleStage", "Turtle", "spell"]
