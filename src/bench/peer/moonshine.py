"""Teddy's Moonshine files as a pipecat service. Pipecat's own can load only what it downloads."""

import asyncio
from collections.abc import AsyncGenerator

import numpy as np
import onnxruntime
from pipecat.frames.frames import Frame, TranscriptionFrame
from pipecat.services.settings import STTSettings
from pipecat.services.stt_service import SegmentedSTTService
from pipecat.utils.time import time_now_iso8601
from tokenizers import Tokenizer

from kit import Kit

START, END = 1, 2
MOST_TOKENS = 84


class Moonshine(SegmentedSTTService):
    def __init__(self, kit: Kit) -> None:
        super().__init__(settings=STTSettings(model="moonshine", language=None), ttfs_p99_latency=1.0)
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = kit.threads
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.add_session_config_entry("session.disable_quant_qdq", "1")
        self._encoder = onnxruntime.InferenceSession(kit.files.encoder, options)
        self._decoder = onnxruntime.InferenceSession(kit.files.decoder, options)
        self._tokenizer = Tokenizer.from_file(str(kit.files.tokenizer))

    @property
    def wants_wav_segments(self) -> bool:
        return False

    async def run_stt(self, audio: bytes) -> AsyncGenerator[Frame | None, None]:
        text = await asyncio.to_thread(self._transcribe, audio)
        yield TranscriptionFrame(text, "child", time_now_iso8601())

    def _transcribe(self, audio: bytes) -> str:
        samples = np.frombuffer(audio, np.int16).astype(np.float32)[None] / 32768
        [encoded] = self._encoder.run(None, {"input_values": samples})
        cache = {
            each.name: np.zeros((1, each.shape[1], 0, each.shape[3]), np.float32)
            for each in self._decoder.get_inputs()
            if each.name.startswith("past_key_values")
        }
        wanted = ["logits", *(name.replace("past_key_values", "present") for name in cache)]
        tokens = [START]
        while tokens[-1] != END and len(tokens) < MOST_TOKENS:
            is_first = len(tokens) == 1
            step = {"input_ids": [tokens[-1:]], "use_cache_branch": [not is_first]}
            logits, *present = self._decoder.run(wanted, {**cache, **step, "encoder_hidden_states": encoded})
            cache |= {k: v for k, v in zip(cache, present, strict=True) if is_first or ".decoder." in k}
            if is_first:
                logits[0, -1, END] = -np.inf
            tokens.append(int(logits[0, -1].argmax()))
        return str(self._tokenizer.decode(tokens))
