"""The names by which people who code know essays and phrases.

Corpora are imported L1 by L1, so a primary key, or anything computed from one, would give the writer away.
"""

import secrets

KEY_LENGTH = 13  # 62 bits, so that no two meet
_CHARACTERS = b"23456789BCDFGHJKLMNPQRSTVWXZ"  # no look-alikes, and no vowels to spell words with
_BY_BYTE = bytes(_CHARACTERS[byte % len(_CHARACTERS)] for byte in range(256))


def random_key() -> str:
    return secrets.token_bytes(KEY_LENGTH).translate(_BY_BYTE).decode()
