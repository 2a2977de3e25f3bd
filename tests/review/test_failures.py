import os
import re
import subprocess
import sys

import pytest

from support import STORAGE, STORAGE_BRIEF, brief_of, fixture, item

FILES = {
    "docgraft.toml": '[pull_requests]\nlabels = ["daily"]\nreviewers = ["maintainer"]\n',
    STORAGE: fixture(STORAGE),
    STORAGE_BRIEF: fixture(STORAGE_BRIEF),
}
DAY = ("--date", "2026-03-03")


def opening(new_team):
    return new_team(FILES)


def reviewing(new_team):
    team = new_team(FILES)
    team.propose(*DAY)
    team.edit("last hour", "past hour", 1)
    team.tick("quaystone-5.0", False)
    team.comment("/docgraft move 2603.90412 1.3")
    return team


def closing(new_team):
    team = new_team(FILES)
    team.propose(*DAY)
    team.comment("\n".join(f"/docgraft drop {one}" for one in team.boxes()))
    return team


def state(team):
    pull = team.pull()
    body = re.sub(r"http\S+|docgraft:state .*", "", pull["body"])
    commits = team.git("log", "--format=%s %T", team.branch())
    return (
        team.pulls("all"),
        pull["state"],
        pull["labels"],
        pull["requested_reviewers"],
        body,
        commits,
        team.answers(),
        team.status(),
    )


@pytest.mark.parametrize("fault", ["error", "limit", "timeout", "lost"])
@pytest.mark.parametrize("story", [opening, reviewing, closing])
def test_next_run_ends_as_an_undisturbed_one_whichever_call_failed(new_team, story, fault):
    calm = story(new_team)
    start = len(calm.hub.calls)
    calm.propose(*DAY)
    calls = calm.hub.calls[start:]
    assert len(calls) > 4
    for index, call in enumerate(calls):
        team = story(new_team)
        team.hub.faults[start + index] = fault
        failed = team.propose(*DAY, code=None, DOCGRAFT_TIMEOUT="1" if fault == "timeout" else "30")
        assert (team.hub.faults, failed.code in (0, 3)) == ({}, True), call
        team.propose(*DAY)
        assert state(team) == state(calm), call


@pytest.mark.parametrize("story", [opening, reviewing])
def test_another_run_may_overtake_this_one_at_any_call(new_team, story):
    calm = story(new_team)
    start = len(calm.hub.calls)
    calm.propose(*DAY)
    for index in range(start, len(calm.hub.calls)):
        team = story(new_team)
        other, codes = team.clone(team.folder / "other"), []

        def overtake(_call, team=team, other=other, index=index, codes=codes):
            if len(team.hub.calls) == index + 1:
                command = [sys.executable, "-m", "docgraft", "propose", *DAY]
                codes.append(
                    subprocess.run(
                        command, cwd=other, env=os.environ | team.env, capture_output=True
                    ).returncode
                )

        team.hub.before = overtake
        team.propose(*DAY)
        assert (codes, state(team)) == ([0], state(calm)), calm.hub.calls[index]


def test_commit_and_tick_that_arrive_during_a_run_are_not_lost(team):
    team.tick("quaystone-5.0", False)
    pending = {
        ".git/git-receive-pack": lambda: team.edit("last hour", "past hour", 1),
        "/pulls/1": lambda: team.tick("2603.90412", False),
    }
    team.hub.before = lambda call: pending.pop(call[1], lambda: None)()
    team.propose()
    assert (pending, "past hour" in team.text()) == ({}, True)
    assert team.boxes() == {"2603.90412": False, "2603.91177": True, "quaystone-5.0": False}
    assert "Spillway" not in team.text()


def test_lists_longer_than_a_page(team):
    team.hub.page_size = 2
    for day in range(4, 10):
        team.push(
            {
                f"inbox/a/2026-03-0{day}-storage-e1prep.json": brief_of(
                    item(f"Day{day}", "1.1"), date=f"2026-03-0{day}"
                )
            }
        )
        team.propose("--date", f"2026-03-0{day}")
    for number in (2, 3, 4):
        team.set_state("closed", number)
        team.comment("Chatter.")
    team.comment("/docgraft drop 2603.91177")
    team.propose("--date", "2026-03-04")
    assert (team.pulls(), team.answers()) == ([1, 5, 6, 7], ["Dropped `2603.91177`."])
