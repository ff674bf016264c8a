"""Reads from a page's address where in its list to start."""

from typing import Annotated

from fastapi import Depends

from hotstove.reports.paging import Place
from hotstove.server.bodies import Offset


async def _place(offset: Offset = 0, after: str = "", before: str = "", show: str = "") -> Place:
    return Place(offset, after, before, show)


AskedPlace = Annotated[Place, Depends(_place)]
