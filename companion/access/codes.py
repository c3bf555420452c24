"""Who gets in: one short table code, and the long pass that a browser holds once it has shown the code."""

import hmac
import json
import secrets
import threading
from collections import deque
from dataclasses import asdict, dataclass
from pathlib import Path

from companion.common.errors import RefereeError, Refusal
from companion.common.folder import write_safely
from companion.common.units import SECOND, Clock

FILE_NAME = "access.json"
# No vowels, so it spells nothing, and no Q, which the page's font draws like an a.
CODE_LETTERS = "BCDFGHJKLMNPRSTVWXZ"
CODE_LENGTH = 5
GUESS_WINDOW = 60 * SECOND
GUESSES_FROM_ONE_ADDRESS = 8
GUESSES_IN_ALL = 40


class TooManyGuesses(RefereeError):
    pass


@dataclass(frozen=True)
class Secrets:
    code: str
    browser_pass: str

    @classmethod
    def new(cls) -> "Secrets":
        return cls("".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH)), secrets.token_urlsafe(24))

    @classmethod
    def read(cls, folder: Path) -> "Secrets | None":
        """None if there are none, or they are spoilt."""
        try:
            stored = json.loads((folder / FILE_NAME).read_bytes())
            return cls(str(stored["code"]), str(stored["browser_pass"]))
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return None

    def write(self, folder: Path) -> "Secrets":
        write_safely(folder / FILE_NAME, json.dumps(asdict(self)))
        return self


class Access:
    """Kept apart from the journal, so that a printed card outlives a restore and a backup gives nothing away."""

    def __init__(self, folder: Path, clock: Clock) -> None:
        self._folder = folder
        self._clock = clock
        self._lock = threading.Lock()
        self._renewing = threading.Lock()
        self._wrong: deque[tuple[int, str]] = deque()
        self._already_in: set[str] = set()
        self.secrets = Secrets.read(folder) or Secrets.new().write(folder)

    def accepts_pass(self, browser_pass: str) -> bool:
        return _same(browser_pass, self.secrets.browser_pass)

    def accepts_code(self, typed: str, address: str) -> bool:
        """Past the limit even the right code is turned away, or guessing could simply go on.

        The exception is an address that has already shown it, and so has nothing to guess.
        """
        with self._lock:
            now = self._clock()
            while self._wrong and now - self._wrong[0][0] >= GUESS_WINDOW:
                self._wrong.popleft()
            is_right = _same("".join(typed.upper().replace("-", " ").split()), self.secrets.code)
            if is_right and address in self._already_in:
                return True
            from_here = sum(guesser == address for _, guesser in self._wrong)
            if from_here >= GUESSES_FROM_ONE_ADDRESS or len(self._wrong) >= GUESSES_IN_ALL:
                raise TooManyGuesses("Too many wrong codes. Wait a minute, then try again.")
            if is_right:
                self._already_in.add(address)
            else:
                self._wrong.append((now, address))
            return is_right

    def renew(self, asked_from: str) -> None:
        with self._renewing:
            try:
                renewed = Secrets.new().write(self._folder)
            except OSError as error:
                raise Refusal(f"A new code could not be saved ({error.strerror}), so the old one stands.") from None
            with self._lock:
                self.secrets, self._already_in = renewed, {asked_from}


def _same(given: str, secret: str) -> bool:
    return hmac.compare_digest(given.encode(errors="replace"), secret.encode())
