from pydantic import BaseModel, Field


class StoreSettings(BaseModel):
    store: str = Field("kaimu.db", min_length=1, repr=False, description="A SQLite path or a PostgreSQL URL.")
    keep_bodies_days: float = Field(
        180,
        ge=0,
        description="How long a mined page's body is kept for `kaimu remine`. Evidence outlives it.",
    )
