"""A coordinator on loopback, and its clients."""

import json
import re
import urllib.request

from session import PROGRAM_SECONDS


class Served:
    """As a context manager, it is killed on leaving the block."""

    def __init__(self, session):
        self.session = session
        self.data = session.folder()
        self.serve = session.start(session.command, "serve", "--port", 0, "--data", self.data, seconds=PROGRAM_SECONDS)

    def __enter__(self):
        ready = self.serve.wait_for(lambda: re.search(r"^ready (\S+)\n", self.serve.stdout.read_text(), re.MULTILINE))
        self.url = ready[1]
        self.token = (self.data / "token").read_text().strip()
        return self

    def __exit__(self, *failure):
        self.serve.__exit__(*failure)

    def client(self, *words, cores=()):
        pinned = ("taskset", "--cpu-list", ",".join(map(str, cores))) if cores else ()
        env = {"WARPTUNE_TOKEN": self.token, "WARPTUNE_DATA": str(self.session.folder())}
        return self.session.start(
            *pinned, self.session.command, *words, "--server", self.url, env=env, seconds=PROGRAM_SECONDS
        )

    def get(self, route):
        request = urllib.request.Request(
            f"{self.url}/api/v1/{route}", headers={"Authorization": f"Bearer {self.token}"}
        )
        with urllib.request.urlopen(request, timeout=10) as response:
            return json.load(response)

    def stored(self):
        return sum(sum(target["counts"].values()) for status in self.get("campaigns") for target in status["targets"])

    def wait_for_worker(self, label):
        self.serve.wait_for(
            lambda: any(each["label"] == label and each["state"] == "idle" for each in self.get("workers"))
        )
