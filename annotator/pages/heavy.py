from typing import Any


def heavy[View: Any](view: View) -> View:
    """Marks a view that reads a whole project or needs pandas. `npcoder serve` runs it in a side process."""
    view.is_heavy = True
    return view
