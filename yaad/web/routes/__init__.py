"""The REST routes. Each is one call of the facade, and has that method's name as its id."""

from yaad.web.routes import finding, memories, sessions, upkeep

ROUTERS = (memories.router, finding.router, sessions.router, upkeep.router)
