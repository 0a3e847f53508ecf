"""Downloading through huggingface_hub, with texview's progress, cancelling and messages."""

from pathlib import Path
from typing import Any, Self
from unittest.mock import patch

from huggingface_hub import constants, hf_hub_download
from huggingface_hub.errors import HfHubHTTPError

from texview.core.tasks import report
from texview.descriptors.dinov2.weights import (
    FILE_NAME,
    FOLDER_VARIABLE,
    DamagedWeightsError,
    NoConnectionError,
    Release,
    WeightsError,
)

_MEGABYTE = 10**6
# Plain HTTP in small pieces reports on this thread, and often enough for a cancel to be prompt.
_CLIENT_SETTINGS: dict[str, Any] = {
    "HF_HUB_DISABLE_XET": True,
    "DOWNLOAD_CHUNK_SIZE": _MEGABYTE // 4,
    "HF_HUB_DISABLE_TELEMETRY": True,
}


def fetch(release: Release) -> Path:
    """Where the file was put. Its content is not checked. Raises a WeightsError that says what went wrong."""
    meter = _Meter(release.size)
    meter.update(0)
    bar_class: Any = lambda **_: meter  # noqa: E731
    try:
        with patch.multiple(constants, **_CLIENT_SETTINGS):
            # Forcing replaces a damaged copy, and fails at once where there is no connection.
            path = hf_hub_download(
                release.repository,
                FILE_NAME,
                revision=release.revision,
                force_download=True,
                token=False,
                tqdm_class=bar_class,
            )
    # The client passes on the errors of whichever HTTP library its version uses.
    except Exception as error:
        raise _explained(error, release, meter.received) from error
    return Path(path)


def _explained(error: Exception, release: Release, received: int) -> WeightsError:
    if isinstance(error, OSError) and error.errno and not isinstance(error, ConnectionError | TimeoutError):
        return WeightsError(f"{constants.HF_HUB_CACHE}: {release} cannot be saved here ({error.strerror})")
    if received:
        return DamagedWeightsError(f"the download of {release} broke off, and was discarded; try again")
    cause = "there is no connection to Hugging Face"
    if constants.HF_HUB_OFFLINE:
        cause = "HF_HUB_OFFLINE forbids it"
    for fault in (error, error.__cause__):
        if isinstance(fault, HfHubHTTPError):
            cause = f"the server answered with error {fault.response.status_code}"
    return NoConnectionError(
        f"the network's weights, {release}, cannot be downloaded: {cause}. Try again later, or copy {FILE_NAME} from "
        f"another computer and name its folder (in the window, with --weights, or in {FOLDER_VARIABLE})"
    )


class _Meter:
    """As much of a tqdm bar as the client uses."""

    def __init__(self, size: int) -> None:
        self.received, self._size = 0, size

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        pass

    def update(self, count: int) -> None:
        self.received += count
        report("Downloading the network, in MB", self.received // _MEGABYTE, max(1, self._size // _MEGABYTE))
