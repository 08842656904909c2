"""Windows and prices by model name."""

from msgspec import Struct


class Prices(Struct, frozen=True):
    """Dollars for a million input tokens."""

    input: float
    cache_read: float | None = None
    cache_write: float | None = None
    cache_write_1h: float | None = None


class Model(Struct, frozen=True):
    name: str  # without dates or gateway prefixes, as in claude-sonnet-4-5
    family: str  # openai, claude, gemini, deepseek or other
    window: int | None = None  # the most input that it accepts
    prices: Prices | None = None


class ModelOverride(Struct, frozen=True, forbid_unknown_fields=True):
    """A user's correction to a model, or a new one. Prices are dollars for a million tokens."""

    like: str | None = None  # a known model that gives the tokenizer, cache rules and other defaults
    window: int | None = None
    input_price: float | None = None
    cache_read_price: float | None = None
    cache_write_price: float | None = None
