"""The console's settings. They are here because this package loads all settings and cannot import `kaimu`."""

from pydantic import BaseModel, Field, SecretStr


class ConsoleSettings(BaseModel):
    console_host: str = Field(
        "127.0.0.1", description="The address to listen on. Any but loopback needs a password or a token."
    )
    console_port: int = Field(8000, ge=0, le=65535, description="The port to listen on; 0 picks a free one.")
    console_password: SecretStr | None = Field(None, min_length=8, description="What people sign in with.")
    console_token: SecretStr | None = Field(
        None, min_length=16, description="A bearer token that reads the API and the metrics, and no more."
    )
    console_allowed_hosts: list[str] = Field(
        [], description="Names other than localhost by which the console is reached."
    )
    console_tiles: str | None = Field(
        None,
        pattern=r"^https?://[\w.-]+(:\d+)?/\S*\{[xyz]\}\S*\{[xyz]\}\S*\{[xyz]\}\S*$",
        description="A map tile URL with {z}, {x} and {y}. Without it, the map is drawn from the road model.",
    )
    console_tiles_credit: str = Field("", description="The attribution that the tiles' licence asks for.")
