"""The REST routes. Each is one call of the facade, and has that method's name as its id."""

from yaad.web.routes import admin_routes, memory_routes, search_routes, session_routes

ROUTERS = (memory_routes.router, search_routes.router, session_routes.router, admin_routes.router)
