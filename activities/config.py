"""Everything that can be set. `starters.settings` fills it from the environment."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, Field


class Config(BaseModel):
    api_token: str = Field(default="", repr=False)
    talk_token: str = Field(default="", repr=False)
    metrics_token: str = Field(default="", repr=False)
    secret_key: str = Field(default="", repr=False)
    # Comma-separated. They only read what was written before a rotation.
    old_secret_keys: str = Field(default="", repr=False)
    public_url: str = Field(default="http://127.0.0.1:8000", pattern=r"^https?://\S+$")
    playbooks: Path = Path("playbooks")
    redis_url: str = Field(default="redis://127.0.0.1:6379", pattern="^(rediss?|unix)://", repr=False)
    smtp_url: str = Field(default="", repr=False)
    mail_from: str = "Prosa <prosa@localhost>"
    store_url: str = ""
    media_url: str = "media"
    max_media_bytes: int = Field(default=25 * 1024 * 1024, gt=0)
    retention_days: float | None = Field(default=None, gt=0)
    messages_per_minute: int = Field(default=300, gt=0)
    answer_timeout_seconds: float = Field(default=30, gt=0)

    task_queue: str = "prosa"
    temporal_ui_url: str = ""
    # Where Mailpit is. Only `prosa dev` sets it.
    dev_mail_url: str = ""
    cached_workflows: int = Field(default=1000, ge=0)
    log_level: str = Field(default="INFO", pattern="(?i)^(debug|info|warning|error)$")

    otp_ttl_seconds: float = Field(default=300, gt=0)
    otp_resend_seconds: float = Field(default=60, ge=0)
    default_region: str = Field(default="BR", pattern="^[A-Z]{2}$")

    model: str = ""
    model_base_url: str = ""
    model_timeout_seconds: float = Field(default=15, gt=0)
    model_max_tokens: int = Field(default=400, gt=0)
    model_calls_per_day: int = Field(default=200, gt=0)
    model_context_calls_per_day: int = Field(default=5000, gt=0)
    model_api: Literal["", "responses", "chat"] = ""
    query_timeout_seconds: float = Field(default=5, gt=0, le=30)
    transcription_url: str = ""
    transcription_model: str = "gpt-transcribe"
    transcription_api_key: str = Field(default="", repr=False)

    meta_app_secret: str = Field(default="", repr=False)
    meta_verify_token: str = Field(default="", repr=False)
    meta_access_token: str = Field(default="", repr=False)
    meta_base_url: str = "https://graph.facebook.com/v26.0"
    evolution_base_url: str = ""
    evolution_api_key: str = Field(default="", repr=False)
    evolution_webhook_secret: str = Field(default="", repr=False)
    send_timeout_seconds: float = Field(default=10, gt=0, le=15)
    # How long a send whose fate is unknown waits for Meta's status callback.
    settle_seconds: float = Field(default=60, gt=0)

    outreach_per_minute: float = Field(default=600, gt=0)
    evolution_outreach_per_minute: float = Field(default=12, gt=0)

    events_url: str = ""
    events_secret: str = Field(default="", repr=False)
    events_timeout_seconds: float = Field(default=15, gt=0, le=15)
    events_retry_seconds: float = Field(default=3 * 86_400, gt=0)

    chat_visitors_per_hour: int = Field(default=60, gt=0)
    chat_messages_per_minute: int = Field(default=30, gt=0)
    # Whose X-Forwarded-For is believed.
    trusted_proxies: str = "127.0.0.0/8,::1,10.0.0.0/8,172.16.0.0/12,192.168.0.0/16,fc00::/7"
