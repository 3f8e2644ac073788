"""Each playbook's databases: its files load, or its server answers and has the listed tables."""

from activities.adapters.databases.engines import Engines
from activities.adapters.playbook.folder import Playbooks
from domain.databases.tables import QueryFailed
from domain.errors import Unavailable
from domain.playbook.model import Playbook
from starters.settings import Settings


async def databases(settings: Settings) -> str:
    playbooks = Playbooks(settings.playbooks)
    engines, lines, is_sound = Engines(settings, playbooks), [], True
    for playbook in playbooks.all():
        for name in playbook.databases:
            try:
                lines.append(f"{name} (in {playbook.id}) {await _check(engines, playbook, name)}")
            except QueryFailed as failure:
                lines.append(f"{name} (in {playbook.id}) failed: {failure.cause.rstrip('.')}.")
                is_sound = False
    if not is_sound:
        raise Unavailable("database_failed", "\n".join(lines))
    return "\n".join(lines)


async def _check(engines: Engines, playbook: Playbook, name: str) -> str:
    remarks = (await engines.engine(playbook, name)).remarks
    tables = [
        f"{table.name}: {', '.join(f'{column.name} {column.type}' for column in table.columns)}"
        for table in await engines.tables(playbook, name)
    ]
    return "\n  ".join(["answers.", *tables, *remarks])
