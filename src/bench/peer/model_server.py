"""llama.cpp's own server, on the loopback address, with Teddy's weights and sampling."""

import asyncio
import socket
import statistics
import subprocess
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path

import aiohttp

from kit import Exchange, Kit

SPEED_RUNS = 5
# Greedy, with the penalty on repetition that Teddy's engine applies.
SAMPLING = ["--temp", "0", "--dry-multiplier", "0.8", "--dry-allowed-length", "4"]


class ModelServer:
    def __init__(self, url: str, kit: Kit, session: aiohttp.ClientSession) -> None:
        self.url = url
        self._kit = kit
        self._session = session

    async def cache(self, history: list[Exchange]) -> None:
        """Has the server read everything that comes before the child's next words."""
        await self._complete(history, "Yes", 1)

    async def tokens_per_second(self) -> float:
        test = self._kit.speed_test
        runs = [await self._complete([], test.prompt, test.tokens + 1) for _ in range(SPEED_RUNS)]
        # The first token comes with the prompt, and its time is not in predicted_ms.
        return float(statistics.median(1000 * (r["predicted_n"] - 1) / r["predicted_ms"] for r in runs))

    async def is_ready(self) -> bool:
        try:
            async with self._session.get(f"{self.url}/health") as response:
                return response.ok
        except aiohttp.ClientConnectionError:
            return False

    async def _complete(self, history: list[Exchange], heard: str, tokens: int) -> dict[str, float]:
        messages = [*self._kit.messages(history), {"role": "user", "content": heard}]
        request = {"messages": messages, "max_tokens": tokens}
        async with self._session.post(f"{self.url}/v1/chat/completions", json=request) as response:
            response.raise_for_status()
            return dict((await response.json())["timings"])


@asynccontextmanager
async def serve(program: Path, kit: Kit) -> AsyncIterator[ModelServer]:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = [str(program), "--model", str(kit.files.language), "--host", "127.0.0.1", "--port", str(port)]
    command += ["--threads", str(kit.threads), "--ctx-size", "2048", "--parallel", "1", "--cache-ram", "0"]
    command += ["--reasoning", "off", *SAMPLING]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            async with aiohttp.ClientSession() as session:
                server = ModelServer(f"http://127.0.0.1:{port}", kit, session)
                while not await server.is_ready():
                    if process.poll() is not None:
                        raise OSError(f"{program} stopped before it had loaded {kit.files.language}")
                    await asyncio.sleep(0.5)
                yield server
        finally:
            process.kill()
