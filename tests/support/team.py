"""A team, its repository on a forge, and the things that its people do."""

import base64
import json
import os
import re
import time
from contextlib import suppress
from unittest import mock
from urllib.error import HTTPError
from urllib.request import Request, urlopen

from support import STORAGE, docgraft, facts_of, git, write
from support.standin import REPOSITORY, StandIn


class Team:
    """`desk` is a person's clone, and `runner` the bot's."""

    def __init__(self, folder, gitea=None, prefix="", over_http=True):
        self.folder, self.desk, self.runner, self.document = (
            folder,
            folder / "desk",
            folder / "runner",
            STORAGE,
        )
        if gitea:
            self.hub, self.server, self.repository, self.tokens = (
                None,
                gitea,
                gitea.new_repository(),
                gitea.tokens,
            )
        else:
            git(folder, "init", "-q", "--bare", "-b", "main", "origin.git")
            self.hub = self.server = StandIn(folder / "origin.git", prefix)
            self.repository = REPOSITORY
            self.tokens = {
                user: f"secret-of-{user}" for user in ("bot", "maintainer", "stranger", "other", "third")
            }
        self.remote = f"{self.server.url}/{self.repository}.git" if over_http else str(self.hub.bare)
        self.env = {
            "GITHUB_TOKEN": self.tokens["bot"],
            "GITHUB_REPOSITORY": self.repository,
            "GITHUB_API_URL": self.server.api,
            "GITHUB_SERVER_URL": self.server.url,
        }
        self._login = (
            "http.extraheader=Authorization: Basic "
            + base64.b64encode(f"maintainer:{self.tokens['maintainer']}".encode()).decode()
        )

    def start(self, files):
        git(self.folder, "init", "-q", "-b", "main", "desk")
        git(self.desk, "remote", "add", "origin", self.hub.bare if self.hub else self.remote)
        write(self.desk, files)
        self._publish("main", "Start")
        self.clone(self.runner)
        if not self.hub:
            self._when_ready("GET", "/pulls")
        return self

    def clone(self, folder, *flags):
        git(self.folder, "-c", self._login, "clone", "-q", *flags, self.remote, folder)
        return folder

    def run(self, *arguments, cwd=None, code=0, **env):
        with mock.patch.dict(os.environ, self.env | env):
            return docgraft(*arguments, cwd=cwd or self.runner, code=code)

    def propose(self, *arguments, **how):
        return self.run("propose", *arguments, **how)

    def call(self, method, path, body=None, user="maintainer"):
        headers = {"Authorization": f"token {self.tokens[user]}", "Content-Type": "application/json"}
        request = Request(
            f"{self.server.api}/repos/{self.repository}{path}",
            body and json.dumps(body).encode(),
            headers,
            method=method,
        )
        with urlopen(request) as reply:
            return json.loads(reply.read() or "null")

    def git(self, *arguments):
        """Ask about the forge's branches, by their plain names."""
        if self.hub:
            return git(self.hub.bare, *arguments)
        git(self.folder, "init", "-q", "--bare", "mirror.git")
        git(
            self.folder / "mirror.git",
            "-c",
            self._login,
            "fetch",
            "-q",
            self.remote,
            "+refs/heads/*:refs/heads/*",
        )
        return git(self.folder / "mirror.git", *arguments)

    def pull(self, number=1):
        return self.call("GET", f"/pulls/{number}")

    def pulls(self, state="open"):
        if self.hub:
            return [number for number, pull in self.hub.pulls.items() if state in ("all", pull["state"])]
        return sorted(pull["number"] for pull in self.call("GET", f"/pulls?state={state}"))

    def branch(self, number=1):
        return self.pull(number)["head"]["ref"] if number else "main"

    def head(self, number=1):
        return self.git("rev-parse", self.branch(number)).strip()

    def text(self, number=1):
        """The document in a pull request, or with 0 on the base."""
        return self.git("show", f"{self.branch(number)}:{self.document}")

    def facts(self, number=1):
        return facts_of(self.text(number))

    def status(self, number=1):
        statuses = self.call("GET", f"/commits/{self.head(number)}/statuses")
        newest = max(statuses, key=lambda one: one.get("id", 0), default={})
        return newest.get("state") or newest.get("status")

    def boxes(self, number=1):
        return {
            item: mark == "x"
            for mark, item in re.findall(r"- \[(.)\] .*docgraft:item (\S+)", self.pull(number)["body"])
        }

    def answers(self, number=1):
        if self.hub:
            comments = [comment for on, comment in self.hub.comments.values() if on == number]
        else:
            comments = self.call("GET", f"/issues/{number}/comments")
        return [
            comment["body"].partition("\n")[2] for comment in comments if comment["user"]["login"] == "bot"
        ]

    def describe(self, number, change):
        self.call("PATCH", f"/pulls/{number}", {"body": change(self.pull(number)["body"])})

    def tick(self, item, on, number=1):
        box = rf"- \[.\](?= .*docgraft:item {re.escape(item)} )"
        # A browser sends CRLF.
        self.describe(
            number,
            lambda body: (
                re.sub(box, "- [x]" if on else "- [ ]", body).replace("\r\n", "\n").replace("\n", "\r\n")
            ),
        )

    def comment(self, text, number=1, user="maintainer"):
        self.call("POST", f"/issues/{number}/comments", {"body": text}, user)

    def set_state(self, state, number=1):
        self.call("PATCH", f"/pulls/{number}", {"state": state})

    def merge(self, number=1, method="squash"):
        if self.hub:
            return self.call("PUT", f"/pulls/{number}/merge", {"merge_method": method})
        return self._when_ready("POST", f"/pulls/{number}/merge", {"Do": method})

    def _when_ready(self, *call):
        """Gitea takes in a push, and works out whether it can merge, in the background."""
        for _ in range(100):
            with suppress(HTTPError):
                return self.call(*call)
            time.sleep(0.3)
        return self.call(*call)

    def checkout(self, branch="main"):
        git(self.desk, "-c", self._login, "fetch", "-q", "origin")
        git(self.desk, "checkout", "-q", "-B", branch, f"origin/{branch}")
        return self.desk

    def push(self, files, branch="main"):
        write(self.checkout(branch), files)
        return self._publish(branch, "A person's change")

    def edit(self, old, new, number=0):
        """Commit a change to the document, on a pull request's branch or with 0 on the base."""
        text = self.text(number)
        assert old in text
        return self.push({self.document: text.replace(old, new, 1)}, self.branch(number))

    def _publish(self, branch, message):
        git(self.desk, "add", "-A")
        git(self.desk, "commit", "-qm", message)
        git(self.desk, "-c", self._login, "push", "-q", "origin", branch)
        return git(self.desk, "rev-parse", "HEAD").strip()

    def writes(self, since=0):
        return [call for call in self.hub.calls[since:] if call[0] != "GET"]
