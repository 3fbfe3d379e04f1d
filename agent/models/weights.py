"""Fetches a model from the Hugging Face hub and keeps it as GGUF.

The file gets its final name only when it is whole, so an interrupted first run just starts again.
"""

import shutil
from pathlib import Path

from filelock import FileLock
from rich.console import Console
from rich.progress import Progress

from habitus.checkers.errors import HabitusError

DEFAULT_REPOSITORY = "ibm-granite/granite-3.3-2b-instruct"


def gguf_path(repository: str, cache: Path) -> Path:
    return cache / "models" / f"{repository.rpartition('/')[2]}-Q4_0.gguf"


def ensure_gguf(repository: str, cache: Path) -> Path:
    """The GGUF file of `repository`, downloaded and converted on first use."""
    target = gguf_path(repository, cache)
    target.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(target.with_suffix(".lock")):
        if not target.exists():
            _build(repository, target)
    return target


def _build(repository: str, target: Path) -> None:
    from huggingface_hub import snapshot_download

    from habitus.agent.models.convert import convert

    console = Console(stderr=True)
    console.print(f"Downloading {repository}. This happens once, and is safe to interrupt.")
    source, partial = target.with_suffix(".download"), target.with_suffix(".partial")
    try:
        snapshot_download(repository, local_dir=source, allow_patterns=["*.json", "*.safetensors"])
    except Exception as error:  # the hub's client raises its HTTP library's errors as well as its own
        raise HabitusError(
            f"could not download {repository} ({error}). Run the command again to continue, "
            "or name a file with --model local:FILE.gguf."
        ) from error
    with Progress(console=console) as bar:
        task = bar.add_task("Converting to 4 bits")
        try:
            convert(source, partial, lambda done, total: bar.update(task, completed=done, total=total))
        except (KeyError, FileNotFoundError) as error:
            raise HabitusError(f"the download in {source} is incomplete. Run the command again.") from error
    partial.replace(target)
    shutil.rmtree(source)
