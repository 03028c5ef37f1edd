"""The options that say what to compare, and the command that trains one of those."""

from __future__ import annotations

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any

from wekabridge.cli._idle import warn_of_idle
from wekabridge.cli._options import Reading, Splitting
from wekabridge.cli._printing import typed_command

if TYPE_CHECKING:
    from wekabridge.comparison import Pick


@dataclass
class Lineup:
    remedies: tuple[str, ...]
    bases: tuple[str, ...]
    schemes: tuple[str, ...]

    @cached_property
    def models(self) -> dict[str, str]:
        from wekabridge.comparison import distinctly_named
        from wekabridge.evaluation import name_of

        pairs = []
        for text in self.schemes:
            name, equals, rest = text.partition("=")
            is_named = equals and name.strip() and " -" not in name  # or = is inside an option
            pairs.append((name.strip(), rest.strip()) if is_named else (name_of(text), text))
        return distinctly_named(pairs)

    @property
    def keywords(self) -> dict[str, Any]:
        base = self.bases[0] if len(self.bases) == 1 else list(self.bases)
        return {
            "models": self.models or None,
            "remedies": list(self.remedies) or None,
            "base": base,
        }

    @cached_property
    def _pairings(self) -> dict[str, Any]:
        from wekabridge.comparison import pairings

        has_none = self.schemes and not self.remedies
        return {} if has_none else pairings(list(self.remedies) or None, list(self.bases))

    @property
    def study(self) -> dict[str, Any]:
        remedies = list(dict.fromkeys(pairing.remedy for pairing in self._pairings.values()))
        return {
            "remedies": remedies,
            "base": self.bases if remedies else None,
            "schemes": self.models,
        }

    def check(self, baseline: str | None) -> None:
        from wekabridge.comparison import check_baseline

        check_baseline(baseline, self._pairings, self.models)
        if not self._pairings and self.bases == ("J48",):  # any other base is refused
            warn_of_idle(["base"], "it is for the standard remedies, and --scheme replaces them")

    def training_command(
        self, data: str, costs: str | None, reading: Reading, splitting: Splitting, pick: Pick
    ) -> str:
        from wekabridge.jvm import parse
        from wekabridge.schemes import REMEDIES, has_costs

        pairing = self._pairings.get(pick.scheme)
        text = self.models[pick.scheme] if pairing is None else pairing.base
        words = ["--scheme", text]
        if pairing is not None:
            words = ["--remedy", pairing.remedy, *["--base", text] * (text != "J48")]
        needs_costs = has_costs(parse(text, "classifier")) or (
            pairing and REMEDIES[pairing.remedy].uses_costs
        )
        if costs is not None and (needs_costs or pick.at_threshold):
            words += ["--costs", costs, *["--threshold", "costs"] * pick.at_threshold]
        if reading.positive is not None and (pairing or pick.at_threshold):
            words += ["--positive", reading.positive]
        words += [*reading.flags, *(f"--type={name}=ignore" for name in splitting.columns)]
        return typed_command(["wekabridge", "train", data, *words, "--out", "model.wbm"])
