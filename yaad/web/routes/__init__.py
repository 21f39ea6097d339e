"""The REST routes. Each is one call of the facade, and has that method's name as its id."""

from yaad.engine import Yaad
from yaad.web.routes.admin_routes import upkeep
from yaad.web.routes.endpoints import Router

memories = Router(tags=["memories"])
memories.expose("POST /remember", Yaad.remember, body="Note")
memories.expose("GET /memories", Yaad.memories)
memories.expose(
    "GET /memories/{id}", Yaad.get, about="One memory. A unique start of its id will do."
)
memories.expose("PATCH /memories/{id}", Yaad.revise, body="Revision")
memories.expose("DELETE /memories/{id}", Yaad.forget)
memories.expose("GET /memories/{id}/history", Yaad.history)
memories.expose("GET /memories/{id}/subgraph", Yaad.subgraph)
memories.expose("POST /memories/{id}/restore", Yaad.restore)
memories.expose("POST /memories/{id}/confirm", Yaad.confirm)
memories.expose("POST /memories/{id}/pin", Yaad.pin)
memories.expose("POST /memories/{id}/unpin", Yaad.unpin)
memories.expose("POST /memories/{id}/feedback", Yaad.feedback, body="Feedback")
memories.expose("POST /memories/{id}/merge", Yaad.merge, body="Merger")
memories.expose("POST /links", Yaad.link, body="NewLink")
memories.expose("DELETE /links", Yaad.unlink)

finding = Router(tags=["finding"])
finding.expose("POST /recall", Yaad.recall, body="Question")
finding.expose("GET /context", Yaad.context)
finding.expose("GET /impact", Yaad.impact)
finding.expose("GET /check", Yaad.check)
finding.expose("GET /why", Yaad.why)
finding.expose("GET /stale", Yaad.stale)
finding.expose("GET /review", Yaad.review)
finding.expose("GET /topics", Yaad.topics)
finding.expose("GET /topics/{name:path}", Yaad.topic, about="One topic or tag.")

# A session's name is free text, so it is never part of a path.
sessions = Router(tags=["sessions"])
sessions.expose("GET /sessions", Yaad.sessions)
sessions.expose("POST /sessions/start", Yaad.start_session, body="SessionStart")
sessions.expose("POST /sessions/observe", Yaad.observe, body="Observation")
sessions.expose("POST /sessions/end", Yaad.end_session, body="SessionEnd")
sessions.expose("GET /sessions/recap", Yaad.recap)
sessions.expose("GET /sessions/replay", Yaad.replay)
sessions.expose("GET /tasks", Yaad.tasks)
sessions.expose("PATCH /tasks/{id}", Yaad.update_task, body="TaskState")
sessions.expose("GET /skills", Yaad.skills)
sessions.expose("POST /skills", Yaad.store_skill, body="NewSkill")
sessions.expose("GET /skills/{name:path}", Yaad.skill)

ROUTERS = (memories, finding, sessions, upkeep)
