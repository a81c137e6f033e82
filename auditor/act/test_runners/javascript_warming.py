"""What vitest and jest share when they stay warm."""

import shutil
from pathlib import Path

from auditor.act.test_runners.shape import Launch


def install(script: str, launch: Launch) -> Path:
    """Puts one of our scripts where the runner can load it, and gives that place."""
    for name in (script, "warm_requests.cjs"):
        shutil.copy(Path(__file__).with_name(name), launch.scratch / name)
    return launch.scratch / script
