# The sections of MEMORY.md. One that you add here works at once.
version: "1.0"

hot_layer:
  sections:
    - name: Project Context
      description: What the project is, its stack and its shape. A new one supersedes the old.
      max_items: 1
      format: prose

    - name: Active Goals
      description: Work in progress.
      max_items: 5
      format: "- goal | started: YYYY-MM-DD"

    - name: Decisions
      description: Choices, with the reason and the options rejected.
      max_items: 10
      format: "- YYYY-MM-DD | chose X over Y | reason: Z"

    - name: Gotchas
      description: Traps, root causes and dead ends, each with the rule that avoids it.
      max_items: 20
      format: "- [module] problem → rule"

    - name: Completed
      description: Finished work and how it turned out.
      max_items: 10
      format: "- YYYY-MM-DD | task | outcome"

# `memloop config` lists every setting.
compression:
  trigger_chars: 8000
  keep_recent_decisions: 5
  keep_recent_completed: 3

memloop:
  branch_files: true
  format: 1
