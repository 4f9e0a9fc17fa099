from analysis.errors import Refusal


class Conflict(Refusal):
    """The thing changed after the caller last saw it."""
