"""API keys, encrypted in one file under a key that is kept in another."""

import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

from yaad.config.files import write_atomically
from yaad.config.locations import Locations
from yaad.model.errors import InvalidInput, NotFound, StoreBusy, StoreError
from yaad.model.frozen import Frozen

# A secret has the name of the environment variable that it stands before.
USES = {
    "OPENAI_API_KEY": "api.openai.com",
    "ANTHROPIC_API_KEY": "api.anthropic.com",
    "YAAD_OPENAI_API_KEY": "the server at llm.openai_url",
    "YAAD_ANTHROPIC_API_KEY": "the server at llm.anthropic_url",
    "YAAD_OLLAMA_API_KEY": "the server at llm.ollama_url",
    "YAAD_EMBEDDINGS_API_KEY": "the server at embeddings.base_url",
}
KEY_CHARACTERS = 8192
_KEY = re.compile(f"[!-~]{{1,{KEY_CHARACTERS}}}")
_OWNER_ONLY = 0o600
_LOCK_SECONDS = 30


class Secret(Frozen):
    """All that is ever shown of one. `origin` is `store` or `environment`."""

    name: str
    origin: str
    sent_to: str


class Secrets:
    def __init__(self, locations: Locations) -> None:
        # Apart, so that a copy of the settings folder alone gives nothing away.
        self.file = locations.user_config.with_name("secrets.enc")
        self.key_file = locations.user_data / "secrets.key"

    def get(self, name: str) -> str:
        """The stored value, or else the environment's, or else nothing."""
        value = self._read().get(name) or os.environ.get(name, "").strip()
        if value and not _KEY.fullmatch(value):
            raise InvalidInput(f"{name} has characters that no key has. Set it again.")
        return value

    def describe(self) -> list[Secret]:
        stored = self._read()
        return [
            Secret(name, "store" if name in stored else "environment", use)
            for name, use in USES.items()
            if name in stored or os.environ.get(name, "").strip()
        ]

    def put(self, name: str, value: str) -> None:
        check_name(name)
        if not _KEY.fullmatch(value := value.strip()):
            raise InvalidInput("That is no key. Give one line of ASCII, with no spaces.")
        with self._locked():
            stored = self._read()
            if not self.file.exists():
                self._write_keys([_new_key()])
            self._write({**stored, name: value})

    def remove(self, name: str) -> None:
        check_name(name)
        with self._locked():
            stored = self._read()
            if stored.pop(name, None) is None:
                raise NotFound(f"{name} is not stored. `yaad secret list` shows what is.")
            self._write(stored)

    def rotate(self) -> None:
        """Encrypt under a new key. The old one goes last, so a kill at any step loses nothing."""
        with self._locked():
            if not (stored := self._read()):
                raise NotFound("No secret is stored. `yaad secret set NAME` stores one.")
            key = _new_key()
            self._write_keys([key, *self.key_file.read_bytes().split()])
            self._write(stored)
            self._write_keys([key])

    def _read(self) -> dict[str, str]:
        if not os.path.exists(self.file):  # noqa: PTH110  (Path's raises in a closed folder)
            return {}
        from cryptography.fernet import Fernet, InvalidToken, MultiFernet

        tried = None
        try:
            # Readers take no lock, so a rotation may come between the two files.
            while (token := self.file.read_bytes()) != tried:
                try:
                    keys = MultiFernet(map(Fernet, self.key_file.read_bytes().split()))
                    return dict(json.loads(keys.decrypt(token)))
                except (InvalidToken, ValueError, FileNotFoundError):
                    tried = token
        except OSError as error:
            raise StoreError(f"Cannot read the secrets ({error}). Check the permissions.") from None
        raise StoreError(
            f"Cannot decrypt {self.file} with {self.key_file}. Restore both, or delete the first "
            "and run `yaad secret set` again."
        )

    def _write(self, stored: dict[str, str]) -> None:
        from cryptography.fernet import Fernet

        token = Fernet(self.key_file.read_bytes().split()[0]).encrypt(json.dumps(stored).encode())
        write_atomically(self.file, token, mode=_OWNER_ONLY)

    def _write_keys(self, keys: list[bytes]) -> None:
        write_atomically(self.key_file, b"\n".join(keys), mode=_OWNER_ONLY)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        from filelock import FileLock, Timeout

        try:
            self.key_file.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(self.key_file.with_suffix(".lock"), _LOCK_SECONDS, _OWNER_ONLY):
                yield
        except Timeout:
            raise StoreBusy("Another `yaad secret` is running. Let it finish.") from None
        except OSError as error:
            raise StoreError(
                f"Cannot write the secrets ({error}). Check the permissions and the free space."
            ) from None


def check_name(name: str) -> None:
    if name not in USES:  # not repeated, since it may be the key itself
        raise InvalidInput(f"Unknown name for a secret. Use one of: {', '.join(USES)}.")


def _new_key() -> bytes:
    from cryptography.fernet import Fernet

    return Fernet.generate_key()
