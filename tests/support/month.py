"""Thirty days of briefs, ticks, edits, merges and closes, with a model of what must come of them."""

import datetime as dt
import random
import re
from urllib.error import HTTPError

from docgraft.checks.document import check_document
from support import STORAGE, brief_of, fixture, item

FILES = {STORAGE: fixture(STORAGE), "docgraft.toml": 'compose = false\n[pull_requests]\nbase = "main"\n'}


class Month:
    def __init__(self, team, seed):
        self.team, self.random = team, random.Random(seed)
        self.items, self.home = {}, {}  # id to its JSON, and to the pull request that first had it
        self.dropped, self.kept, self.words, self.merges = set(), set(), {}, 0

    def run(self, days=30):
        for number in range(days):
            self._brief(dt.date(2026, 3, 3) + dt.timedelta(number))
            for pull in self.team.pulls():
                self._review(pull)
            self._settle(force=len(self.team.pulls()) > 2)
        while self.team.pulls():
            self._settle(force=True)
        self._judge()

    def _brief(self, day):
        pick, fresh = self.random, []
        for _ in range(pick.randint(1, 2)):
            number = len(self.items)
            name, paper = f"Work{number:02}x", pick.random() < 0.7
            registers = [{"series": pick.choice("CDO"), "text": f"Whether {name} holds up"}] * (
                pick.random() < 0.4
            )
            url = f"arXiv:2603.8{number:04}" if paper else f"https://example.org/{number}"
            fresh.append(url[6:] if paper else name.lower())
            self.items[fresh[-1]] = item(
                name,
                pick.choice(["1.1", "1.2", "1.3"]),
                url=url,
                points=[f"Claim of {name} stands"],
                registers=registers,
            )
        again = pick.sample(sorted(self.home), min(len(self.home), pick.randint(0, 1)))
        text = brief_of(*(self.items[one] for one in fresh + again), date=str(day))
        self.team.push({f"inbox/a/{day}-storage-e1prep.json": text})
        self.team.propose("--date", day)
        self.home |= dict.fromkeys(fresh, self.team.pulls()[-1])
        self.unseen = False

    def _review(self, pull):
        team, pick = self.team, self.random
        boxes = team.boxes(pull)
        one, roll = pick.choice(sorted(boxes)), pick.random()
        assert self.home[one] == pull
        name = self.items[one]["title"]
        if roll < 0.25 and one not in self.words:
            on = not boxes[one]
            team.tick(one, on, pull) if roll < 0.15 else team.comment(
                f"/docgraft {'keep' if on else 'drop'} {one}", pull
            )
            (self.dropped.discard if on else self.dropped.add)(one)
        elif 0.25 <= roll < 0.37 and boxes[one] and one not in self.words:
            self.words[one] = f"Claim of {name} was checked by a reviewer"
            team.edit(f"Claim of {name} stands", self.words[one], pull)
        else:
            return
        self.unseen = True

    def _settle(self, force):
        team, pick = self.team, self.random
        if not force and pick.random() < 0.4:
            return
        if self.unseen:
            team.propose()
        self.unseen = True
        if not team.pulls():
            return
        pull = pick.choice(team.pulls())
        own = {one for one, home in self.home.items() if home == pull}
        assert team.status(pull) == "success", team.answers(pull)
        if pick.random() < 0.2:
            team.set_state("closed", pull)
            self.dropped |= own
            return
        try:
            team.merge(pull, pick.choice(["merge", "squash"] + ["rebase"] * (not own & self.words.keys())))
        except HTTPError as error:
            raise AssertionError(f"pull request {pull} is green, but does not merge") from error
        self.kept |= own - self.dropped
        self.merges += 1

    def _judge(self):
        facts = self.team.facts(0)
        text = facts.document.text
        assert self.kept
        assert self.kept | self.dropped == self.items.keys()
        for one, spec in self.items.items():
            name = spec["title"]
            if one in self.kept:
                assert (text.count(f"**{name}**"), text.count(f"Whether {name}")) == (
                    1,
                    len(spec["registers"]),
                ), one
                assert self.words.get(one, "") in text
            else:
                assert name not in text, one
        assert re.findall(r"^- v1\.(\d+) ", text, re.M) == [str(n) for n in range(7, 9 + self.merges)]
        assert (facts.version, check_document(facts)) == (f"v1.{8 + self.merges}", [])
        assert all(
            [n for n, _ in one.entries] == list(range(1, one.last + 1)) for one in facts.registers.values()
        )
