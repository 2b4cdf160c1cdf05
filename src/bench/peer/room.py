"""A microphone that is spoken to in real time, and an ear at the speaker."""

import asyncio
import time

import numpy as np
from pipecat.frames.frames import InputAudioRawFrame, OutputAudioRawFrame, StartFrame
from pipecat.transports.base_input import BaseInputTransport
from pipecat.transports.base_output import BaseOutputTransport
from pipecat.transports.base_transport import TransportParams

HEARING_RATE = 16_000
FRAME_BYTES = 1024
BYTES_A_SECOND = 2 * HEARING_RATE
# Within 34 dB of the voice's peak, which is how Teddy's first sound is judged.
AUDIBLE = 32_768 / 50


class Microphone(BaseInputTransport):
    def __init__(self) -> None:
        super().__init__(TransportParams(audio_in_enabled=True))
        self._unspoken = b""
        self._ended_at: asyncio.Queue[float] = asyncio.Queue()

    async def start(self, frame: StartFrame) -> None:
        await super().start(frame)
        await self.set_transport_ready(frame)
        self.create_task(self._capture())

    async def say(self, pcm: bytes) -> float:
        """Returns the time of the last sample."""
        self._unspoken = pcm
        return await self._ended_at.get()

    async def _capture(self) -> None:
        captured_at = time.monotonic()
        while True:
            due_at = captured_at + FRAME_BYTES / BYTES_A_SECOND
            await asyncio.sleep(due_at - time.monotonic())
            spoken, self._unspoken = self._unspoken[:FRAME_BYTES], self._unspoken[FRAME_BYTES:]
            if spoken and not self._unspoken:
                self._ended_at.put_nowait(captured_at + len(spoken) / BYTES_A_SECOND)
            await self.push_audio_frame(InputAudioRawFrame(spoken.ljust(FRAME_BYTES, b"\0"), HEARING_RATE, 1))
            captured_at = due_at


class Ear(BaseOutputTransport):
    """It has no buffer, which favours the peer: Teddy is charged 100 ms for its speaker's."""

    def __init__(self) -> None:
        super().__init__(TransportParams(audio_out_enabled=True))
        self._heard_at: asyncio.Future[float] | None = None

    async def start(self, frame: StartFrame) -> None:
        await super().start(frame)
        await self.set_transport_ready(frame)

    async def next_sound(self) -> float:
        self._heard_at = asyncio.get_running_loop().create_future()
        return await self._heard_at

    async def write_audio_frame(self, frame: OutputAudioRawFrame) -> bool:
        samples = np.frombuffer(frame.audio, np.int16).astype(np.float32)
        audible = np.flatnonzero(np.abs(samples) >= AUDIBLE)
        if audible.size > 0 and self._heard_at and not self._heard_at.done():
            self._heard_at.set_result(time.monotonic() + int(audible[0]) / frame.sample_rate)
        await asyncio.sleep(samples.size / frame.sample_rate)
        return True
