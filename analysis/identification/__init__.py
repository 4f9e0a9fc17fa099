"""Tells a writer's first language from a text, with a linear classifier that is validated by writer."""

from analysis.identification.features import split_words
from analysis.identification.pipeline import identify
from analysis.identification.report import identification_sections

__all__ = ["identification_sections", "identify", "split_words"]
