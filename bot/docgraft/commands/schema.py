"""`docgraft schema`: the JSON schema of a format."""

import json
from argparse import Namespace

from pydantic import BaseModel

from docgraft.brief.model import Brief
from docgraft.commands.console import Console
from docgraft.ledger import Ledger
from docgraft.render.report import Report
from docgraft.settings import Settings

_MODELS: dict[str, type[BaseModel]] = {
    "brief": Brief,
    "report": Report,
    "ledger": Ledger,
    "settings": Settings,
}


def run(arguments: Namespace, console: Console) -> None:
    console.out(
        json.dumps(_MODELS[arguments.format].model_json_schema(), ensure_ascii=False, indent=1) + "\n"
    )
