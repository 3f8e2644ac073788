"""Speech to text, through any server that speaks OpenAI's `/audio/transcriptions`."""

import httpx
from pydantic import BaseModel, ValidationError

from activities.config import Config
from domain.errors import Invalid, Unavailable

PATH = "/audio/transcriptions"


class _Transcription(BaseModel):
    text: str


class Transcriber:
    def __init__(self, config: Config) -> None:
        if not config.transcription_url.startswith(("http://", "https://")):
            raise Invalid(
                "transcription_misconfigured", "PROSA_TRANSCRIPTION_URL must begin with http:// or https://."
            )
        self._url = config.transcription_url.rstrip("/").removesuffix(PATH) + PATH
        self._model = config.transcription_model
        key = config.transcription_api_key
        self._http = httpx.AsyncClient(
            headers={"Authorization": f"Bearer {key}"} if key else {}, timeout=None
        )

    async def transcribe(self, audio: bytes, mime_type: str, language: str) -> str:
        """The caller bounds the time."""
        kind = mime_type.partition(";")[0].strip()
        # OpenAI's current model takes a list. Its older ones, and compatible servers, take one.
        hint = "languages[]" if self._model.startswith("gpt-transcribe") else "language"
        try:
            response = await self._http.post(
                self._url,
                data={"model": self._model, hint: language[:2], "response_format": "json"},
                # OpenAI tells the format by the file's name.
                files={"file": (f"voice.{kind.rpartition('/')[2]}", audio, kind)},
            )
            return _Transcription.model_validate_json(response.raise_for_status().content).text.strip()
        except (httpx.HTTPError, ValidationError) as error:
            cause = (
                error.response.status_code
                if isinstance(error, httpx.HTTPStatusError)
                else type(error).__name__
            )
            raise Unavailable("transcription_failed", f"The transcription server failed ({cause})") from None
