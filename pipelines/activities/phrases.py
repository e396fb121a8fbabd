"""Expands the small grammars in which written training sentences are kept."""

import random
import re
import tomllib
from pathlib import Path

import pipelines.taiwan

SHOP_PHRASES = Path(pipelines.taiwan.__file__).with_name("shop_phrases.toml")
RULE = re.compile(r"\{(\w+)\}")
INNERMOST_CHOICE = re.compile(r"\(([^()]*)\)")


class Grammar:
    """A file's rules over the shared shop phrases. A rule with no entry is left in the sentence."""

    def __init__(self, path: Path, seed: int = 0) -> None:
        self.random = random.Random(seed)
        self.rules: dict[str, list[str]] = {
            name: choices.strip("\n").splitlines()
            for file in (SHOP_PHRASES, path)
            for name, choices in tomllib.loads(file.read_text(encoding="utf-8")).items()
        }

    def expand(self, pattern: str) -> str:
        text, changes = f"({pattern})", 1
        while changes:
            text, changes = INNERMOST_CHOICE.subn(lambda found: self.random.choice(found[1].split("|")), text)
        return RULE.sub(self._expand_rule, text)

    def _expand_rule(self, found: re.Match[str]) -> str:
        choices = self.rules.get(found[1])
        return self.expand(self.random.choice(choices)) if choices else found[0]
