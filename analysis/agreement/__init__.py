"""Agreement between coders on nominal fields, with intervals from resampling essays.

Every function takes `codes`, with one row per coder and NP: `np_id`, `essay_id`, `coder`, then a column
per field. An empty cell is a missing code. `not_compared` maps a field to a level that is set by rule,
not chosen, and so counts as missing.
"""

from analysis.agreement.confusions import confusion_matrix, confusion_table, paired_codes
from analysis.agreement.ratings import KEY_COLUMNS
from analysis.agreement.tables import agreement_table, level_table, pair_table

__all__ = [
    "KEY_COLUMNS",
    "agreement_table",
    "confusion_matrix",
    "confusion_table",
    "level_table",
    "pair_table",
    "paired_codes",
]
