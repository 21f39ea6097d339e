"""What a shell command does, as far as its words tell."""

import os
import shlex
from itertools import dropwhile

_CHARACTERS = 2000  # the lexer is slow, and a longer command is a script that could do anything
_SEPARATORS = frozenset(";&|()\n")
_SHELLS = ("sh", "bash", "zsh")
_READERS = frozenset("cat head tail sed nl less more bat get-content gc type".split())
_LOOKERS = _READERS | frozenset(
    "cd ls dir pwd echo printf grep egrep rg wc cut tr diff file stat tree which test [ true".split()
)
_GIT_LOOKS = frozenset("status log diff show blame grep ls-files rev-parse branch".split())
# What these do to the working tree is someone else's work, or the undoing of some.
_GIT_MOVES = frozenset("checkout switch pull merge rebase reset restore stash cherry-pick".split())
_TAKE_A_VALUE = ("-C", "-c")


class Command:
    """`reads` are the files that it prints. It `only_looks` if it surely changes none.

    `aims` are its other steps, less their options and variables: what a second attempt repeats.
    """

    def __init__(self, text: str, folder: str) -> None:
        self.reads: list[str] = []
        self.only_looks = self.only_moves = True
        self.commits = self.moves = False
        self.aims: list[str] = []
        self._folder = folder
        self._read(text)

    def _read(self, text: str) -> None:
        lexer = shlex.shlex(text[:_CHARACTERS], posix=True, punctuation_chars=";&|()<>\n")
        lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
        lexer.escape = "" if os.name == "nt" else lexer.escape
        words: list[str] = []
        is_plain = len(text) <= _CHARACTERS and "`" not in text and "$(" not in text
        try:
            for word in lexer:
                if word and _SEPARATORS.issuperset(word):
                    self._step(words)
                    words = []
                else:
                    words.append(word)
        except ValueError:  # a quote that is never closed
            is_plain = False
        self._step(words)
        if not is_plain:
            self.only_looks = self.only_moves = False
            self.commits |= "git commit" in text

    def _step(self, words: list[str]) -> None:
        words = list(
            dropwhile(lambda word: word.partition("=")[0].isidentifier() and "=" in word, words)
        )
        if not words:
            return
        program, arguments = os.path.basename(words[0]).lower(), words[1:]
        if program in _SHELLS and len(arguments) == 2 and arguments[0].endswith("c"):
            self._read(arguments[1])
            return
        pairs = list(zip(["", *arguments], arguments, strict=False))
        writes = any(
            before in (">", ">>", "&>", ">|") and word != "/dev/null" for before, word in pairs
        ) or (program == "sed" and any(map(_is_in_place, arguments)))
        plain = [word for before, word in pairs if word[:1] != "-" and before not in _TAKE_A_VALUE]
        action = plain[0] if program == "git" and plain else ""
        looks = not writes and (program in _LOOKERS or action in _GIT_LOOKS)
        self.only_looks &= looks
        self.only_moves &= looks or action in _GIT_MOVES
        self.commits |= action == "commit"
        self.moves |= action in _GIT_MOVES
        self.aims += [] if looks else [program, *plain[:2]]
        if program == "cd" and plain:
            self._folder = os.path.join(self._folder, os.path.expanduser(plain[0]))
        elif looks and program in _READERS:
            files = (os.path.join(self._folder, word) for word in plain)
            self.reads += filter(os.path.isfile, files)


def _is_in_place(option: str) -> bool:
    return option.startswith("--in-place") or (option[:1] == "-" != option[1:2] and "i" in option)
