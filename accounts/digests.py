import hashlib


def digest_of(secret: str) -> str:
    """What is stored in place of a token or a link. They are long and random, so a plain hash is safe."""
    return hashlib.sha256(secret.encode()).hexdigest()
