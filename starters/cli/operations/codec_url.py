"""`prosa codec-url`."""

from activities.adapters.keyring import Keyring
from domain.errors import Invalid
from starters.codec_url import codec_url
from starters.settings import Settings


def print_codec_url() -> None:
    """Print the secret address that makes Temporal's UI readable.

    Paste it into the UI's Codec Server setting, and set PROSA_TEMPORAL_UI_URL to the UI's own address.
    """
    settings = Settings()
    if not settings.secret_key:
        raise Invalid("no_secret_key", "Set PROSA_SECRET_KEY. Under `prosa dev` the UI is readable already.")
    print(codec_url(settings.public_url, Keyring(settings.secret_key)))
