"""How each host is run: headless, in a scratch home, with nothing to reach but the scripted model."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

from real_hosts import scripted_model
from support import ROOT

URL = f"http://127.0.0.1:{scripted_model.PORT}"
ISOLATED = ["unshare", "--net", *(["--map-root-user"] if os.geteuid() else [])]


class Host:
    """`read`, `edit`, `shell` and `yaad` make the steps of a script."""

    def __init__(self, programs, root, home):
        self.program, self.root, self.home = str(programs / self.name), root, home
        # Codex's login shell resets PATH, and both it and Gemini withhold variables from a server.
        self.launcher = home / "bin/yaad"
        kept = f"PYTHONPATH='{ROOT}' YAAD_HOME='{home}/yaad' YAAD_EMBEDDINGS_PROVIDER=none"
        self.write("bin/yaad", f'#!/bin/sh\n{kept} exec "{sys.executable}" -P -m yaad "$@"\n')
        self.launcher.chmod(0o755)
        (home / "bin/node").symlink_to(shutil.which("node"))
        self.environment = {
            "HOME": str(home),
            "PATH": f"{home}/bin:{os.defpath}",
            "LANG": "C.UTF-8",
        }
        self.configure()

    def write(self, name, text):
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(text)

    def run(self, *command, steps=()):
        """Every request that the model got."""
        saved = self.home / "requests.json"
        beside_model = [sys.executable, scripted_model.__file__, json.dumps(steps), saved]
        done = subprocess.run(
            [*ISOLATED, *beside_model, *command],
            cwd=self.root,
            env=self.environment,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return json.loads(saved.read_text())

    def session(self, prompt, *steps):
        """Each request, as text."""
        return list(map(json.dumps, self.run(self.program, *self.options, prompt, steps=steps)))

    def yaad(self, tool, **given):
        return {"tool": self.prefix + tool, "input": given}


class Claude(Host):
    name, prefix, skill = "claude", "mcp__yaad__", "yaad:yaad"
    options = ("--allowedTools", "Bash,Read,Edit,Agent", "--permission-mode", "acceptEdits", "-p")

    def configure(self):
        off = "TELEMETRY ERROR_REPORTING AUTOUPDATER".split()
        self.environment |= {
            "ANTHROPIC_BASE_URL": URL,
            "ANTHROPIC_API_KEY": "made-up",
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
            "CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL": "1",
            **{f"DISABLE_{each}": "1" for each in off},
        }

    def install(self, source):
        self.run(self.program, "plugin", "marketplace", "add", source)
        self.run(self.program, "plugin", "install", "yaad@yaad")
        self.prefix = "mcp__plugin_yaad_yaad__"
        self.options = ("--allowedTools", "Bash,mcp__plugin_yaad_yaad", "-p")

    def read(self, path):
        return {"tool": "Read", "input": {"file_path": f"{self.root}/{path}"}}

    def edit(self, path, old, new):
        given = {"file_path": f"{self.root}/{path}", "old_string": old, "new_string": new}
        return {"tool": "Edit", "input": given}

    def shell(self, command):
        return {"tool": "Bash", "input": {"command": command}}

    def delegate(self, task):
        given = {"description": "Look", "prompt": task, "run_in_background": False}
        return {"tool": "Agent", "input": {**given, "subagent_type": "general-purpose"}}

    def hand_back(self):
        return {"text": "Looked."}


class Codex(Host):
    name, prefix, skill = "codex", "mcp__yaad__", "yaad:yaad"
    options = ("exec", "--sandbox", "workspace-write", "--dangerously-bypass-hook-trust")

    def configure(self, plugins="false"):
        off = """apps remote_plugin daemon_auto_start daemon_updates in_app_updates tool_suggest
        api_key_model_discovery skill_mcp_dependency_install""".split()
        self.environment["SCRIPTED_KEY"] = "made-up"
        settings = f"""
        model_provider = "scripted"
        check_for_update_on_startup = false
        mcp_optional_startup_grace_ms = 60000  # the script is quicker than a model
        web_search = "disabled"
        analytics.enabled = false
        feedback.enabled = false
        otel = {{ exporter = "none", metrics_exporter = "none", trace_exporter = "none" }}
        features = {{ plugins = {plugins}, {", ".join(f"{each} = false" for each in off)} }}
        sandbox_workspace_write.exclude_slash_tmp = true
        projects."{self.root}".trust_level = "trusted"

        [model_providers.scripted]
        name = "scripted"
        base_url = "{URL}/v1"
        env_key = "SCRIPTED_KEY"
        wire_api = "responses"
        """
        self.write(".codex/config.toml", settings.replace("  ", ""))

    def install(self, source):
        self.configure(plugins="true")
        self.run(self.program, "plugin", "marketplace", "add", source)
        self.run(self.program, "plugin", "add", "yaad@yaad")

    def read(self, path):
        return self.shell(f"sed -n 1,200p {path}")

    def edit(self, path, old, new):
        (line,) = (each for each in Path(self.root, path).read_text().splitlines() if old in each)
        change = f"*** Update File: {path}\n@@\n-{line}\n+{line.replace(old, new)}"
        return {"tool": "apply_patch", "input": f"*** Begin Patch\n{change}\n*** End Patch\n"}

    def shell(self, command):
        return {"tool": "exec_command", "input": {"cmd": command}}


class Gemini(Host):
    name, prefix, skill = "gemini", "mcp_yaad_", "skills/yaad/SKILL.md"
    options = (
        *("--model", "gemini-2.5-pro", "--allowed-tools", "run_shell_command"),
        *("--approval-mode", "auto_edit", "--prompt"),
    )

    def configure(self):
        self.environment |= {
            "GOOGLE_GEMINI_BASE_URL": URL,
            "GEMINI_API_KEY": "made-up",
            "GEMINI_TELEMETRY_ENABLED": "false",
        }
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
            "telemetry": {"enabled": False},
            "general": {"enableAutoUpdate": False, "enableAutoUpdateNotification": False},
        }
        self.write(".gemini/settings.json", json.dumps(settings))
        trusted = {str(self.root.parent): "TRUST_FOLDER"}
        self.write(".gemini/trustedFolders.json", json.dumps(trusted))

    def install(self, source):
        self.run(self.program, "extensions", "install", "--consent", source)
        self.options = ("--model", "gemini-2.5-pro", "--approval-mode", "yolo", "--prompt")

    def read(self, path):
        return {"tool": "read_file", "input": {"file_path": path}}

    def edit(self, path, old, new):
        given = {"file_path": path, "old_string": old, "new_string": new}
        return {"tool": "replace", "input": {**given, "instruction": "Change it"}}

    def shell(self, command):
        return {"tool": "run_shell_command", "input": {"command": command}}

    def delegate(self, task):
        return {"tool": "invoke_agent", "input": {"agent_name": "generalist", "prompt": task}}

    def hand_back(self):
        return {"tool": "complete_task", "input": {"result": {"response": "Looked."}}}
