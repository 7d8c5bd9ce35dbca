"""Project-level set-up for Codex, Gemini CLI, Cursor, and Claude Code without the plugin."""
