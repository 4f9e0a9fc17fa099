class Refusal(Exception):
    """Input that cannot be used. People read the sentence; scripts branch on the code."""

    def __init__(self, message: str, *, code: str = "bad_input") -> None:
        super().__init__(message)
        self.message = message
        self.code = code
