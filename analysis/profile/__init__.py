"""Describes a corpus by L1, level and topic, and says whether its groups are comparable."""

from analysis.profile.pipeline import profile
from analysis.profile.report import profile_sections

__all__ = ["profile", "profile_sections"]
