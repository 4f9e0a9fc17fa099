"""Find the spaCy model on this computer, and fetch it once if it is not there."""

import os
from concurrent.futures import ThreadPoolExecutor
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
lazy import asyncio

from filelock import FileLock
from platformdirs import user_cache_path
lazy from rattler import Gateway
lazy from rattler.networking import Client
lazy from rattler.package_streaming import download_and_extract

from analysis.errors import Refusal

DEFAULT_MODEL = "en_core_web_md"
ACCURATE_MODEL = "en_core_web_trf"
VERSION = "3.8.0"
CHANNEL = "conda-forge"
SHA256 = {
    "en_core_web_md": "7f17980c348cfb26040533a7f94aa228740375c5645256b1861a52a546f14a6c",
    "en_core_web_trf": "7e22de22a48a29d45fb04a372dd5d2dc25b969a4ffaade924d7c0a3c805f2eaf",
}


def ensure_model() -> Path | str:
    """What to give `spacy.load`: a model's folder, or the name of an installed model."""
    has_extra = find_spec("spacy_curated_transformers") is not None
    name = os.environ.get("NPCODER_MODEL") or (ACCURATE_MODEL if has_extra else DEFAULT_MODEL)
    if name == ACCURATE_MODEL and not has_extra:
        raise Refusal(f'{name} needs npcoder’s extra “accurate”: pip install ".[accurate]"', code="no_extra")
    if name in SHA256:
        return _cached(name)
    folder = Path(name).expanduser()
    if (folder / "config.cfg").is_file():
        return folder.resolve()
    if name.isidentifier() and find_spec(name):
        return name
    raise Refusal(
        f"NPCODER_MODEL is “{name}”, which is neither an installed spaCy model nor a folder with a model’s "
        f"config.cfg in it. Correct it, or unset it to use {DEFAULT_MODEL}.",
        code="unknown_model",
    )


def vectors_for(model: Path | str) -> Path | None:
    """The accurate model has no word vectors, which suggestions need, so it borrows the default's."""
    return _cached(DEFAULT_MODEL) / "vocab" if Path(model).name == f"{ACCURATE_MODEL}-{VERSION}" else None


def _cached(name: str) -> Path:
    cache = Path(os.environ.get("NPCODER_CACHE") or user_cache_path("npcoder")).expanduser().resolve()
    folder = cache / f"{name}-{VERSION}"
    if folder.is_dir():
        return folder
    cache.mkdir(parents=True, exist_ok=True)
    with FileLock(cache / f"{name}.lock"):
        if not folder.is_dir():  # another process may have fetched it while this one waited
            with TemporaryDirectory(dir=cache, prefix="partial-") as scratch:
                _download(name, Path(scratch))
                Path(scratch, "package", "site-packages", name, folder.name).rename(folder)
    return folder


def _download(name: str, scratch: Path) -> None:
    try:
        # In a thread, because the caller's may already run an event loop, as a notebook's does.
        with ThreadPoolExecutor(1) as thread:
            thread.submit(asyncio.run, _unpack_from_channel(name, scratch)).result()
    except Exception as error:  # rattler's errors share no base class
        raise Refusal(
            f"The language model {name} could not be downloaded from {CHANNEL} ({error}). Connect to the "
            f"internet and try again, or copy the folder {name}-{VERSION} from another computer and set "
            "NPCODER_MODEL to its path.",
            code="model_unavailable",
        ) from error


async def _unpack_from_channel(name: str, scratch: Path) -> None:
    checksum = bytes.fromhex(SHA256[name])
    found = await Gateway(cache_dir=scratch / "index").query(
        [CHANNEL], ["noarch"], [f"spacy-model-{name} =={VERSION}"], recursive=False
    )
    urls = [record.url for records in found for record in records if record.sha256 == checksum]
    if not urls:
        raise LookupError("no package there has the expected checksum")
    await download_and_extract(Client.default_client(), urls[0], scratch / "package", checksum)
