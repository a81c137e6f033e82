"""What a change did to the config, so that a reviewer need not look it up."""

from auditor.model.config import Check, Config


def changed_keys(old: Config, new: Config) -> list[str]:
    keys = [key for key in Config._fields if key != "checks" and getattr(old, key) != getattr(new, key)]
    for name in {**old.checks, **new.checks}:
        if name not in new.checks:
            keys.append(f"checks.{name} removed")
        elif name not in old.checks:
            keys.append(f"checks.{name} added")
        else:
            for key in Check._fields:
                if getattr(old.checks[name], key) != getattr(new.checks[name], key):
                    keys.append(f"checks.{name}.{key}")
    return keys
