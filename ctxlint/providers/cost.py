"""What one token of a call costs, given its size, its date and how it was served."""

from msgspec import Struct

from ctxlint.model import Call, Service
from ctxlint.providers.catalogue import Model
from ctxlint.providers.model_names import region_in
from ctxlint.providers.prices import ANY_SIZE, Billing, Prices

_TIER_NAMES = {"fast": "priority"}  # what an OpenAI request may call it
_ANY_REGION = (None, "global", "not_available")


class Rates(Struct, frozen=True):
    """Dollars for one token of this call."""

    plain: float
    read: float
    write: float
    write_long: float  # for the longer of the provider's two cache lifetimes
    output: float | None  # None where no source gives it
    sizes: range = ANY_SIZE  # the input tokens for which the call would have these rates

    def cost(self, total: float, read: float, written: float, written_long: float = 0) -> float:
        """The cost of the input. `written_long` is a part of `written`, and all are parts of `total`."""
        written_long = min(written, written_long)
        writes = (written - written_long) * self.write + written_long * self.write_long
        return read * self.read + writes + max(0, total - read - written) * self.plain


def rates_for(model: Model, call: Call, total: int) -> Rates | None:
    """The rates of a call with `total` input tokens, or None where no source gives them."""
    if call.is_turned_away:
        return Rates(0.0, 0.0, 0.0, 0.0, 0.0)
    prices = next((prices for prices in model.prices if prices.hold_at(call.time)), None)
    service = _service(model, call)
    if prices is None or (service.speed == "fast" and "fast" not in prices.tiers):
        return None
    (price, sizes), billing = prices.for_size(total), model.profile.billing
    scale = _service_factor(prices, billing, service) / 1e6
    if prices.off_peak and call.time is not None:
        scale *= prices.off_peak.factor_at(call.time)
    read = price.input * billing.read if price.cache_read is None else price.cache_read
    write = price.input * billing.write if price.cache_write is None else price.cache_write
    write_long = price.cache_write_long or (price.input * billing.long_write if billing.long_write else write)
    output = price.thinking_output if call.settings.thinking and price.thinking_output else price.output
    return Rates(
        price.input * scale, read * scale, write * scale, write_long * scale, output and output * scale, sizes
    )


def _service(model: Model, call: Call) -> Service:
    """What the reply reports, else what the request asked for. Only the request shows some batches."""
    asked, served = call.settings.service, call.usage.service if call.usage else Service()
    return Service(
        tier="batch" if asked.tier == "batch" else served.tier or asked.tier,
        speed=served.speed or asked.speed,
        region=served.region or asked.region or region_in(model.name) or region_in(call.host),
    )


def _service_factor(prices: Prices, billing: Billing, service: Service) -> float:
    factors: dict[str | None, float] = {"batch": billing.batch}
    factors.update(prices.tiers.items())
    tier = factors.get(_TIER_NAMES.get(service.tier or "", service.tier), 1)
    region = 1 if service.region in _ANY_REGION else prices.regional or billing.regional
    return tier * factors.get(service.speed, 1) * region
