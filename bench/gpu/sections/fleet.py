"""The lookup campaign through `serve`, a separate `worker` and `submit --wait`, all on loopback.

Once the API counts half the results, the worker gets SIGKILL and a new one is started. Every variant must end with
exactly one result, and that result must be `passed`.
"""

import json
import re
import socket
import time
import urllib.request

from campaign import label, lookup


def run(session, sheet):
    campaign = lookup()
    total = 256 if session.smoke else len(campaign.configs())
    search = ("random", "--budget", total) if session.smoke else ("exhaustive",)
    data = session.folder()
    with session.start(session.command, "serve", "--port", free_port(), "--data", data) as serve:
        url = serve.wait_for(lambda: re.search(r"^ready (\S+)\n", serve.stdout.read_text(), re.MULTILINE))[1]
        token = (data / "token").read_text().strip()

        def client(*words):
            env = {"WARPTUNE_TOKEN": token, "WARPTUNE_DATA": str(session.folder())}
            return session.start(session.command, *words, "--server", url, env=env)

        with (
            client("worker") as worker,
            client("submit", campaign.path, "--wait", "--json", "--strategy", *search) as submit,
        ):
            submit.wait_for(lambda: stored(url, token) >= total // 2)
            # The worker alone: its compilers and its device process must notice by themselves.
            worker.process.kill()
            killed = time.monotonic()
            sheet.add("results stored when the worker was killed", stored(url, token), at_most=total - 1)
            with client("worker"):
                finished = submit.finish()
                sheet.add("from the kill to the end, s", time.monotonic() - killed)
        sheet.add("submit --wait, s", finished.seconds)
        sheet.details.update(state=finished.document["state"], counts=finished.target["counts"])
        results = client("results", "lookup", "--json").finish().document
    passed = {label(result["config"]) for result in results if result["status"] == "passed"}
    sheet.add("variants passed", len(passed), at_least=total)
    sheet.add("results repeated or failed", len(results) - len(passed), at_most=0)


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def stored(url, token):
    request = urllib.request.Request(f"{url}/api/v1/campaigns", headers={"Authorization": f"Bearer {token}"})
    with urllib.request.urlopen(request, timeout=10) as response:
        return sum(sum(target["counts"].values()) for status in json.load(response) for target in status["targets"])
