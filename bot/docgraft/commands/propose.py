"""`docgraft propose`: open or update the pull requests."""

from argparse import Namespace

from docgraft.commands.console import Console
from docgraft.commands.inputs import Inputs
from docgraft.commands.outputs import send
from docgraft.review.jobs import Wish


def run(arguments: Namespace, console: Console) -> None:
    inputs = Inputs(arguments)
    wish = Wish(arguments.date, decisions=inputs.decisions)
    topics = inputs.topics() if (arguments.topic or arguments.doc) and not arguments.brief else None
    if arguments.brief:
        topic, wish.reading = inputs.given_brief()
        topics = [topic]
        inputs.check_decisions(list(wish.reading.brief.all_items()))
    proposals = send(console, inputs.checkout, topics, wish, push=not arguments.no_push)
    if not console.exit_code and not arguments.brief:
        inputs.check_decisions([result.item for proposal in proposals for result in proposal.plan.results])
