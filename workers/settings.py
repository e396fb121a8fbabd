"""Every package's settings in one object: flags win over `KAIMU_*` variables, and those over kaimu.toml."""

import difflib
import os
import tomllib
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from pydantic import BaseModel, ConfigDict, Field, ValidationError
from w3lib.encoding import html_to_unicode

from pipelines.errors import KaimuError
from pipelines.settings import MiningSettings
from store.settings import StoreSettings


class Settings(MiningSettings, StoreSettings):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True)


def load_settings(**overrides: Any) -> Settings:
    return Settings(**{name: value for name, value in overrides.items() if value is not None})
