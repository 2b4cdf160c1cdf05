"""Times pipecat on the questions that `teddy bench --save FOLDER` asked, and compares the two."""

import argparse
import asyncio
import json
import math
import sys
import warnings
from pathlib import Path
from typing import Any, cast

import aiohttp
import soundfile
from loguru import logger
from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.audio.vad.vad_analyzer import VAD_STOP_SECS, VADParams
from pipecat.frames.frames import InterruptionFrame
from pipecat.pipeline.pipeline import Pipeline
from pipecat.pipeline.worker import PipelineParams, PipelineWorker
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import (
    LLMContextAggregatorPair,
    LLMUserAggregatorParams,
)
from pipecat.services.openai.llm import OpenAILLMService
from pipecat.services.piper.tts import PiperTTSService
from pipecat.turns.user_stop import SpeechTimeoutUserTurnStopStrategy
from pipecat.turns.user_turn_strategies import UserTurnStrategies
from pipecat.workers.runner import WorkerRunner
from pydantic import ValidationError

from kit import Kit, Question
from model_server import ModelServer, serve
from moonshine import Moonshine
from room import Ear, Microphone

BREATH_SECONDS = 0.6
PATIENCE_SECONDS = 120
# A model server that is further than this from Teddy's speed makes the comparison void.
SPEED_TOLERANCE = 0.1


class Peer:
    def __init__(self, kit: Kit, folder: Path, server: ModelServer) -> None:
        self._kit, self._folder, self._server = kit, folder, server
        self._microphone, self._ear, self._context = Microphone(), Ear(), LLMContext()
        child, toy = LLMContextAggregatorPair(self._context, user_params=turn_taking(kit))
        model = OpenAILLMService(api_key="none", base_url=f"{server.url}/v1")
        voice = PiperTTSService(
            download_dir=kit.files.voice.parent, settings=PiperTTSService.Settings(voice=kit.files.voice.stem)
        )
        pipeline = Pipeline([self._microphone, Moonshine(kit), child, model, voice, self._ear, toy])
        self.worker = PipelineWorker(pipeline, params=PipelineParams(audio_out_sample_rate=22_050))

    async def ask(self, question: Question) -> int:
        """Milliseconds from the end of the question to the first sound, after the history that Teddy had."""
        await self._server.cache(question.history)
        self._context.set_messages(cast(Any, self._kit.messages(question.history)))
        await asyncio.sleep(BREATH_SECONDS)
        samples, _ = soundfile.read(self._folder / question.file, dtype="int16")
        ended_at = await asyncio.wait_for(self._microphone.say(samples.tobytes()), PATIENCE_SECONDS)
        heard_at = await asyncio.wait_for(self._ear.next_sound(), PATIENCE_SECONDS)
        await self.worker.queue_frame(InterruptionFrame())
        await asyncio.sleep(BREATH_SECONDS)
        return round(1000 * (heard_at - ended_at))


def turn_taking(kit: Kit) -> LLMUserAggregatorParams:
    """Teddy's wait in all. Pipecat transcribes after the first 200 ms of it."""
    rest_of_wait = kit.end_of_turn_ms / 1000 - VAD_STOP_SECS
    return LLMUserAggregatorParams(
        vad_analyzer=SileroVADAnalyzer(params=VADParams(confidence=kit.voice_threshold, min_volume=0)),
        user_turn_strategies=UserTurnStrategies(
            stop=[SpeechTimeoutUserTurnStopStrategy(user_speech_timeout=rest_of_wait)]
        ),
    )


async def measure(kit: Kit, folder: Path, program: Path) -> tuple[list[int], float]:
    async with serve(program, kit) as server:
        speed = await server.tokens_per_second()
        peer, runner = Peer(kit, folder, server), WorkerRunner(handle_sigint=False)
        await runner.add_workers(peer.worker)
        running = asyncio.create_task(runner.run())
        try:
            # The first warms every engine, and is not counted.
            waits = [await peer.ask(question) for question in [kit.questions[0], *kit.questions]]
        finally:
            await peer.worker.cancel()
            await running
        return waits[1:], speed


def quantile(values: list[int], share: float) -> int:
    return sorted(values)[math.ceil(share * len(values)) - 1]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--server", type=Path, required=True, help="the llama-server program")
    options = parser.parse_args()
    warnings.simplefilter("ignore", DeprecationWarning)
    logger.remove()
    logger.add(sys.stderr, level="ERROR")
    try:
        kit = Kit.model_validate_json((options.folder / "kit.json").read_bytes())
        waits, speed = asyncio.run(measure(kit, options.folder, options.server))
    except ValidationError:
        parser.exit(2, f"{options.folder} does not hold what `teddy bench --save` writes.\n")
    except (OSError, aiohttp.ClientError) as error:
        parser.exit(2, f"Cannot time the peer: {str(error) or 'it gave no answer'}.\n")
    median, relative_speed = quantile(waits, 0.5), speed / kit.teddy.tokens_per_second.write
    is_fair = abs(relative_speed - 1) <= SPEED_TOLERANCE
    results = {
        "medianMs": median,
        "p95Ms": quantile(waits, 0.95),
        "tokensPerSecond": round(speed, 1),
        "speedOverTeddys": round(relative_speed, 2),
        "isFair": is_fair,
        "teddyMedianOverMedian": round(kit.teddy.median_ms / median, 2),
        "teddyP95OverMedian": round(kit.teddy.p95_ms / median, 2),
        "turnsMs": waits,
    }
    print(json.dumps(results))
    return 0 if is_fair else 1


if __name__ == "__main__":
    sys.exit(main())
