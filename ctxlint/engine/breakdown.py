"""Input cost over many calls, by section, by tool and by MCP server."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping

from msgspec import Struct

from ctxlint.measure.measured import MeasuredCall, MeasuredThread
from ctxlint.measure.sections import Section
from ctxlint.measure.spending import Spending, ToolPart, server_of, spending
from ctxlint.model import Kind


class Row(Struct, frozen=True, omit_defaults=True):
    """Sections, tools and servers hold input alone. Models, days and files include output."""

    name: str
    tokens: int
    cost: float
    calls: int | None = None  # to the model; for a tool or a server, to it
    unpriced_calls: int | None = None
    # A tool's or a server's cost is these two, and that of the arguments.
    definitions_cost: float | None = None
    results_cost: float | None = None


class Breakdown:
    def __init__(self) -> None:
        self._sections: dict[Section, list[float]] = defaultdict(lambda: [0, 0])
        self._tools: dict[ToolPart, list[float]] = defaultdict(lambda: [0, 0])
        self._tool_calls = Counter[str]()

    def add(self, spending: Spending, tool_calls: Mapping[str, int]) -> None:
        for section, (tokens, cost) in spending.sections.items():
            sums = self._sections[section]
            sums[0] += tokens
            sums[1] += cost
        for part, (tokens, cost) in spending.tools.items():
            sums = self._tools[part]
            sums[0] += tokens
            sums[1] += cost
        self._tool_calls.update(tool_calls)

    def rows(self) -> dict[str, list[Row]]:
        return {"section": self.by_section(), "tool": self.by_tool(), "server": self.by_server()}

    def by_section(self) -> list[Row]:
        return costliest_first(
            Row(name, round(tokens), cost) for name, (tokens, cost) in self._sections.items()
        )

    def by_tool(self) -> list[Row]:
        return self._grouped(lambda tool: tool)

    def by_server(self) -> list[Row]:
        return self._grouped(server_of)

    def _grouped(self, group_of: Callable[[str], str | None]) -> list[Row]:
        tokens: dict[str, float] = defaultdict(float)
        costs: dict[str, dict[Kind, float]] = defaultdict(lambda: defaultdict(float))
        for (tool, kind), (own_tokens, cost) in self._tools.items():
            if group := group_of(tool):
                tokens[group] += own_tokens
                costs[group][kind] += cost
        calls = Counter[str | None]()
        for tool, count in self._tool_calls.items():
            calls[group_of(tool)] += count
        return costliest_first(
            Row(
                name,
                round(tokens[name]),
                sum(parts.values()),
                calls=calls[name],
                definitions_cost=parts["tool"],
                results_cost=parts["tool_result"],
            )
            for name, parts in costs.items()
        )


def spending_by_call(
    thread: MeasuredThread, mask: Callable[[str], str]
) -> Iterator[tuple[Spending, Mapping[str, int]]]:
    """Each call's spending, and the tool calls that it is the first to send. Names are masked."""
    tool_calls: dict[MeasuredCall, dict[str, int]] = {call: {} for call in thread.calls}
    for block in thread.blocks("tool_call"):
        own, name = tool_calls[thread.first_call(block)], mask(block.name or "")
        own[name] = own.get(name, 0) + 1
    return zip(spending(thread, mask), tool_calls.values(), strict=True)


def costliest_first(rows: Iterable[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: (-row.cost, -row.tokens, row.name))
