"""Points from the papers that can stand in the same plot as a group's."""

import functools
import json
from typing import Any

from gfsim.groups import PUBLISHED, Group
from gfsim.program import CONFIGS


@functools.cache
def _sources() -> list[dict[str, Any]]:
    overlay = json.loads((CONFIGS / "published" / "plots" / "overlay.json").read_bytes())
    return list(overlay["sources"])


def points_for(group: Group) -> list[dict[str, Any]]:
    """Those of the same operation and field. Each has just the fields that its paper prints."""
    return [
        {
            **point,
            "standing": PUBLISHED,
            "technology": source["technology"],
            "source": f"{source['authors']}, “{source['title']}”, Table {source['table']}",
        }
        for source in _sources()
        for point in source["points"]
        if group.common == {"op": source["op"], "m": point["m"]}
    ]
