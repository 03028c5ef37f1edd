"""The one place where what earlier releases stored is upgraded.

Pickles of formats 1 and 2 name the modules that their classes were in. The finder below stands in
for those that are gone. It is asked only when every other way to import a module has failed.
"""

from __future__ import annotations

from importlib.machinery import ModuleSpec
from types import ModuleType


class MovedModules:
    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if not name.startswith("wekabridge."):
            return None
        from wekabridge._migrations.moved import MOVED

        if not any(f"wekabridge.{old}.".startswith(f"{name}.") for old in MOVED):
            return None
        return ModuleSpec(name, self, is_package=True)  # type: ignore[arg-type]

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        from wekabridge._migrations.moved import classes_in

        vars(module).update(classes_in(module.__name__.removeprefix("wekabridge.")))
