"""Plays episodes on AppWorld as it comes, in its own environment: a line of JSON in, a line of JSON out.

A request is a task and its calls. The reply has each call's status and body, and the verdict.
"""

import json
import os
import sys
from typing import Any

from appworld import AppWorld


def play(task: str, calls: list[tuple[str, str, dict[str, Any]]]) -> dict[str, Any]:
    replies = []
    with AppWorld(task, experiment_name=sys.argv[1], show_api_response_schemas=False) as world:
        for app, api, args in calls:
            response = world.requester._request(app, api, raise_on_failure=False, **args)
            replies.append([response.status_code, response.json()])
        world._save_state(world.output_db_home_path_on_disk)  # direct calls save nothing
        return {"replies": replies, "completed": world.evaluate().success}


def main() -> None:
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    for line in sys.stdin:
        print(json.dumps(play(*json.loads(line))), file=replies, flush=True)


if __name__ == "__main__":
    main()
