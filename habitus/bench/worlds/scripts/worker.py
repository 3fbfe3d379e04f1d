"""Serves one AppWorld world at a time: a line of JSON in, a line of JSON out, until its input closes.

The working directory is the AppWorld root. The argument is a scratch folder of this worker's own, because
loading a task wipes its output folder. All that is particular to AppWorld 0.1 is here.
"""

import json
import os
import sys
import traceback
from collections import defaultdict
from decimal import Decimal
from typing import Any

from appworld import AppWorld


class Worker:
    def __init__(self, scratch: str) -> None:
        self.scratch = scratch
        self.world: Any = None

    def load(self, task: str) -> dict[str, Any]:
        if self.world:
            self.world.close()  # or the last world would silently answer with this one's data
        self.world = None
        self.world = AppWorld(task, experiment_name=self.scratch, show_api_response_schemas=False)
        spec = self.world.task
        return {
            "instruction": spec.instruction,
            "user": {key: spec.supervisor[key] for key in ("first_name", "last_name", "email", "phone_number")},
            "now": spec.datetime.isoformat(),
            **self._wallet(spec.supervisor.email),
        }

    def docs(self) -> list[Any]:
        return [doc for app in self.world.task.api_docs.values() for doc in app.values()]

    def call(self, app: str, api: str, args: dict[str, Any]) -> tuple[int, Any]:
        response = self.world.requester._request(app, api, raise_on_failure=False, **args)
        return response.status_code, response.json()

    def evaluate(self) -> bool:
        if not self.world.task_completed():
            self.call("supervisor", "complete_task", {})
        # Direct calls save nothing, and the evaluation reads what was saved.
        self.world._save_state(self.world.output_db_home_path_on_disk)
        return bool(self.world.evaluate().success)

    def _wallet(self, email: str) -> dict[str, Any]:
        """The user's cards, and what each person has been sent so far."""
        venmo = self.world.models.venmo
        user = venmo.User.find_one(email=email)
        totals: dict[str, Decimal] = defaultdict(Decimal)
        for payment in venmo.Transaction.find_all(sender_id=user.id) if user else ():
            totals[payment.receiver.email] += Decimal(str(payment.amount))
        cards = venmo.PaymentCard.find_all(user_id=user.id) if user else ()
        return {
            "card_names": {card.id: card.card_name for card in cards},
            "prior_totals": {receiver: float(total) for receiver, total in totals.items()},
        }


def main() -> None:
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)  # whatever the engine prints must not land among the replies
    worker = Worker(sys.argv[1])
    for line in sys.stdin:
        method, *arguments = json.loads(line)
        try:
            reply = {"result": getattr(worker, method)(*arguments)}
        except Exception as error:
            reply = {"error": traceback.format_exception_only(error)[-1].strip()}
        print(json.dumps(reply), file=replies, flush=True)


if __name__ == "__main__":
    main()
