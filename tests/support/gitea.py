"""A real Gitea on loopback."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from pathlib import Path

import requests

_SETTINGS = """\
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = http://127.0.0.1:{port}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
[security]
INSTALL_LOCK = true
[cron.update_checker]
ENABLED = false
"""


class Gitea:
    def __init__(self, program):
        with socket.socket() as probe:
            probe.bind(("127.0.0.1", 0))
            port = probe.getsockname()[1]
        self.home, self.url = Path(tempfile.mkdtemp(prefix="docgraft-gitea-")), f"http://127.0.0.1:{port}"
        self.api, self._repositories = f"{self.url}/api/v1", 0
        (self.home / "app.ini").write_text(_SETTINGS.format(port=port))
        # Gitea refuses to run as root, and another user may not be able to read the folder that it is in.
        command = [shutil.copy(program, self.home), "-w", self.home, "-c", self.home / "app.ini"]
        how = {"env": {"HOME": str(self.home), "USER": "nobody", "PATH": os.defpath}, "cwd": self.home}
        if os.geteuid() == 0:
            how |= {"user": "nobody", "group": "nogroup", "extra_groups": []}
            for path in (self.home, *self.home.iterdir()):
                shutil.chown(path, "nobody")

        def admin(*arguments):
            return subprocess.run(
                [*command, *arguments], check=True, capture_output=True, text=True, **how
            ).stdout

        admin("migrate")
        self.tokens = {}
        for user in ("maintainer", "bot", "stranger"):
            admin(
                "admin",
                "user",
                "create",
                "--username",
                user,
                "--email",
                f"{user}@example.invalid",
                "--random-password",
                "--must-change-password=false",
            )
            self.tokens[user] = admin(
                "admin", "user", "generate-access-token", "-u", user, "--scopes", "all", "--raw"
            ).split()[-1]
        self._process = subprocess.Popen(
            [*command, "web"], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, **how
        )
        for _ in range(300):
            try:
                requests.get(f"{self.url}/api/healthz", timeout=5).raise_for_status()
                return
            except requests.RequestException:
                time.sleep(0.2)
        self.stop()
        raise AssertionError("Gitea did not start")

    def new_repository(self):
        """The bot may write to it, but is no admin."""
        self._repositories += 1
        name, headers = f"kb{self._repositories}", {"Authorization": f"token {self.tokens['maintainer']}"}
        requests.post(
            f"{self.api}/user/repos", json={"name": name, "default_branch": "main"}, headers=headers
        ).raise_for_status()
        requests.put(
            f"{self.api}/repos/maintainer/{name}/collaborators/bot",
            json={"permission": "write"},
            headers=headers,
        ).raise_for_status()
        return f"maintainer/{name}"

    def stop(self):
        self._process.kill()
        self._process.wait()
        shutil.rmtree(self.home, ignore_errors=True)
