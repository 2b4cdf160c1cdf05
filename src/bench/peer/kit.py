"""What `teddy bench --save` wrote: the questions, and the conditions to share."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel


class Record(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, frozen=True)


class Exchange(Record):
    heard: str
    said: str


class Files(Record):
    language: Path
    encoder: Path
    decoder: Path
    tokenizer: Path
    voice: Path


class Persona(Record):
    instructions: str
    examples: list[Exchange]


class Question(Record):
    file: str
    history: list[Exchange]


class SpeedTest(Record):
    prompt: str
    tokens: int


class Speed(Record):
    write: float


class TeddyResults(Record):
    median_ms: float
    p95_ms: float
    tokens_per_second: Speed


class Kit(Record):
    version: Literal[1]
    files: Files
    persona: Persona
    threads: int
    end_of_turn_ms: int
    voice_threshold: float
    speed_test: SpeedTest
    questions: list[Question]
    teddy: TeddyResults

    def messages(self, history: list[Exchange]) -> list[dict[str, str]]:
        messages = [{"role": "system", "content": self.persona.instructions}]
        for exchange in [*self.persona.examples, *history]:
            messages.append({"role": "user", "content": exchange.heard})
            messages.append({"role": "assistant", "content": exchange.said})
        return messages
