"""llama.cpp's server, inside this process."""

import asyncio
import hashlib
import json
import os
import re
import secrets
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from pathlib import Path
from typing import Any

import httpx
import xllamacpp

from habitus.agent.models.messages import ModelError
from habitus.checkers.errors import InputError

CONTEXT_TOKENS = 8192
PROMPT_CACHE_MIB = 600
TIMEOUT_SECONDS = 900
MAX_THREADS = 8
KEPT_PREFIXES = 6
Turns = Sequence[tuple[str, str]]
"""(role, text) pairs."""
# Text in these shapes is read as a control token, with which a tool result could open a turn of its own.
_CONTROL_TOKEN = re.compile(r"<(?=[|｜]|/?[A-Za-z_]+>)|\[(?=/?[A-Z_]{4,}\])")


class Runtime:
    def __init__(self, client: httpx.AsyncClient, model: Path, prefixes: Path) -> None:
        self.client, self._prefixes = client, prefixes
        self._build = (xllamacpp.__version__, model.name, model.stat().st_size, model.stat().st_mtime_ns)
        self._primed: str | None = None
        self._slot = asyncio.Lock()  # there is one, and waiting for it must not count towards the timeout

    async def chat(self, turns: Turns, prefix: Turns = (), **options: Any) -> dict[str, Any]:
        """`prefix` comes before `turns`, and is worth keeping on disk because many conversations share it.

        With the option `on_text`, that function gets the whole reply so far after each token.
        """
        async with self._slot:
            if prefix:
                await self._prime(prefix)
            return await self._complete([*prefix, *turns], options)

    async def _prime(self, prefix: Turns) -> None:
        """Reading a thousand tokens takes two cores 40 s, and restoring them from a file a tenth of one."""
        name = hashlib.sha256(repr((self._build, prefix)).encode()).hexdigest()[:24]
        if name == self._primed:
            return
        self._primed = name
        with suppress(ModelError, httpx.HTTPError):
            await self._post("/slots/0?action=restore", {"filename": name})
            (self._prefixes / name).touch()
            return
        await self._complete([*prefix, ("user", "Hello")], {"max_tokens": 1})
        with suppress(ModelError, httpx.HTTPError, OSError):
            await self._post("/slots/0?action=save", {"filename": name})
            for old in sorted(self._prefixes.iterdir(), key=lambda path: path.stat().st_mtime)[:-KEPT_PREFIXES]:
                old.unlink()

    async def _complete(self, turns: Turns, options: dict[str, Any]) -> dict[str, Any]:
        messages = [{"role": role, "content": escape(text)} for role, text in turns]
        # Without `reasoning_format`, a model can slip out of the schema into <think>.
        body = {"messages": messages, "reasoning_format": "none", **options}
        on_text = body.pop("on_text", None)
        try:
            return await (self._stream(body, on_text) if on_text else self._post("/v1/chat/completions", body))
        except httpx.HTTPError as error:
            raise ModelError(str(error) or type(error).__name__) from error

    async def _stream(self, body: dict[str, Any], on_text: Callable[[str], None]) -> dict[str, Any]:
        text, finish, last = "", None, {}
        streaming = body | {"stream": True, "stream_options": {"include_usage": True}}
        async with self.client.stream("POST", "/v1/chat/completions", json=streaming) as response:
            async for line in response.aiter_lines():
                if (data := line.removeprefix("data: ")).startswith("{"):
                    last = _checked(json.loads(data), response.status_code)
                    for choice in last["choices"]:
                        text, finish = text + (choice["delta"].get("content") or ""), choice["finish_reason"]
                        on_text(text)
        return last | {"choices": [{"message": {"content": text}, "finish_reason": finish}]}

    async def _post(self, route: str, body: dict[str, Any]) -> dict[str, Any]:
        response = await self.client.post(route, json=body)
        return _checked(response.json(), response.status_code)


def _checked(result: dict[str, Any], status: int) -> dict[str, Any]:
    if "error" in result:
        raise ModelError(str(result["error"].get("message"))[:300], transient=status >= 500)
    return result


def escape(text: str) -> str:
    return _CONTROL_TOKEN.sub(lambda match: match[0] + "\u200b", text)


def unescape(text: str) -> str:
    return re.sub("(?<=[<[])\u200b", "", text)


@asynccontextmanager
async def serve(path: Path, cache: Path) -> AsyncIterator[Runtime]:
    prefixes = cache / "prefixes"
    prefixes.mkdir(parents=True, exist_ok=True)
    key = secrets.token_urlsafe()
    params = xllamacpp.CommonParams()
    params.model.path = str(path)
    params.slot_save_path = f"{prefixes}{os.sep}"
    params.n_ctx = CONTEXT_TOKENS
    params.cache_ram_mib = PROMPT_CACHE_MIB
    params.load_mode = xllamacpp.llama_load_mode.LLAMA_LOAD_MODE_NONE  # mapping would hold the weights twice
    params.hostnames = ["127.0.0.1"]
    params.api_keys = [key]  # the server opens a port whether or not it is used
    params.cpuparams.n_threads = params.cpuparams_batch.n_threads = _threads()
    if all(device["name"] in ("CPU", "BLAS") for device in xllamacpp.get_device_info()):
        # On a CPU, flash attention makes each token a quarter slower once the prompt has a thousand.
        params.flash_attn_type = xllamacpp.llama_flash_attn_type.LLAMA_FLASH_ATTN_TYPE_DISABLED
    params.ui = False
    params.warmup = False
    params.verbosity = -1
    try:
        server = await asyncio.to_thread(xllamacpp.Server, params)
    except RuntimeError as error:
        raise InputError(f"{path} could not be loaded ({error}). It must be a whole GGUF chat model.") from error
    try:
        async with httpx.AsyncClient(
            base_url=server.listening_address,
            headers={"Authorization": f"Bearer {key}"},
            timeout=TIMEOUT_SECONDS,
            trust_env=False,
        ) as client:
            yield Runtime(client, path, prefixes)
    finally:
        del server


def _threads() -> int:
    """The cores that this process may use. More threads than that, which is the default, are far slower."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, MAX_THREADS)
