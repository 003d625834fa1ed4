"""Keys for cached results."""

import hashlib

import numpy as np

_PIECE_BYTES = 1 << 23


def fingerprint(*parts: object) -> str:
    """SHA-256 of all of every part: arrays by their bytes, everything else by its `repr`."""
    digest = hashlib.sha256()
    for part in parts:
        if isinstance(part, np.ndarray) and part.dtype != object:
            digest.update(f"{part.dtype}{part.shape}".encode())
            # A table is stored by column, so to put it in order at once would copy it all.
            for piece in np.array_split(np.atleast_1d(part), 1 + part.nbytes // _PIECE_BYTES):
                digest.update(np.ascontiguousarray(piece).data)
        else:
            # An array's own repr elides the middle of long arrays.
            digest.update(repr(part.tolist() if isinstance(part, np.ndarray) else part).encode())
        digest.update(b"\0")
    return digest.hexdigest()
