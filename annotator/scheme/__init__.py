"""The coding scheme as data. Forms, validation, keys, guidelines and exports all follow from it."""

from annotator.scheme.definition import Field, Fill, Level, Scheme, default_scheme

__all__ = ["Field", "Fill", "Level", "Scheme", "default_scheme"]
