from pydantic import BaseModel, DirectoryPath, Field


class MiningSettings(BaseModel):
    models: DirectoryPath | None = Field(
        None, description="A folder written by `kaimu train`. Models that it lacks are the shipped ones."
    )
    threshold: float = Field(0.7, ge=0, le=1, description="The confidence from which a pair is verified.")
