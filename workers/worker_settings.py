from datetime import time
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BaseModel, BeforeValidator, Field

from crawler.settings import ANY_CASE


def _pad_hour(value: object) -> object:
    if isinstance(value, int | float):
        raise ValueError('must be a time of day, such as "03:00"')
    return f"0{value}" if isinstance(value, str) and value[1:2] == ":" else value


def _refuse_zone(value: time) -> time:
    if value.tzinfo:
        raise ValueError("is always in Taipei time; leave the zone out")
    return value


class WorkerSettings(BaseModel):
    broker: str | None = Field(
        None,
        pattern=r"^rediss?://",
        repr=False,
        description="A Redis URL. With it, workers do the work; without, the command itself does.",
    )
    batch_size: int = Field(500, ge=1, le=5000, description="The most pages mined and committed together.")
    lease_seconds: float = Field(
        120, ge=1, le=900, description="How long a worker may hold a batch before others may take it."
    )
    max_run_hours: float = Field(20, gt=0, le=8760, description="A run stops fetching after this long.")
    stall_seconds: float = Field(
        900, gt=0, description="A queue that has work and finishes none for this long is stalled."
    )
    daily_at: Annotated[time, BeforeValidator(_pad_hour), AfterValidator(_refuse_zone)] = Field(
        time(3), description="When the daily run starts, in Asia/Taipei time."
    )
    export_folder: Path = Field(Path("exports"), description="Where the scheduler writes each day's export.")
    export_format: Annotated[Literal["csv", "jsonl", "geojson", "parquet"], ANY_CASE] = Field(
        "csv", description="The format of each day's table of places."
    )
    log_format: Annotated[Literal["text", "json"], ANY_CASE] = Field(
        "text", description="How logs are written to standard error."
    )
    log_level: Annotated[Literal["debug", "info", "warning", "error"], ANY_CASE] = Field(
        "info", description="The least serious messages to log."
    )
