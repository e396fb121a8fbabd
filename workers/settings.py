"""Every package's settings in one object: flags win over `KAIMU_*` variables, and those over kaimu.toml."""

import difflib
import json
import logging
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, get_origin

from pydantic import ConfigDict, ValidationError, ValidationInfo, field_validator
from pydantic_core import ErrorDetails

from crawler.settings import CrawlSettings, SiteSettings
from pipelines.errors import KaimuError
from pipelines.settings import MiningSettings
from store.settings import StoreSettings
from workers.console_settings import ConsoleSettings
from workers.settings_file import read_settings_file
from workers.worker_settings import WorkerSettings

PREFIX = "KAIMU_"
CONFIG_VARIABLE = "KAIMU_CONFIG"
DEFAULT_FILE = Path("kaimu.toml")

logger = logging.getLogger(__name__)


class Settings(ConsoleSettings, WorkerSettings, CrawlSettings, StoreSettings, MiningSettings):
    model_config = ConfigDict(extra="forbid", frozen=True, hide_input_in_errors=True, allow_inf_nan=False)

    @field_validator("*", mode="before")
    @classmethod
    def _read_text_as_list(cls, value: object, field: ValidationInfo) -> object:
        if (
            not isinstance(value, str)
            or get_origin(cls.model_fields[field.field_name or ""].annotation) is not list
        ):
            return value
        if value.lstrip().startswith("["):
            return json.loads(value)
        # A URL may hold commas of its own.
        separator = r"[,\s](?=https?://)" if "://" in value else r"[,，、\s]"
        return [item for part in re.split(separator, value) if (item := part.strip(", \n"))]

    def with_plan(self, plan: Mapping[str, Any]) -> "Settings":
        """These settings, but for the ones that a run overrides."""
        given = {name: getattr(self, name) for name in self.model_fields_set}
        return _validate({**given, **plan}, origins={})


def load_settings(**overrides: Any) -> Settings:
    """Overrides that are None count as not given."""
    path = Path(os.environ.get(CONFIG_VARIABLE) or DEFAULT_FILE)
    from_file = read_settings_file(path) if os.environ.get(CONFIG_VARIABLE) or path.exists() else {}
    from_environment = _read_environment()
    given = {name: value for name, value in overrides.items() if value is not None}
    given = {name: str(value) if isinstance(value, Path) else value for name, value in given.items()}
    origins = dict.fromkeys(from_file, str(path)) | {name: PREFIX + name.upper() for name in from_environment}
    origins = {name: origin for name, origin in origins.items() if name not in given}
    return _validate(from_file | from_environment | given, origins)


def _read_environment() -> dict[str, str]:
    values = {}
    for variable, value in os.environ.items():
        # Compose passes a variable that was never set as an empty one.
        if not variable.upper().startswith(PREFIX) or variable == CONFIG_VARIABLE or not value.strip():
            continue
        name = variable[len(PREFIX) :].lower()
        if name in Settings.model_fields or difflib.get_close_matches(name, Settings.model_fields):
            values[name] = value.strip()
        else:
            # Not an error: Kubernetes sets variables of its own for a service named kaimu.
            logger.warning("ignoring %s, which is not a setting", variable)
    return values


def _validate(values: Mapping[str, Any], origins: Mapping[str, str]) -> Settings:
    try:
        return Settings.model_validate(values)
    except ValidationError as error:
        raise KaimuError("; ".join(_describe(fault, origins) for fault in error.errors())) from None


def _describe(fault: ErrorDetails, origins: Mapping[str, str]) -> str:
    """Never quotes the value, which may be a secret."""
    path = [str(part + 1) if isinstance(part, int) else part for part in fault["loc"]]
    where = f" (in {origins[path[0]]})" if path[0] in origins else ""
    name = ".".join(path)
    if fault["type"] == "extra_forbidden":
        valid = Settings.model_fields if len(path) == 1 else SiteSettings.model_fields
        return f"`{name}`{where} is not a setting; did you mean `{nearest(path[-1], valid)}`?"
    return f"setting `{name}`{where}: {fault['msg'].removeprefix('Value error, ')}"


def nearest(name: str, valid: Iterable[str]) -> str:
    return difflib.get_close_matches(name, valid, n=1, cutoff=0)[0]
