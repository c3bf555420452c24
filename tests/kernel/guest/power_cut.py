"""Runs in the guest: says what it finds on the disk, then writes without end, saying what was saved."""

import json
from itertools import count

from tests.kernel.guest.disk import DISK, mount
from tests.server import Server

if __name__ == "__main__":
    mount()
    box = Server(DISK / "data")
    state = box.state
    notices = [notice for notice in state["notices"] if "lamp" not in notice]
    print(json.dumps({"found": state["revision"], "code": box.code, "notices": notices}), flush=True)
    if not state["game"]:
        box.plays("ratslap")
    for _ in count():
        if (state := box.do("start_game", game="rat_hiders"))["saved"]:
            print(json.dumps({"saved": state["revision"]}), flush=True)
