"""Findings of many files, with one line for each cause."""

from collections.abc import Iterable

from msgspec.structs import replace

from ctxlint.engine.report import Finding, Headline, worst_first
from ctxlint.engine.summary.result import Fault
from ctxlint.levels import rank


class Faults:
    def __init__(self) -> None:
        self._faults: dict[str, Fault] = {}
        self._worst: dict[str, tuple[int, float, int]] = {}

    def add(self, path: str, findings: Iterable[Finding | Headline], counted: float = 1) -> None:
        """`counted` is the share of the file's calls that no other file has been charged for."""
        for finding in findings:
            cause = finding.cause
            fault = self._faults.get(cause)
            files, cost = (fault.files, fault.cost) if fault else (0, None)
            if fault is None or worst_first(finding) < self._worst[cause]:
                self._worst[cause] = worst_first(finding)
                fault = Fault(
                    finding.rule, finding.severity, finding.message, finding.fix, 0, None, path, cause
                )
            if finding.cost is not None:
                cost = (cost or 0) + finding.cost * counted
            self._faults[cause] = replace(fault, files=files + 1, cost=cost)

    def worst_first(self) -> tuple[Fault, ...]:
        return tuple(
            sorted(self._faults.values(), key=lambda one: (rank(one.severity), -(one.cost or 0), -one.files))
        )
