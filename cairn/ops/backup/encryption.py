"""The server can encrypt a backup, but only the operator's passphrase opens it.

scrypt turns the passphrase and a salt into an X25519 private key, of which the server keeps only the salt
and the public half. Each file has a key pair of its own, and HKDF turns the secret that the two share into
its AES-256-GCM key.

A file is: MAGIC, salt (16), the operator's public key (32), its own (32), data, tag (16).
"""

import os
import unicodedata
from functools import partial
from typing import IO

from cryptography.exceptions import InvalidTag
from cryptography.hazmat.primitives.asymmetric.x25519 import X25519PrivateKey, X25519PublicKey
from cryptography.hazmat.primitives.ciphers import Cipher, algorithms, modes
from cryptography.hazmat.primitives.hashes import SHA256
from cryptography.hazmat.primitives.kdf.hkdf import HKDF
from cryptography.hazmat.primitives.kdf.scrypt import Scrypt

from accounts.refusal import Refused

MAGIC = b"Cairn encrypted backup 1\n"
SALT_BYTES, KEY_BYTES, TAG_BYTES = 16, 32, 16
HEAD_BYTES = len(MAGIC) + SALT_BYTES + 2 * KEY_BYTES
NONCE = bytes(12)  # safe, since no key encrypts a second file
CHUNK = 2**20
DAMAGED = "The backup is damaged or cut off. Nothing was restored."


def public_key_for(passphrase: str) -> str:
    """The value of CAIRN_BACKUP_KEY."""
    salt = os.urandom(SALT_BYTES)
    return (salt + _private_key(passphrase, salt).public_key().public_bytes_raw()).hex()


def encrypt(plain: IO[bytes], sealed: IO[bytes], public_key: str) -> bytes:
    """Returns this file's own key, with which its maker can try it out."""
    salted, own = bytes.fromhex(public_key), X25519PrivateKey.generate()
    head = MAGIC + salted + own.public_key().public_bytes_raw()
    key = _file_key(own.exchange(X25519PublicKey.from_public_bytes(salted[SALT_BYTES:])), head)
    cipher = Cipher(algorithms.AES(key), modes.GCM(NONCE)).encryptor()
    cipher.authenticate_additional_data(head)
    sealed.write(head)
    for chunk in iter(partial(plain.read, CHUNK), b""):
        sealed.write(cipher.update(chunk))
    sealed.write(cipher.finalize() + cipher.tag)
    return key


def key_from(passphrase: str, head: bytes) -> bytes:
    if len(head) < HEAD_BYTES:
        raise Refused(DAMAGED)
    salted, own = head[len(MAGIC) : -KEY_BYTES], head[-KEY_BYTES:]
    private = _private_key(passphrase, salted[:SALT_BYTES])
    if private.public_key().public_bytes_raw() != salted[SALT_BYTES:]:
        raise Refused("That is not this backup's passphrase. Nothing was restored.")
    try:
        return _file_key(private.exchange(X25519PublicKey.from_public_bytes(own)), head)
    except ValueError:
        raise Refused(DAMAGED) from None


def decrypt(sealed: IO[bytes], plain: IO[bytes], key: bytes) -> None:
    """Use nothing that this has written unless it returns."""
    cipher = Cipher(algorithms.AES(key), modes.GCM(NONCE)).decryptor()
    cipher.authenticate_additional_data(sealed.read(HEAD_BYTES))
    end = b""
    for chunk in iter(partial(sealed.read, CHUNK), b""):
        data = end + chunk
        plain.write(cipher.update(data[:-TAG_BYTES]))
        end = data[-TAG_BYTES:]
    try:
        plain.write(cipher.finalize_with_tag(end))
    except (InvalidTag, ValueError):
        raise Refused(DAMAGED) from None


def _private_key(passphrase: str, salt: bytes) -> X25519PrivateKey:
    typed = unicodedata.normalize("NFKC", passphrase).encode()  # keyboards differ in how they make "é"
    return X25519PrivateKey.from_private_bytes(Scrypt(salt, KEY_BYTES, n=2**17, r=8, p=1).derive(typed))


def _file_key(shared: bytes, head: bytes) -> bytes:
    return HKDF(SHA256(), KEY_BYTES, salt=None, info=head).derive(shared)
